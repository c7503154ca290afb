// A passing message. Importing this adds its node to the page, so the notebook widget must not.
import { html } from "./page.js";

const TOAST_SECONDS = 4;

const toastNode = document.body.appendChild(html("div", { class: "toast", role: "status", popover: "manual" }));
let toastTimer;

/** Say something for a few seconds, or longer if there is much to read. */
export function toast(text) {
  [false, true].forEach((isShown) => toastNode.togglePopover?.(isShown)); // raises it above any open dialog
  toastNode.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toastNode.replaceChildren(), Math.max(TOAST_SECONDS * 1000, text.length * 60));
}
