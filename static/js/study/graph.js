import { clamp } from "../board/viewport.js";
import { find, html, setText, svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * One thing that the graph can show.
 * @typedef {object} Plot
 * @property {TreeNode[]} line
 * @property {number[]} values Blue's are positive
 * @property {string | null} unit null for values from −1 to 1, which need no scale
 * @property {(index: number) => string} textAt
 * @property {(node: TreeNode) => void} select
 * @property {{index: number, colour: Colour}[]} [flags]
 */

/** Plots figures along a line, Blue's above the axis and Red's below. A press picks a position. */
export class Graph {
  #root = find("#graph");
  #choice = /** @type {HTMLSelectElement} */ (find("#plot"));
  /** @type {Map<string, Plot>} */
  #plots = new Map();
  #state;

  /** @param {StudyState} state */
  constructor(state) {
    this.#state = state;
    this.#bindPointer();
    this.#choice.addEventListener("change", () => this.#draw());
    state.watch(() => this.#showCurrent());
  }

  /**
   * Offers a plot, or gives it new figures.
   * @param {string} name
   * @param {Plot} plot
   */
  set(name, plot) {
    this.#plots.set(name, plot);
    Object.assign(find(`[value=${name}]`, this.#choice), { hidden: false, disabled: false });
    if (name === this.#choice.value) this.#draw();
  }

  /** @param {string} name */
  choose(name) {
    this.#choice.value = name;
    this.#draw();
  }

  get #plot() {
    return this.#plots.get(this.#choice.value);
  }

  #draw() {
    const { values = [], unit = null, flags = [] } = this.#plot ?? {};
    const max = Math.ceil(values.reduce((a, b) => Math.max(a, Math.abs(b)), 1));
    // The square root keeps one huge capture, or one long think, from flattening all the rest.
    const scaled = values.map((value) => Math.sign(value) * Math.sqrt(Math.abs(value) / max));
    const heights = unit === null ? values : scaled;
    const areas = COLOURS.map((colour) => {
      const own = heights.map((height) => Math[colour === "blue" ? "max" : "min"](0, height));
      const d = own.map((height, index) => `V${(-height).toFixed(3)}H${index + 0.5}`).join("");
      return svg("path", { class: colour, d: `M0 0${d}V0z` });
    });
    const width = Math.max(1, values.length - 1);
    find("svg", this.#root).setAttribute("viewBox", `0 -1.05 ${width} 2.1`);
    find("svg", this.#root).replaceChildren(...areas);
    const marks = flags.map(({ index, colour }) => {
      const flag = html("b", { className: `mistake ${colour}` }, "?");
      flag.style.left = `${(100 * index) / width}%`;
      return flag;
    });
    find(".flags", this.#root).replaceChildren(...marks);
    setText(find("#plot-max"), unit === null ? "" : `±${max}${unit}`);
    this.#showCurrent();
  }

  /** The cursor is where the shown line leaves the plot's. Off that line there is no figure. */
  #showCurrent() {
    const [plot, { path }] = [this.#plot, this.#state];
    if (!plot) return;
    const index = path.findLastIndex((node, depth) => plot.line[depth] === node);
    setText(find("#plot-value"), index === path.length - 1 ? plot.textAt(index) : "");
    this.#root.style.setProperty("--at", `${index / Math.max(1, plot.line.length - 1)}`);
  }

  #bindPointer() {
    const root = this.#root;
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
      if (node) this.#plot?.select(node);
    };
    // A finger that comes down here may only mean to scroll, so it acts as it moves or lifts.
    root.addEventListener("pointerdown", (event) => {
      start = event;
      dragged = event.button === 0 ? (this.#plot?.line ?? []) : [];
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
}
