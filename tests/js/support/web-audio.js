/** Web Audio that notes the pitch of each note. As on iOS, only `resume` ends an interruption. */
export const audio = { state: "running", heard: [] };

const gain = {
  setValueAtTime: () => gain,
  linearRampToValueAtTime: () => gain,
  exponentialRampToValueAtTime: () => gain,
};

Object.assign(globalThis, {
  AudioContext: class {
    currentTime = 0;
    get state() {
      return audio.state;
    }
    async resume() {
      audio.state = "running";
    }
  },
  GainNode: class {
    gain = gain;
    connect() {}
  },
  OscillatorNode: class {
    constructor(_, { frequency }) {
      this.start = () => audio.heard.push(frequency);
    }
    connect = (next) => next;
    stop() {}
  },
});
