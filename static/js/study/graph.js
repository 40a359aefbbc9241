import { clamp } from "../board/viewport.js";
import { find, setText, svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/** @import { TreeNode } from "./tree.js" */

/** Plots figures along a line, Blue's above the axis and Red's below. A press picks a position. */
export class Graph {
  /** @type {TreeNode[]} */
  line = [];

  /**
   * @param {HTMLElement} root
   * @param {(node: TreeNode) => void} onSelect
   */
  constructor(root, onSelect) {
    this.root = root;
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
      dragged = event.button === 0 ? this.line : [];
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

  /** @param {number} index */
  moveCursor(index) {
    this.root.style.setProperty("--at", `${index / Math.max(1, this.line.length - 1)}`);
  }

  /**
   * @param {string} selector
   * @param {number[]} heights from −1 to 1
   */
  plot(selector, heights) {
    const areas = COLOURS.map((colour) => {
      const own = heights.map((height) => Math[colour === "blue" ? "max" : "min"](0, height));
      const d = own.map((height, index) => `V${(-height).toFixed(3)}H${index + 0.5}`).join("");
      return svg("path", { class: colour, d: `M0 0${d}V0z` });
    });
    const plot = find(`${selector} svg`, this.root);
    plot.setAttribute("viewBox", `0 -1.05 ${Math.max(1, heights.length - 1)} 2.1`);
    plot.replaceChildren(...areas);
  }

  /**
   * Plots values of any size, and writes the largest beside the caption.
   * @param {string} selector
   * @param {number[]} values
   * @param {string} [unit]
   */
  plotUnbounded(selector, values, unit = "") {
    const max = Math.ceil(values.reduce((a, b) => Math.max(a, Math.abs(b)), 1));
    // The square root keeps one huge capture, or one long think, from flattening all the rest.
    const heights = values.map((value) => Math.sign(value) * Math.sqrt(Math.abs(value) / max));
    this.plot(selector, heights);
    setText(find(`${selector} .axis-max`, this.root), `±${max}${unit}`);
  }
}
