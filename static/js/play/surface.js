import { Board } from "../board/board.js";
import { followKeyboard } from "../board/keyboard.js";
import { followPointer } from "../board/pointer.js";
import { find, findAll, html, onClick, setText, showLine } from "../lib/dom.js";
import { placeOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { Mover } from "./mover.js";
import { PromptBox } from "./prompt-box.js";
import { describePoint, placeName } from "./speech.js";

/** @import { Layer } from "../board/layers.js" */
/** @import { Mark } from "../board/shapes.js" */
/** @import { Desk } from "./mover.js" */
/** @import { Prompt } from "./prompt-box.js" */

const LINES_SPOKEN = 4;

/** A board that is played on by mouse, touch or keyboard, with the prompts that go with it. */
export class Surface {
  /** @type {Point | null} */
  #cursor = null;
  #root;
  #desk;
  #promptBox;

  /**
   * @param {HTMLElement} root holds the parts in templates/board/
   * @param {{width: number, height: number}} size
   * @param {Desk} desk
   * @param {() => void} changed
   */
  constructor(root, size, desk, changed) {
    this.#root = root;
    this.#desk = desk;
    this.#promptBox = new PromptBox(find(".prompt", root), changed);
    this.board = new Board(find(".board", root), size);
    this.mover = new Mover(desk, this.board);
    root.style.setProperty("--aspect", `${this.board.aspect}`);
    this.#listen(changed);
  }

  /**
   * @param {Layer[]} layers
   * @param {{marks?: Mark[], question?: Prompt | null, news?: Prompt | null}} extras A question
   *   takes the place of the prompt for choosing realms, and news gives way to it.
   * @returns {Prompt | null} the one that is shown
   */
  draw(layers, { marks = [], question, news } = {}) {
    const { board, mover } = this;
    board.show(layers);
    const prompt = question ?? (mover.previewed ? null : (this.#planPrompt() ?? news)) ?? null;
    const cursor = this.#cursor ? [{ point: this.#cursor, style: "cursor" }] : [];
    board.mark([...marks, ...(prompt?.marks ?? []), ...mover.marks(), ...cursor]);
    board.element.classList.toggle("playable", this.#desk.colourToPlay !== null);
    this.#promptBox.show(prompt);
    showLine(find(".refusal.of-move", this.#root), this.#desk.refusal);
    for (const bar of findAll(".confirm", this.#root)) {
      bar.hidden = !mover.previewed;
      setText(find("output", bar), mover.previewed ? placeName(mover.previewed) : "");
    }
    return prompt;
  }

  /** @param {string} text for a screen reader */
  announce(text) {
    const log = find(".announcements", this.#root);
    log.append(html("p", {}, text));
    if (log.childElementCount > LINES_SPOKEN) log.firstElementChild?.remove();
  }

  /** @param {() => void} changed */
  #listen(changed) {
    const { board, mover } = this;
    /** @type {<T extends unknown[]>(act: (...given: T) => void) => (...given: T) => void} */
    const redrawing =
      (act) =>
      (...given) => {
        act(...given);
        changed();
      };
    followPointer(board, {
      pick: redrawing((point, isTouch) => mover.pick(point, this.#needsConfirming(isTouch))),
      hover: redrawing((point) => {
        mover.hovered = point;
      }),
    });
    followKeyboard(board, {
      pick: redrawing((point) => {
        mover.pick(point, this.#needsConfirming(false) && point !== mover.previewed);
      }),
      cursor: redrawing((point) => {
        this.#cursor = mover.hovered = point;
        if (point)
          setText(find(".under-cursor", this.#root), describePoint(board, point, this.#desk.hints));
      }),
    });
    const cancel = redrawing(() => {
      mover.cancel();
      this.#desk.refusal = "";
    });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
    onClick("[data-preview=cancel]", cancel, this.#root);
    onClick(
      "[data-preview=confirm]",
      redrawing(() => mover.confirm()),
      this.#root,
    );
    onClick("[data-zoom]", ({ dataset }) => this.#zoom(Number(dataset.zoom)), this.#root);
  }

  /** @param {number} factor */
  #zoom(factor) {
    const focus = this.mover.previewed ?? this.board.lastMove;
    this.board.viewport.zoom(factor, focus ? placeOf(focus) : undefined);
  }

  /** @param {boolean} isTouch */
  #needsConfirming(isTouch) {
    const { confirmation } = preferences;
    const isWanted = confirmation === "always" || (confirmation === "touch" && isTouch);
    return isWanted && findAll(".confirm", this.#root).length > 0;
  }

  /** @returns {Prompt | null} */
  #planPrompt() {
    const { mover } = this;
    const { isEmpty, path, dot } = mover.plan;
    if (isEmpty || !this.#desk.colourToPlay) return null;
    const cancel = { label: gettext("Cancel"), act: () => mover.cancel() };
    if (path.length) {
      const how = gettext("Pick its dots in order, and the first again. One may be a free point.");
      return { title: gettext("Drawing a ring"), body: [html("p", {}, how)], choices: [cancel] };
    }
    const how = gettext("Choose more realms, or place your dot to close them.");
    const play = dot ? [{ label: gettext("Play the move"), act: () => mover.pick(dot) }] : [];
    return {
      title: gettext("Realm chosen"),
      body: [html("p", {}, how)],
      choices: [...play, cancel],
    };
  }
}
