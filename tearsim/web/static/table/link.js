// The page's link to the server: this device's token, the latest view of the table, and the connection's state.
import { ask } from "../common/page.js";
import { toast } from "../common/toast.js";
import { randomId, recall, remember } from "./store.js";

const PATIENCE_SECONDS = 20; // the server holds a question for 8 at most
const RETRY_SECONDS = 1;

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Fires "change" when `view` has been replaced. `view.received` is when, by performance.now(). */
export const link = Object.assign(new EventTarget(), { view: null, online: true });

let token = recall("token") ?? remember("token", randomId());
let question = new AbortController();

export function useToken(fresh) {
  token = remember("token", fresh);
  link.view &&= { ...link.view, revision: -1 };
  question.abort();
}

export async function call(path, { query, seconds = PATIENCE_SECONDS, ...options } = {}) {
  const address = query ? `/api/${path}?${new URLSearchParams(query)}` : `/api/${path}`;
  return ask(address, { headers: { "x-tearsim-token": token }, signal: AbortSignal.timeout(seconds * 1000), ...options });
}

/** Ask until there is an answer. `wanted()` may call it off, and then the result is null. */
export async function insist(path, options, wanted = () => true) {
  while (wanted()) {
    try {
      return await call(path, options);
    } catch (refusal) {
      if (!["offline", "busy", "disk"].includes(refusal.code)) throw refusal;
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

export const refresh = async () => see(await call("table"));

/** Follow the table for as long as the page is open. */
export async function watch() {
  // A phone that wakes may be waiting on a connection that died while it slept.
  document.addEventListener("visibilitychange", () => document.hidden || askAgain());
  addEventListener("online", askAgain);
  addEventListener("offline", () => setOnline(false));
  for (;;) {
    question = new AbortController();
    const timer = setTimeout(() => question.abort("timeout"), (PATIENCE_SECONDS / 2 + 2) * 1000);
    try {
      const after = link.online && link.view ? link.view.revision : -1;
      const view = await call("table", { query: { after }, signal: question.signal }).finally(() => clearTimeout(timer));
      see(view, after === -1);
    } catch (error) {
      if (!error.code && error !== "timeout") throw error;
      if (question.signal.aborted && error !== "timeout") continue;
      setOnline(false);
      await pause(RETRY_SECONDS);
    }
  }
}

function askAgain() {
  link.view &&= { ...link.view, revision: -1 };
  question.abort();
}

function see(view, isFresh = false) {
  setOnline(true);
  if (!isFresh && view.revision < link.view?.revision) return; // overtaken on the way
  link.view = { ...view, received: performance.now() };
  link.dispatchEvent(new Event("change"));
}

function setOnline(online) {
  if (link.online && !online) question.abort();
  link.online = online;
  const node = document.getElementById("connection");
  if (node.dataset.online === String(online)) return;
  node.dataset.online = online;
  node.textContent = online ? "Connected" : "Reconnecting…";
}
