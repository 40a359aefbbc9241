import { subscribeToLobby } from "./lobby-socket.js";
import { showOffline, updateSections } from "./sections.js";

subscribeToLobby({ onMessage: updateSections, onOfflineChange: showOffline });
