import { findAll } from "../lib/dom.js";
import { subscribeToLobby } from "./lobby-socket.js";
import { navigateTo } from "./navigation.js";

const awaits = findAll("[data-awaits]")[0]?.dataset.awaits;

subscribeToLobby({
  onMessage: ({ awaited }) => {
    // The invitation's address now leads to the game, or says what became of it.
    if (awaits && awaited && !awaited.includes(awaits)) navigateTo(awaits);
  },
});
