import { preferences } from "./preferences.js";

/** @typedef {[hertz: number, offsetSeconds: number, durationSeconds: number]} Note */

/** @satisfies {Record<string, Note[]>} */
const TUNES = {
  own_move: [[294, 0, 0.06]],
  move: [[330, 0, 0.06]],
  capture: [
    [392, 0, 0.08],
    [523, 0.07, 0.08],
    [659, 0.14, 0.2],
  ],
  invitation: [
    [784, 0, 0.18],
    [587, 0.16, 0.3],
  ],
  chat: [[698, 0, 0.1]],
  low_time: [
    [988, 0, 0.07],
    [988, 0.14, 0.07],
    [988, 0.28, 0.07],
  ],
  end: [
    [523, 0, 0.2],
    [392, 0.18, 0.2],
    [262, 0.36, 0.45],
  ],
};

/**
 * How a tune is played. Each partial is a multiple of the note's frequency, and its loudness.
 * @type {Record<string, {wave: OscillatorType, sustain: number, partials: [number, number][]}>}
 */
const TONES = {
  soft: { wave: "triangle", sustain: 1, partials: [[1, 1]] },
  bell: {
    wave: "sine",
    sustain: 5,
    partials: [
      [2, 0.6],
      [5.5, 0.15],
    ],
  },
  wood: {
    wave: "sine",
    sustain: 0.6,
    partials: [
      [0.75, 0.7],
      [3, 0.3],
    ],
  },
};

/** @typedef {keyof typeof TUNES} Sound */

/** @type {AudioContext | undefined} */
let audioContext;

function resumeAudio() {
  if (!preferences.volume) return;
  audioContext ??= new AudioContext();
  // Not only "suspended": after a screen lock or a call, iOS leaves it "interrupted".
  // Firefox rejects the promise if the page is left before the sound has started.
  if (audioContext.state !== "running") audioContext.resume().catch(() => {});
}

// A browser keeps a page silent until it has been touched.
for (const gesture of ["pointerup", "touchend", "keydown"]) {
  addEventListener(gesture, resumeAudio, { capture: true });
}
document.addEventListener(
  "visibilitychange",
  () => audioContext && !document.hidden && resumeAudio(),
);

/** @param {Sound} sound */
export function playSound(sound) {
  const [tone, isFirst] = [TONES[preferences.soundTheme], !audioContext];
  if (!tone || !preferences.volume) return;
  resumeAudio();
  // Notes queued on a silenced page would all burst out at its first touch.
  if (!audioContext || (audioContext.state !== "running" && !isFirst)) return;
  for (const [hertz = 0, offsetSeconds = 0, durationSeconds = 0] of TUNES[sound]) {
    const start = audioContext.currentTime + offsetSeconds;
    const end = start + durationSeconds * tone.sustain;
    for (const [multiple, loudness] of tone.partials) {
      // Squared, so that the slider's steps sound even.
      const peak = loudness * preferences.volume ** 2;
      const source = new OscillatorNode(audioContext, {
        type: tone.wave,
        frequency: hertz * multiple,
      });
      const envelope = new GainNode(audioContext, { gain: 0 });
      envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(peak, start + 0.005);
      envelope.gain.exponentialRampToValueAtTime(peak / 250, end);
      source.connect(envelope).connect(audioContext.destination);
      source.start(start);
      source.stop(end);
    }
  }
}
