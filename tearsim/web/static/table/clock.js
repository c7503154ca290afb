// The countdown. The server says how long is left; this only counts on from there.
import { html } from "../common/page.js";

const HURRY_SECONDS = 15;

export class Clock {
  node = html("span", { class: "clock", role: "timer" });
  #timer = setInterval(() => this.#show(), 100);
  #left = () => null;
  #isUp = false;
  #onChange;

  /** `onChange` is called when time runs out, and if the server gives some back. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** `seconds` were left at the time `received`; null is untimed. Offline it counts on, marked as unsure. */
  set(seconds, received, isRunning, isOffline = false) {
    this.#left = () => (seconds === null ? null : seconds - (isRunning ? (performance.now() - received) / 1000 : 0));
    this.node.classList.toggle("running", isRunning);
    this.node.classList.toggle("unsure", isOffline);
    this.#isUp = this.isUp;
    this.#show();
  }

  get isUp() {
    return (this.#left() ?? 1) <= 0;
  }

  close() {
    clearInterval(this.#timer);
  }

  #show() {
    const left = this.#left();
    const whole = Math.max(0, Math.ceil(left));
    const text = left === null ? "" : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
    if (this.node.textContent !== text) this.node.textContent = text;
    this.node.classList.toggle("hurry", left !== null && left < HURRY_SECONDS);
    if (this.isUp === this.#isUp) return;
    this.#isUp = this.isUp;
    this.#onChange();
  }
}
