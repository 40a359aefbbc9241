import { preferences } from "./preferences.js";

/** @typedef {[hertz: number, offsetSeconds: number, durationSeconds: number]} Note */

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
let audioContext;

function resumeAudio() {
  if (!preferences.hasSound) return;
  audioContext ??= new AudioContext();
  // Not only "suspended": after a screen lock or a call, iOS leaves it "interrupted".
  if (audioContext.state !== "running") audioContext.resume();
}

// A browser keeps a page silent until it has been touched.
for (const gesture of ["pointerup", "touchend", "keydown"]) {
  addEventListener(gesture, resumeAudio, { capture: true });
}
document.addEventListener(
  "visibilitychange",
  () => audioContext && !document.hidden && resumeAudio(),
);

/** @param {keyof typeof SOUNDS} name */
export function playSound(name) {
  const isFirst = !audioContext;
  resumeAudio();
  // Notes queued on a silenced page would all burst out at its first touch.
  if (!audioContext || (audioContext.state !== "running" && !isFirst)) return;
  for (const [frequency = 0, offsetSeconds = 0, durationSeconds = 0] of SOUNDS[name]) {
    const start = audioContext.currentTime + offsetSeconds;
    const tone = new OscillatorNode(audioContext, { type: "triangle", frequency });
    const volume = new GainNode(audioContext, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.25, start + 0.005);
    volume.gain.exponentialRampToValueAtTime(0.001, start + durationSeconds);
    tone.connect(volume).connect(audioContext.destination);
    tone.start(start);
    tone.stop(start + durationSeconds);
  }
}
