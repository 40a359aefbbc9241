import { Board } from "../board/board.js";
import { bindKeyboard } from "../board/keyboard.js";
import { bindPointer } from "../board/pointer.js";
import { find, findAll, html, onClick, setText, showOrHideText } from "../lib/dom.js";
import { formatPoint } from "../lib/format.js";
import { coordsOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { MoveInput } from "./move-input.js";
import { PromptBox } from "./prompt-box.js";
import { describeContents, pointName } from "./screen-reader.js";

/** @import { Layer } from "../board/layers.js" */
/** @import { Mark } from "../board/shapes.js" */
/** @import { MoveTarget } from "./move-input.js" */
/** @import { Prompt } from "./prompt-box.js" */

const MAX_ANNOUNCEMENTS = 4;

/** A board that is played on by mouse, touch or keyboard, with the prompts that go with it. */
export class PlayableBoard {
  /** @type {Point | null} */
  #cursor = null;
  #root;
  #promptBox;

  /**
   * @param {HTMLElement} root holds the parts in templates/board/
   * @param {{width: number, height: number}} size
   * @param {MoveTarget} moveTarget
   * @param {() => void} onChange
   */
  constructor(root, size, moveTarget, onChange) {
    this.#root = root;
    this.#promptBox = new PromptBox(find(".prompt", root), onChange);
    this.board = new Board(find(".board", root), size);
    this.moveInput = new MoveInput(moveTarget, this.board);
    root.style.setProperty("--aspect", `${this.board.aspect}`);
    this.#bindEvents(onChange);
  }

  /**
   * Draws the position, its marks and the prompt that has priority.
   * @param {Layer[]} layers
   * @param {{marks?: Mark[], question?: Prompt | null, fallback?: Prompt | null}} extras A question
   *   takes the place of the prompt for choosing realms, and a fallback gives way to it.
   * @returns {Prompt | null} the prompt that is shown
   */
  draw(layers, { marks = [], question, fallback } = {}) {
    const { board, moveInput } = this;
    board.show(layers);
    const prompt =
      question ?? (moveInput.previewed ? null : (this.#planPrompt() ?? fallback)) ?? null;
    const cursor = this.#cursor ? [{ point: this.#cursor, style: "cursor" }] : [];
    board.setMarks([...marks, ...(prompt?.marks ?? []), ...moveInput.marks(), ...cursor]);
    board.element.classList.toggle("playable", moveInput.target.colourToPlay !== null);
    this.#promptBox.show(prompt);
    showOrHideText(find(".refusal.of-move", this.#root), moveInput.target.refusal);
    for (const bar of findAll(".confirm", this.#root)) {
      bar.hidden = !moveInput.previewed;
      setText(find("output", bar), moveInput.previewed ? formatPoint(moveInput.previewed) : "");
    }
    return prompt;
  }

  /**
   * Has screen readers read out a text.
   * @param {string} text
   */
  announce(text) {
    const log = find(".announcements", this.#root);
    log.append(html("p", {}, text));
    if (log.childElementCount > MAX_ANNOUNCEMENTS) log.firstElementChild?.remove();
  }

  /** @param {() => void} onChange */
  #bindEvents(onChange) {
    const { board, moveInput } = this;
    /** @type {<T extends unknown[]>(action: (...args: T) => void) => (...args: T) => void} */
    const withRedraw =
      (action) =>
      (...args) => {
        action(...args);
        onChange();
      };
    /** @type {(selector: string, action: (button: HTMLElement) => void) => void} */
    const onButton = (selector, action) => onClick(selector, withRedraw(action), this.#root);
    bindPointer(board, {
      onPick: withRedraw((point, press) => moveInput.pick(point, this.#needsConfirming(press))),
      onHover: withRedraw((point) => {
        moveInput.hovered = point;
      }),
    });
    bindKeyboard(board, {
      onPick: withRedraw((point) => {
        moveInput.pick(point, this.#needsConfirming({}) && point !== moveInput.previewed);
      }),
      onCursor: withRedraw((point) => {
        this.#cursor = moveInput.hovered = point;
        if (!point) return;
        const contents = describeContents(board, point, moveInput.target.hints);
        setText(find(".under-cursor", this.#root), `${pointName(point)}: ${contents}`);
      }),
    });
    const cancel = withRedraw(() => {
      moveInput.cancel();
      moveInput.target.refusal = "";
    });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
    onClick("[data-preview=cancel]", cancel, this.#root);
    onButton(
      "[data-preview=confirm]",
      () => moveInput.previewed && moveInput.pick(moveInput.previewed),
    );
    onButton("[data-nudge]", ({ dataset }) => {
      const [right = 0, down = 0] = (dataset.nudge ?? "").split(" ").map(Number);
      moveInput.nudge(right, down);
    });
    onButton("[data-zoom]", ({ dataset }) => {
      const focus = moveInput.previewed ?? board.lastMove;
      board.viewport.zoom(Number(dataset.zoom), focus ? coordsOf(focus) : undefined);
    });
  }

  /** @param {{isTouch?: boolean, hasViewMoved?: boolean}} press */
  #needsConfirming({ isTouch = false, hasViewMoved = false }) {
    const { confirmation } = preferences;
    const isWanted = confirmation === "always" || (confirmation === "touch" && isTouch);
    if (this.moveInput.target.confirmsEveryMove) return true;
    // A view that has just moved by itself may have another point under the press than was aimed at.
    return (isWanted || hasViewMoved) && findAll(".confirm", this.#root).length > 0;
  }

  /** @returns {Prompt | null} */
  #planPrompt() {
    const { moveInput } = this;
    const { isEmpty, path, dot } = moveInput.plan;
    if (isEmpty || !moveInput.target.colourToPlay) return null;
    const cancel = { label: gettext("Cancel"), action: () => moveInput.cancel() };
    const play = dot && { label: gettext("Play the move"), action: () => moveInput.pick(dot) };
    const isDrawing = path.length > 0;
    const instructions = isDrawing
      ? gettext("Pick its dots in order, and the first again. One may be a free point.")
      : gettext("Choose more realms, or place your dot to close them.");
    return {
      title: isDrawing ? gettext("Drawing a ring") : gettext("Realm chosen"),
      body: [html("p", {}, instructions)],
      choices: play && !isDrawing ? [play, cancel] : [cancel],
    };
  }
}
