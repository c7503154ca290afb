// The page's link to the server: this device's token, the latest view of the table, and the connection's state.
import { ask } from "../common/page.js";
import { toast } from "../common/toast.js";
import { randomId, recall, remember } from "./store.js";

const PATIENCE_SECONDS = 20; // the server holds a question for 5 at most
const WATCH_SECONDS = 8;
const RETRY_SECONDS = 1;

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Fires "change" when `view` or `online` has changed. `view.received` and `lost` say when, by performance.now(). */
export const link = Object.assign(new EventTarget(), { view: null, online: true, lost: 0 });

let token = recall("token") ?? remember("token", randomId());
let question = new AbortController();

function useToken(fresh) {
  token = remember("token", fresh);
  link.view &&= { ...link.view, revision: -1 };
  question.abort();
}

export async function call(path, { query, seconds = PATIENCE_SECONDS, ...options } = {}) {
  const address = query ? `api/${path}?${new URLSearchParams(query)}` : `api/${path}`;
  const headers = { "x-tearsim-token": token, "x-tearsim-invitation": recall("invitation", "") };
  return ask(address, { headers, signal: AbortSignal.timeout(seconds * 1000), ...options });
}

/** Ask until there is an answer. `wanted()` may call it off, and then the result is null. */
export async function insist(path, options, wanted = () => true) {
  while (wanted()) {
    try {
      return await call(path, options);
    } catch (refusal) {
      if (!["offline", "busy", "disk", "paused"].includes(refusal.code)) throw refusal;
      if (refusal.code === "disk") complain(refusal);
      if (refusal.code === "offline") setOnline(false);
      await pause(RETRY_SECONDS);
    }
  }
  return null;
}

export function complain(error) {
  if (!error.code) throw error;
  toast(/^[a-z]+[ ']/.test(error.message) ? error.message[0].toUpperCase() + error.message.slice(1) : error.message);
}

/** Make a move in the round on view. True if it was made. */
export async function move(event, details = {}) {
  const { id, round } = link.view.table;
  try {
    see(await call("move", { body: { game: id, round, move: { event, ...details } } }));
    return true;
  } catch (refusal) {
    complain(refusal);
    return false;
  }
}

export async function becomeHost() {
  if (link.view.host) return;
  useToken((await call("host", { body: {} })).token);
  await refresh();
}

/** This device's token holds its seats, so it gives way only to a key that the server knows. */
export async function tryHostKey(key) {
  useToken((await insist("host", { body: { key } })).token);
}

export const refresh = async () => see(await call("table"));

/** Follow the table for as long as the page is open. */
export async function watch() {
  // A phone that wakes may be waiting on a connection that died while it slept.
  document.addEventListener("visibilitychange", () => document.hidden || askAgain());
  addEventListener("online", askAgain);
  addEventListener("offline", () => setOnline(false));
  for (;;) {
    question = new AbortController();
    // WebKit rejects an aborted fetch with an AbortError whatever the reason, so the reason is kept here.
    let isOverdue = false;
    const timer = setTimeout(() => ((isOverdue = true), question.abort()), WATCH_SECONDS * 1000);
    try {
      const after = link.online && link.view ? link.view.revision : -1;
      const view = await call("table", { query: { after }, signal: question.signal }).finally(() => clearTimeout(timer));
      see(view, after === -1);
      if (view.crowded) await pause(RETRY_SECONDS / 2);
    } catch (error) {
      if (!error.code) throw error;
      if (question.signal.aborted && !isOverdue) continue;
      setOnline(false);
      await pause(RETRY_SECONDS);
    }
  }
}

export function askAgain() {
  link.view &&= { ...link.view, revision: -1 };
  question.abort();
}

function see(view, isFresh = false) {
  if (!isFresh && view.revision < link.view?.revision) return setOnline(true); // overtaken on the way
  link.view = { ...view, received: performance.now() };
  setOnline(true);
  link.dispatchEvent(new Event("change"));
}

function setOnline(online) {
  const isChange = link.online !== online;
  if (isChange && !online) question.abort();
  link.online = online;
  if (isChange && !online) link.lost = performance.now();
  if (isChange) link.dispatchEvent(new Event("change"));
  const node = document.getElementById("connection");
  if (node.dataset.online === String(online)) return;
  node.dataset.online = online;
  node.textContent = online ? "Connected" : "Reconnecting…";
}
