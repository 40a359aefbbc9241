import { onClick } from "../lib/dom.js";

onClick("#print", () => print());
