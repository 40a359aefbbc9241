import { afterCrowd } from "../lib/crowd.js";
import { findAll } from "../lib/dom.js";
import { goToUnlessSubmitting } from "../lib/go-to.js";
import { subscribeToLobby } from "./lobby-socket.js";

const awaits = findAll("[data-awaits]")[0]?.dataset.awaits;

afterCrowd(() =>
  subscribeToLobby({
    onMessage: ({ awaited }) => {
      // The invitation's address now leads to the game, or says what became of it.
      if (awaits && awaited && !awaited.includes(awaits)) goToUnlessSubmitting(awaits);
    },
  }),
);
