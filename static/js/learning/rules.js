import { findAll, onClick, pageData } from "../lib/dom.js";
import { nodesOf } from "../study/tree.js";
import { Sandbox } from "./sandbox.js";

/** @type {Record<string, TreeJson>} */
const examples = pageData("examples");

for (const root of findAll("[data-example]")) {
  const tree = examples[root.dataset.example ?? ""];
  const start = tree && nodesOf(tree).at(-1);
  if (!start) continue;
  const sandbox = new Sandbox(root, tree, start);
  sandbox.showsCount = root.dataset.example === "count";
  onClick(".again", () => sandbox.explorer.show(start), root);
  sandbox.draw();
}
