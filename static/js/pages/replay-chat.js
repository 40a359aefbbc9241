import { find } from "../lib/dom.js";
import { joinRoom } from "../net/room.js";

joinRoom(`${find("#chat").dataset.socket}`);
