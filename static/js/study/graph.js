import { clamp } from "../board/viewport.js";
import { find, html, setText, svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/** @import { Node } from "./tree.js" */

/** The lead and the time used along the main line: Blue's above the axis, and Red's below. */
export class Graph {
  #root;
  /** @type {Node[]} */
  #line = [];

  /**
   * @param {HTMLElement} root
   * @param {(node: Node) => void} choose
   */
  constructor(root, choose) {
    this.#root = root;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.buttons !== 1) return;
      const { left, width } = root.getBoundingClientRect();
      const share = clamp((event.clientX - left) / width, 0, 1);
      const node = this.#line[Math.round(share * (this.#line.length - 1))];
      if (node) choose(node);
    };
    root.addEventListener("pointerdown", follow);
    root.addEventListener("pointermove", follow);
  }

  /** @param {Node[]} line */
  rebuild(line) {
    this.#line = line;
    const steps = line.map(({ step }) => step);
    this.#root.hidden = line.length < 2;
    const leads = steps.map(({ score }) => score.blue - score.red);
    this.#plot(".lead", leads, "");
    const seconds = steps.map((step) => {
      return step.kind ? ((step.spent ?? 0) / 1000) * (step.colour === "blue" ? 1 : -1) : 0;
    });
    this.#plot(".spent", seconds, " s");
    find(".spent", this.#root).hidden = steps.every((step) => !step.spent);
  }

  /** @param {Node[]} mistakes */
  flag(mistakes) {
    const onLine = mistakes.filter((node) => this.#line.includes(node));
    const flags = onLine.map((node) => {
      const flag = html("b", { className: `mistake ${node.step.kind && node.step.colour}` }, "?");
      flag.style.left = `${(100 * this.#line.indexOf(node)) / (this.#line.length - 1)}%`;
      return flag;
    });
    find(".flags", this.#root).replaceChildren(...flags);
  }

  /** @param {Node[]} path marks the last of its nodes that is on the main line */
  mark(path) {
    const index = path.findLastIndex((node, at) => node === this.#line[at]);
    this.#root.style.setProperty("--at", `${index / Math.max(1, this.#line.length - 1)}`);
  }

  /**
   * @param {string} selector
   * @param {number[]} values
   * @param {string} unit
   */
  #plot(selector, values, unit) {
    const figure = find(selector, this.#root);
    const most = Math.ceil(values.reduce((a, b) => Math.max(a, Math.abs(b)), 1));
    const areas = COLOURS.map((colour) => {
      const up = colour === "blue" ? -1 : 1;
      // The root keeps one huge capture, or one long think, from flattening all the rest.
      const heights = values.map((value) => up * Math.sqrt(Math.max(0, -up * value) / most));
      const d = heights.map((height, index) => `V${height.toFixed(3)}H${index + 0.5}`).join("");
      return svg("path", { class: colour, d: `M0 0${d}V0z` });
    });
    const plot = find("svg", figure);
    plot.setAttribute("viewBox", `0 -1.05 ${Math.max(1, values.length - 1)} 2.1`);
    plot.replaceChildren(...areas);
    setText(find(".most", figure), `±${most}${unit}`);
  }
}
