import { subscribeToLobby } from "./lobby-socket.js";
import { updateSections } from "./sections.js";

subscribeToLobby({ onMessage: updateSections });
