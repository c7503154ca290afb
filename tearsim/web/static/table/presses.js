// A second click must not land on a different button that has just appeared where the first one was.

/** How long the place of a press is watched, and how long a button that appears there can't be pressed. */
const WATCH_MS = 3000;
const INERT_MS = 800;

/** @param {Element} button */
const nameOf = (button) => button.getAttribute("aria-label") ?? button.textContent;

export function guardPresses() {
  let press = { x: 0, y: 0, name: /** @type {string | null} */ (null), time: Number.NEGATIVE_INFINITY };
  /** When each button, by name, first appeared under the press. A page may rebuild a button at any time. */
  const appeared = new Map();

  const look = () => {
    const now = performance.now();
    if (now - press.time > WATCH_MS + INERT_MS) return observer.disconnect();
    const button = document.elementFromPoint(press.x, press.y)?.closest("button");
    if (!button || nameOf(button) === press.name || button.hasAttribute("aria-disabled")) return;
    if (!appeared.has(nameOf(button)) && now - press.time < WATCH_MS) appeared.set(nameOf(button), now);
    const left = appeared.get(nameOf(button)) + INERT_MS - now;
    if (!(left > 0)) return;
    button.setAttribute("aria-disabled", "true");
    setTimeout(() => button.removeAttribute("aria-disabled"), left);
  };
  const observer = new MutationObserver(look);

  /** @param {MouseEvent} event */
  const onClick = (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button || !event.isTrusted) return;
    if (button.hasAttribute("aria-disabled")) {
      event.stopImmediatePropagation();
      return event.preventDefault();
    }
    // A key has no place of its own, and the focus goes to the button that takes this one's place.
    const { left, top, width, height } = button.getBoundingClientRect();
    const [x, y] = event.detail ? [event.clientX, event.clientY] : [left + width / 2, top + height / 2];
    press = { x, y, name: nameOf(button), time: performance.now() };
    appeared.clear();
    observer.observe(document.body, { childList: true, subtree: true });
  };
  addEventListener("click", onClick, { capture: true });
}
