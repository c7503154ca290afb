// Strokes on their way to the server. Each is kept, across reloads too, until the server has answered for it.
import { _, ngettext } from "../common/language.js";
import { toast } from "../common/toast.js";
import { complain, insist, link, askAgain, pause } from "./link.js";
import { randomId, recall, remember } from "../common/store.js";

/** Fires "answer" with `{letter, paper}`; `paper` is null if the stroke was refused, or came late. */
export const outbox = new EventTarget();

const LIMIT_SECONDS = 5;

let sending = null;
let last = null;

/** All tabs and rooms share the store, so it is read afresh each time. */
const stored = () => recall("outbox", []);
const letters = () => stored().filter(({ game, room }) => game === link.view?.table?.id || !room || room === link.view?.room?.code);
link.unsent = () => letters().length;

/** The strokes of one seat's round that the server has not yet acknowledged. */
export function unsent(table, name) {
  const isOurs = ({ game, round, move }) => game === table.id && round === table.round && move.name === name;
  return letters().filter(isOurs).map((letter) => letter.move);
}

export function post(table, name, tear) {
  const letter = { room: link.view.room.code, game: table.id, round: table.round, move: { event: "stroke", name, id: randomId(), ...tear } };
  remember("outbox", [...stored(), letter]);
  flush();
}

/** Resolves once every stroke has been answered. */
export function flush() {
  sending ??= sendAll().finally(() => (sending = null));
  return sending;
}

/** A line may come as x, y, x, y… in micrometres from the point before. */
function fromSteps(line) {
  if (Array.isArray(line[0])) return line;
  let [x, y] = [0, 0];
  return Array.from({ length: line.length / 2 }, (_point, n) => [(x += line[2 * n]) / 1000, (y += line[2 * n + 1]) / 1000]);
}

/** The server names the pieces that a stroke left alone by their numbers in its last answer. */
async function sendStroke(letter) {
  const turn = `${letter.game} ${letter.round} ${letter.move.name}`;
  const held = last?.turn === turn ? last.paper : null;
  const answer = await insist("move", { body: { ...letter, have: held?.tears } });
  if (answer.tears === undefined) return answer;
  last = { turn, paper: { ...answer, pieces: answer.pieces.map((piece) => (typeof piece === "number" ? held.pieces[piece] : { ...piece, rings: piece.rings.map(fromSteps), slits: piece.slits.map(fromSteps) })) } };
  return last.paper;
}

async function sendAll() {
  while (link.view?.room && letters().length) {
    const [{ room, ...letter }] = letters();
    let paper = null;
    try {
      paper = await sendStroke(letter);
    } catch (refusal) {
      if (refusal.code === "late") toast(_("A tear from round {round} was never sent, and the game has moved on without it.", { round: letter.round }));
      else if (letter.game === link.view.table?.id) complain(refusal);
      if (refusal.code === "too-many") {
        await pause(refusal.retry_after ?? LIMIT_SECONDS);
        continue;
      }
    }
    remember("outbox", stored().filter(({ move }) => move.id !== letter.move.id));
    if (!letters().length && link.view.table?.seats.some((seat) => seat.mine && seat.done)) askAgain(); // the next poll tells the server that all have been sent
    outbox.dispatchEvent(new CustomEvent("answer", { detail: { letter, paper: paper?.late ? null : paper } }));
  }
}

export const unsentWords = (count) => ngettext("No connection. {count} tear is not sent yet, and kept on this device.", "No connection. {count} tears are not sent yet, and kept on this device.", count);
