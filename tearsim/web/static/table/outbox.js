// Strokes on their way to the server. Each is kept, across reloads too, until the server has answered for it.
import { toast } from "../common/toast.js";
import { complain, insist, link } from "./link.js";
import { randomId, recall, remember } from "./store.js";

/** Fires "answer" with `{letter, paper}`; `paper` is null if the stroke was refused, or came late. */
export const outbox = new EventTarget();

let letters = recall("outbox", []);
let sending = null;

/** The strokes of one seat's round that the server has not yet acknowledged. */
export function unsent(table, name) {
  const isOurs = ({ game, round, move }) => game === table.id && round === table.round && move.name === name;
  return letters.filter(isOurs).map((letter) => letter.move);
}

export function post(table, name, tear) {
  const letter = { game: table.id, round: table.round, move: { event: "stroke", name, id: randomId(), ...tear } };
  letters = remember("outbox", [...letters, letter]);
  flush();
}

/** Resolves once every stroke has been answered. */
export function flush() {
  sending ??= sendAll().finally(() => (sending = null));
  return sending;
}

async function sendAll() {
  while (letters.length) {
    const [letter] = letters;
    const paper = await insist("move", { body: letter }).catch((refusal) => {
      if (refusal.code === "late") toast(`A tear from round ${letter.round} was never sent, and the game has moved on without it.`);
      else if (letter.game === link.view?.table?.id) complain(refusal);
      return null;
    });
    letters = remember("outbox", letters.slice(1));
    outbox.dispatchEvent(new CustomEvent("answer", { detail: { letter, paper: paper?.late ? null : paper } }));
  }
}

export const unsentWords = (count) => `No connection. ${count === 1 ? "1 tear is" : `${count} tears are`} not sent yet, and kept on this device.`;
