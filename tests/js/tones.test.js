import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPage, stub } from "./support/page.js";
import "./support/web-audio.js";

/** Plays a move's sound, and returns each partial's wave, pitch and peak. */
async function heard(context, preferences) {
  const notes = [];
  class Oscillator extends OscillatorNode {
    constructor(audio, options) {
      super(audio, options);
      notes.push([options.type, options.frequency]);
    }
  }
  stub(globalThis, "OscillatorNode", Oscillator);
  const { gain } = new GainNode();
  context.mock.method(gain, "linearRampToValueAtTime", (peak) => notes.at(-1).push(peak));
  const page = await loadPage("lib/sounds.js", "", { preferences });
  page.exports.playSound("move");
  return notes;
}

for (const [preferences, notes] of [
  [{ sound: "soft", volume: 100 }, [["triangle", 330, 1]]],
  [{ sound: "soft", volume: 50 }, [["triangle", 330, 0.25]]],
  [
    { sound: "bell", volume: 100 },
    [
      ["sine", 660, 0.6],
      ["sine", 1815, 0.15],
    ],
  ],
  [{ sound: "off", volume: 100 }, []],
  [{ sound: "soft", volume: 0 }, []],
]) {
  test(`a move sounds as was chosen by ${JSON.stringify(preferences)}`, async (context) => {
    assert.deepEqual(await heard(context, preferences), notes);
  });
}
