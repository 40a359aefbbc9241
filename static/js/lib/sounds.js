import { preferences } from "./preferences.js";

/** @typedef {[hertz: number, startsAt: number, lasts: number]} Note in seconds */

/** @satisfies {Record<string, Note[]>} */
const SOUNDS = {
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
  lowTime: [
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

/** @type {AudioContext | undefined} */
let speaker;

function wake() {
  if (!preferences.hasSound) return;
  speaker ??= new AudioContext();
  // Not only "suspended": after a screen lock or a call, iOS leaves it "interrupted".
  if (speaker.state !== "running") speaker.resume();
}

// A browser keeps a page silent until it has been touched.
for (const gesture of ["pointerup", "touchend", "keydown"]) {
  addEventListener(gesture, wake, { capture: true });
}
document.addEventListener("visibilitychange", () => speaker && !document.hidden && wake());

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  const isFirst = !speaker;
  wake();
  // Notes queued on a silenced page would all burst out at its first touch.
  if (!speaker || (speaker.state !== "running" && !isFirst)) return;
  for (const [frequency = 0, startsAt = 0, lasts = 0] of SOUNDS[name]) {
    const start = speaker.currentTime + startsAt;
    const tone = new OscillatorNode(speaker, { type: "triangle", frequency });
    const volume = new GainNode(speaker, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.25, start + 0.005);
    volume.gain.exponentialRampToValueAtTime(0.001, start + lasts);
    tone.connect(volume).connect(speaker.destination);
    tone.start(start);
    tone.stop(start + lasts);
  }
}
