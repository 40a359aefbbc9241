import { afterCrowd } from "../lib/crowd.js";
import { findAll } from "../lib/dom.js";
import { goToUnlessSubmitting } from "../lib/go-to.js";
import { subscribeToLobby } from "./lobby-socket.js";

const awaits = findAll("[data-awaits]")[0]?.dataset.awaits;

// Someone who is not logged in has no notices, and needs the socket only for nicks.
const isNeeded = findAll("#place, [data-player], #chat").length > 0;

afterCrowd(
  () =>
    isNeeded &&
    subscribeToLobby({
      onMessage: ({ awaited }) => {
        // The invitation's address now leads to the game, or says what became of it.
        if (awaits && awaited && !awaited.includes(awaits)) goToUnlessSubmitting(awaits);
      },
    }),
);
