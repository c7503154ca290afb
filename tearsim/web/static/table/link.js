// The page's link to the server: the latest view of the table, and the connection's state.
import { _ } from "../common/language.js";
import { siteUrl } from "../common/site.js";
import { confirmed } from "../common/dialog.js";
import { ask } from "../common/page.js";
import { toast } from "../common/toast.js";

const PATIENCE_SECONDS = 20; // the server holds a question for 5 at most
const WATCH_SECONDS = 8;
const RETRY_SECONDS = 1;
const LONGEST_RETRY_SECONDS = 10;
const SHUT = ["no-room", "not-invited", "locked", "too-many"];

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Fires "change" when `view` or `online` has changed. `view.received` and `lost` say when, by performance.now().
 * `refusal` says why the room can't be entered, and `unsent()` counts the strokes that this device has yet to send. */
export const link = Object.assign(new EventTarget(), { view: null, online: true, lost: 0, refusal: null, unsent: () => 0 });

let question = new AbortController();

export async function call(path, { query, seconds = PATIENCE_SECONDS, ...options } = {}) {
  const address = query ? `api/${path}?${new URLSearchParams(query)}` : `api/${path}`;
  const overdue = new AbortController(); // Safari 15 has no AbortSignal.timeout
  const timer = setTimeout(() => overdue.abort(), seconds * 1000);
  try {
    return await ask(address, { signal: overdue.signal, ...options });
  } catch (refusal) {
    if (refusal.code !== "moved") throw refusal;
    history.replaceState(null, "", siteUrl(`r/${refusal.to}/${location.hash}`));
    return await call(path, { query, seconds, ...options });
  } finally {
    clearTimeout(timer);
  }
}

/** Ask until there is an answer. `wanted()` may call it off, and then the result is null. */
export async function insist(path, options, wanted = () => true) {
  while (wanted()) {
    try {
      const answer = await call(path, options);
      if (!link.view?.room) setOnline(true); // outside a room nothing else would notice
      return answer;
    } catch (refusal) {
      const isBrief = refusal.code === "too-many" && refusal.retry_after <= LONGEST_RETRY_SECONDS;
      if (!isBrief && !["offline", "busy", "disk", "paused"].includes(refusal.code)) throw refusal;
      if (isBrief || refusal.code === "disk") complain(refusal);
      if (refusal.code === "offline") setOnline(false);
      await pause(isBrief ? refusal.retry_after : RETRY_SECONDS);
    }
  }
  return null;
}

export function complain(error) {
  if (!error.code) throw error;
  toast(error.message);
}

/** Call `send(force)`, and if tears or scores are still awaited, again once the host agrees. Null if the host does not. */
export async function onceSettled(send, force = false) {
  try {
    return await send(force);
  } catch (refusal) {
    if (refusal.code !== "unsettled") throw refusal;
    return (await confirmed(_("Go on without waiting?"), _("Go on"), refusal.message)) ? send(true) : null;
  }
}

/** Make a move in the round on view. True if it was made. */
export async function move(event, details = {}, { force = false } = {}) {
  const { id, round } = link.view.table;
  try {
    const view = await onceSettled((force) => call("move", { body: { game: id, round, force, move: { event, ...details } } }), force);
    if (view) see(view);
    return Boolean(view);
  } catch (refusal) {
    complain(refusal);
    return false;
  }
}

export async function becomeHost() {
  if (link.view.host || !link.view.room) return;
  await call("host", { body: {} });
  await refresh();
}

export const tryHostKey = (key) => insist("host", { body: { key } }).then(() => null);

export const refresh = async () => see(await call("table"));

/** Follow the table for as long as the page is open. */
export async function watch() {
  // A phone that wakes may be waiting on a connection that died while it slept.
  document.addEventListener("visibilitychange", () => document.hidden || askAgain());
  addEventListener("online", () => (link.view?.room === null ? setOnline(true) : askAgain()));
  addEventListener("offline", () => setOnline(false));
  for (;;) {
    question = new AbortController();
    // WebKit rejects an aborted fetch with an AbortError whatever the reason, so the reason is kept here.
    let isOverdue = false;
    const timer = setTimeout(() => ((isOverdue = true), question.abort()), WATCH_SECONDS * 1000);
    try {
      const after = link.online && link.view ? link.view.revision : -1;
      const view = await call("table", { query: { after, unsent: link.unsent() }, signal: question.signal }).finally(() => clearTimeout(timer));
      see(view, after === -1);
      if (!view.room) return;
      if (view.crowded) await pause(RETRY_SECONDS / 2);
    } catch (error) {
      if (!error.code) throw error;
      if (question.signal.aborted && !isOverdue) continue;
      const isShut = SHUT.includes(error.code) && !(error.code === "too-many" && link.view);
      if (isShut) shut(error);
      else if (error.code !== "too-many") setOnline(false);
      if (isShut && error.code !== "locked") return; // asking again would count as another wrong code
      await pause(error.retry_after ?? (isShut ? WATCH_SECONDS / 2 : RETRY_SECONDS));
    }
  }
}

function shut(refusal) {
  link.refusal = refusal;
  link.view &&= { ...link.view, revision: -1 };
  link.dispatchEvent(new Event("change"));
}

export function askAgain() {
  link.view &&= { ...link.view, revision: -1 };
  question.abort();
}

function see(view, isFresh = false) {
  if (!isFresh && view.revision < link.view?.revision) return setOnline(true); // overtaken on the way
  link.refusal = null;
  // A removed guest whom the host refuses stays removed, so the server's notice does not change.
  const isRefused = view.notice === "removed" && !view.asking && (link.view?.asking || link.view?.isRefused);
  link.view = { ...view, isRefused, received: performance.now() };
  setOnline(true);
  link.dispatchEvent(new Event("change"));
}

function setOnline(online) {
  const isChange = link.online !== online;
  if (isChange && !online) question.abort();
  link.online = online;
  if (isChange && !online) link.lost = performance.now();
  if (isChange) link.dispatchEvent(new Event("change"));
  showConnection();
}

export function showConnection() {
  const { online } = link;
  const node = document.getElementById("connection");
  if (!node || node.dataset.online === String(online)) return;
  node.dataset.online = online;
  node.textContent = online ? _("Connected") : _("Reconnecting…");
}
