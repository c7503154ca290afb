// The sound of tearing, synthesised from noise, and the button that mutes it.
import { svg } from "./art.js";

const MUTE_KEY = "tearsim.muted";
const FAST_TEAR = 260; // mm a second, at which the sound is loudest and highest
const LOUDEST = 0.55;
const FIBRES_A_SECOND = 900;
const LONGEST_STROKE = 60000; // milliseconds, after which the audio stops, to spare a phone's battery
const SPEAKER = "M4 9.5v5h3.5l5 4v-13l-5 4z";
const [WAVES, CROSS] = ["M16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12", "M16.5 9.5l5 5M21.5 9.5l-5 5"];

/** Storage is refused in some frames and private windows; the choice then lasts as long as the page. */
let mutedHere = false;

function isMuted() {
  try {
    return localStorage.getItem(MUTE_KEY) === "yes";
  } catch {
    return mutedHere;
  }
}

/** @param {boolean} muted */
function setMuted(muted) {
  mutedHere = muted;
  try {
    localStorage.setItem(MUTE_KEY, muted ? "yes" : "no");
  } catch {}
}

/** A toggle for the bar of view tools. It is pressed while there is sound. @param {string} label */
export function soundButton(label) {
  const [button, sign] = [document.createElement("button"), svg("path")];
  const show = () => {
    button.ariaPressed = String(!isMuted());
    sign.setAttribute("d", SPEAKER + (isMuted() ? CROSS : WAVES));
  };
  Object.assign(button, { type: "button", className: "tool ts-sound" });
  button.append(svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, sign), label);
  button.addEventListener("click", () => {
    setMuted(!isMuted());
    show();
  });
  show();
  return button;
}

/**
 * Fibres snapping at random: short bursts of noise, most of them faint, over a soft hiss.
 * @param {AudioContext} context
 */
function crackle(context) {
  const buffer = context.createBuffer(1, 1.5 * context.sampleRate, context.sampleRate);
  const [wave, fading] = [buffer.getChannelData(0), Math.exp(-1 / (0.0012 * context.sampleRate))];
  let burst = 0;
  for (let n = 0; n < wave.length; n++) {
    const snaps = Math.random() < FIBRES_A_SECOND / context.sampleRate;
    burst = Math.max(burst * fading, snaps ? Math.random() ** 3 : 0);
    wave[n] = (2 * Math.random() - 1) * (0.06 + 0.94 * burst);
  }
  return buffer;
}

/** One for the page: browsers allow few audio contexts. */
class TearingSound {
  /** @type {{ context: AudioContext, source: AudioBufferSourceNode, filter: BiquadFilterNode, volume: GainNode } | null} */
  #parts = null;
  #isOn = false;
  #idle = 0;
  #last = { time: 0, torn: 0 };

  /** Call it as a pointer lands or lifts, and on any tap: iOS lets a page start its sound only on a tap. */
  ready() {
    this.#isOn = !isMuted() && "AudioContext" in globalThis;
    this.#last = { time: performance.now(), torn: 0 };
    if (!this.#isOn) return;
    if (!this.#parts) {
      const context = new AudioContext();
      const source = new AudioBufferSourceNode(context, { buffer: crackle(context), loop: true });
      const filter = new BiquadFilterNode(context, { type: "bandpass", Q: 0.55 });
      const volume = new GainNode(context, { gain: 0 });
      source.connect(filter).connect(volume).connect(context.destination);
      source.start();
      this.#parts = { context, source, filter, volume };
    }
    const { context } = this.#parts;
    context.resume().catch(() => {});
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => context.suspend(), LONGEST_STROKE);
  }

  /** Three notes, for the end of a round. They sound only if a tap has allowed it. */
  chime() {
    this.ready();
    if (!this.#isOn || !this.#parts) return;
    const { context } = this.#parts;
    for (const [n, frequency] of [880, 660, 440].entries()) {
      const [note, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context, { gain: LOUDEST })];
      const start = context.currentTime + 0.25 * n;
      volume.gain.setTargetAtTime(0, start, 0.25);
      note.connect(volume).connect(context.destination);
      note.start(start);
      note.stop(start + 2);
    }
  }

  /**
   * A faster tear is louder, higher and denser. It dies away by itself unless it hears of more.
   * @param {number} torn The millimetres that this stroke has torn so far.
   */
  follow(torn) {
    const time = performance.now();
    if (!this.#isOn || !this.#parts || time - this.#last.time < 12) return;
    const speed = (1000 * (torn - this.#last.torn)) / Math.min(time - this.#last.time, 100);
    const pace = Math.sqrt(Math.min(1, speed / FAST_TEAR));
    this.#last = { time, torn };
    const { context, source, filter, volume } = this.#parts;
    const now = context.currentTime;
    source.playbackRate.setTargetAtTime(0.45 + 0.85 * pace, now, 0.03);
    filter.frequency.setTargetAtTime(1100 + 2900 * pace, now, 0.03);
    volume.gain.cancelScheduledValues(now);
    volume.gain.setTargetAtTime(LOUDEST * pace, now, 0.012);
    volume.gain.setTargetAtTime(0, now + 0.07, 0.025);
  }
}

export const tearingSound = new TearingSound();
