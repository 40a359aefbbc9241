import { copyOnClick } from "../lib/clipboard.js";
import { find, findAll } from "../lib/dom.js";

for (const button of findAll("#copy")) copyOnClick(button, find("input:has(+ #copy)"));
