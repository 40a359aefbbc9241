import { clamp } from "../board/viewport.js";
import { find, html, setText, svg } from "../lib/dom.js";
import { colourName } from "../lib/format.js";
import { COLOURS } from "../lib/notation.js";
import { formatNumber } from "./scores.js";
import { isTurn } from "./tree.js";

/** @import { TreeNode } from "./tree.js" */

/** Plots the lead and the time used along a line: Blue's above the axis, and Red's below. */
export class Graph {
  #root;
  /** @type {TreeNode[]} */
  #line = [];
  /** @type {(number | undefined)[]} */
  #leads = [];

  /**
   * @param {HTMLElement} root
   * @param {(node: TreeNode) => void} onSelect
   */
  constructor(root, onSelect) {
    this.#root = root;
    /** @type {TreeNode[]} fixed during a drag, since going back past a fork changes the line */
    let dragged = [];
    let start = { clientX: 0, clientY: 0 };
    /** @param {PointerEvent} event */
    const isSideways = ({ clientX, clientY }) =>
      Math.abs(clientX - start.clientX) > Math.abs(clientY - start.clientY);
    /** @param {PointerEvent} event */
    const selectAt = (event) => {
      const { left, width } = root.getBoundingClientRect();
      const fraction = clamp((event.clientX - left) / width, 0, 1);
      const node = dragged[Math.round(fraction * (dragged.length - 1))];
      if (node) onSelect(node);
    };
    // A finger that comes down here may only mean to scroll, so it acts as it moves or lifts.
    root.addEventListener("pointerdown", (event) => {
      start = event;
      dragged = event.button === 0 ? this.#line : [];
      if (event.pointerType !== "touch") selectAt(event);
    });
    root.addEventListener("pointermove", (event) => {
      if (event.buttons === 1 && (event.pointerType !== "touch" || isSideways(event)))
        selectAt(event);
    });
    root.addEventListener("pointerup", selectAt);
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => {
        dragged = [];
      });
    }
  }

  /**
   * @param {TreeNode[]} line
   * @param {(number | undefined)[]} leads Blue's lead in each position, where it is known
   */
  rebuild(line, leads) {
    this.#line = line;
    this.#leads = leads;
    const steps = line.map(({ step }) => step);
    const known = leads.map((lead) => lead ?? 0);
    this.#plot(".lead", known, "");
    this.#root.setAttribute("aria-busy", `${leads.includes(undefined)}`);
    const seconds = steps.map((step) => {
      return isTurn(step) ? ((step.spent ?? 0) / 1000) * (step.colour === "blue" ? 1 : -1) : 0;
    });
    this.#plot(".spent", seconds, " s");
    // Once shown it stays, so that stepping into a variation moves nothing below.
    if (steps.some((step) => step.spent)) find(".spent", this.#root).hidden = false;
  }

  /** @param {TreeNode[]} mistakes */
  showMistakes(mistakes) {
    const onLine = mistakes.filter((node) => this.#line.includes(node));
    const flags = onLine.map((node) => {
      const flag = html(
        "b",
        { className: `mistake ${isTurn(node.step) && node.step.colour}` },
        "?",
      );
      flag.style.left = `${(100 * this.#line.indexOf(node)) / (this.#line.length - 1)}%`;
      return flag;
    });
    find(".flags", this.#root).replaceChildren(...flags);
  }

  /**
   * Moves the cursor to the position at `index`, and shows its lead.
   * @param {number} index
   */
  setCurrent(index) {
    const lead = this.#leads[index];
    const side = lead ? `${colourName(lead > 0 ? "blue" : "red")} +` : "";
    setText(
      find("#lead", this.#root),
      lead === undefined ? "" : side + formatNumber(Math.abs(lead)),
    );
    this.#root.style.setProperty("--at", `${index / Math.max(1, this.#line.length - 1)}`);
  }

  /**
   * @param {string} selector
   * @param {number[]} values
   * @param {string} unit
   */
  #plot(selector, values, unit) {
    const figure = find(selector, this.#root);
    const max = Math.ceil(values.reduce((a, b) => Math.max(a, Math.abs(b)), 1));
    const areas = COLOURS.map((colour) => {
      const up = colour === "blue" ? -1 : 1;
      // The square root keeps one huge capture, or one long think, from flattening all the rest.
      const heights = values.map((value) => up * Math.sqrt(Math.max(0, -up * value) / max));
      const d = heights.map((height, index) => `V${height.toFixed(3)}H${index + 0.5}`).join("");
      return svg("path", { class: colour, d: `M0 0${d}V0z` });
    });
    const plot = find("svg", figure);
    plot.setAttribute("viewBox", `0 -1.05 ${Math.max(1, values.length - 1)} 2.1`);
    plot.replaceChildren(...areas);
    setText(find(".axis-max", figure), `±${max}${unit}`);
  }
}
