// The people at the table: joining, the host's tools for seats and late tears, the invitation and the evening's tally.

import { button } from "../common/button.js";
import { confirmed, openDialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { counted } from "../common/parts.js";
import { svg } from "../draw/art.js";
import { select } from "./controls.js";
import { becomeHost, complain, link, move, refresh } from "./link.js";
import { recall, remember } from "./store.js";
import { call, fill, shelves } from "./typed.js";
import { seatedTable, view } from "./view.js";

/** @import { Seat } from "./view.js" */

const SIGNS = {
  pause: "M9 5v14M15 5v14",
  party: "M12 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM3 19c0-7 12-7 12 0M15 5.2a3 3 0 0 1 0 5.6M17.5 14c2 .7 3.5 2.3 3.5 5",
};

/** @param {string} name */
const named = (name) => html("bdi", {}, name);

/** A name, and a button that takes a seat. After the deal, or for a seat that was lost, it asks the host. */
export class JoinForm {
  #name = html("input", { "aria-label": "Your name", value: recall("name") ?? "", enterkeyhint: "go" });
  #button = html("button");
  node = html("form", { class: "picker", onsubmit: this.#join.bind(this) }, this.#name, this.#button);

  constructor() {
    this.update();
  }

  focus() {
    if (!seatedTable().seats.some((seat) => seat.mine)) this.#name.focus({ preventScroll: true });
  }

  update() {
    const { seats, phase } = seatedTable();
    const isSeated = seats.some((seat) => seat.mine);
    const label = isSeated ? "Add" : phase === "lobby" ? "Join" : "Ask for a seat";
    this.#name.placeholder = isSeated ? "Another player here" : "Your name";
    if (this.#button.textContent !== label) this.#button.textContent = label;
    this.#button.className = isSeated ? "" : "primary";
    if (seats.some((seat) => seat.mine && seat.name === this.#name.value)) this.#name.value = "";
  }

  /** @param {Event} event */
  async #join(event) {
    event.preventDefault();
    const name = this.#name.value.trim();
    if (!name) return this.#name.focus();
    const { id, round, seats, phase } = seatedTable();
    const isFirst = !seats.some((seat) => seat.mine);
    try {
      await call("move", { body: { game: id, round, move: { event: "join", name } } });
      await refresh();
    } catch (refusal) {
      if (/** @type {{code?: string}} */ (refusal).code !== "name-taken" || !isFirst) return complain(refusal);
      const details =
        "If that is your seat and you have lost it, the host can hand it back. If not, pick another name.";
      if (!(await confirmed(`${name} is at the table already`, "Ask for my seat back", details))) return;
      if (!(await move("ask", { name }))) return;
    }
    if (isFirst) remember("name", name);
    const own = seatedTable().waiting.findLast((ask) => ask.mine);
    if (own && view().host && phase !== "over") await move("admit", { name: own.name });
    this.#name.value = "";
    this.#name.blur();
  }
}

/** @param {Seat} seat */
async function remove({ name, mine, bot }) {
  const isLobby = seatedTable().phase === "lobby";
  const details = isLobby ? null : "Their points stay on the score sheet, and nobody waits for them any more.";
  if ((isLobby && (mine || bot)) || (await confirmed(`Remove ${name}?`, "Remove", details))) {
    await move("leave", { name });
  }
}

export function seatChips() {
  const chips = seatedTable()
    .seats.filter((seat) => !seat.left)
    .map((seat) => {
      const attributes = { key: seat.name, class: "quiet", "aria-label": `Remove ${seat.name}` };
      const status = seat.offline ? "offline" : seat.bot && (seat.bot === "ghost" ? "replay" : "bot");
      return html(
        "li",
        { class: seat.mine ? "mine" : "", "data-status": status },
        named(seat.name),
        status && html("small", {}, status),
        (view().host || seat.mine) && button("×", () => remove(seat), attributes),
      );
    });
  return html("ul", { class: "chips" }, chips);
}

/** @param {unknown[]} words @param {string} event @param {string} name @param {string} yes */
function question(words, event, name, yes) {
  const answers = [
    button(yes, () => move(event, { name, yes: true }), { key: `${event} ${name}`, "aria-label": `${yes}: ${name}` }),
    button("No", () => move(event, { name, yes: false }), { key: `no ${name}`, "aria-label": `No: ${name}` }),
  ];
  return html("div", { class: "request" }, html("p", {}, words), html("div", { class: "row" }, answers));
}

/** What waits for the host's answer: to the host as questions, and to those who wait as news. False if nothing does. */
export function requests() {
  const { seats, waiting, phase } = seatedTable();
  const { host } = view();
  const late = seats
    .filter((seat) => seat.late && (host || seat.mine))
    .map((seat) => {
      const words = [named(seat.name), ` drew ${counted(seat.late, "tear")} that arrived after time.`];
      return host
        ? question(words, "accept", seat.name, "Accept")
        : html("p", {}, words, " The host can accept late tears until the next round starts.");
    });
  const asks = waiting
    .filter((ask) => host || ask.mine)
    .map(({ name }) => {
      const isBack = seats.some((seat) => seat.name === name);
      if (phase === "over" && !isBack) return html("p", {}, named(name), " has a seat in the next game.");
      if (!host)
        return html("p", {}, "The host has been asked for ", isBack ? "the seat of " : "a seat for ", named(name), ".");
      return isBack
        ? question(["A new device asks for the seat of ", named(name), "."], "admit", name, "Hand it back")
        : question([named(name), " asks to join, with a whole sheet."], "admit", name, "Seat");
    });
  const all = [...late, ...asks];
  return all.length > 0 && html("section", { class: "panel stack requests", role: "status" }, all);
}

/** For a device that has no seat in a game that has begun. */
export function onlookerNote() {
  const { table, host, may_host: mayHost } = view();
  if (mayHost && !host) {
    const takeOver = () => becomeHost().catch(complain);
    return [html("p", {}, "This game was started in another browser."), button("Play it here", takeOver)];
  }
  const mayAsk = table?.friends && !table.waiting.some((ask) => ask.mine);
  return [
    html("p", {}, "You have no seat in this game, but you can see everyone’s pieces after each round."),
    mayAsk && button("Take a seat…", askForSeat),
  ];
}

function askForSeat() {
  const form = new JoinForm();
  const help = html("p", {}, "The host can seat you now. If you have lost your seat, give the name that it has.");
  const dialog = openDialog("Take a seat", "question", help, form.node);
  follow(dialog, () => seatedTable().waiting.some((ask) => ask.mine) && dialog.close());
  form.focus();
}

/** Call `update` on each change at the table, until the dialog closes. @param {Element} dialog @param {() => void} update */
function follow(dialog, update) {
  link.addEventListener("change", update);
  dialog.addEventListener("close", () => link.removeEventListener("change", update));
}

export function invitePanel() {
  /** @type {{url: string, qr: string}[]} */
  const invites = shelves.invites;
  const panel = html("section", { class: "panel invite stack" });
  /** @param {{url: string, qr: string}} invite */
  const show = (invite) => {
    const others = invites.map((other) => [other, other.url]);
    fill(panel, [
      html("h2", {}, "Friends join here"),
      html("img", { src: invite.qr, alt: `QR code for ${invite.url}` }),
      html("a", { href: invite.url }, invite.url),
      html(
        "p",
        { class: "faint" },
        shelves.lan ? "They need to be on the same network." : "Whoever has this link can join.",
      ),
      others.length > 1 && select("If that doesn’t open, try", others, invite, show),
    ]);
  };
  if (invites.length) show(invites.find(({ url }) => url === `${location.origin}/`) ?? invites[0]);
  return invites.length > 0 && panel;
}

/** Wins and points over the party's games; false before the first is over. @param {Node | false} foot */
export function tallyPanel(foot = false) {
  const ranked = seatedTable().tally.toSorted((a, b) => b.wins - a.wins || b.points - a.points);
  const head = ["This evening", "Games", "Wins", "Points"].map((title) => html("th", { scope: "col" }, title));
  const rows = ranked.map(({ name, games, wins, points }) => {
    const cells = [html("td", {}, games), html("td", {}, wins), html("td", { class: "total" }, points)];
    return html("tr", {}, html("th", { scope: "row" }, named(name)), cells);
  });
  const table = html(
    "table",
    { "aria-label": "Tally" },
    html("thead", {}, html("tr", {}, head)),
    html("tbody", {}, rows),
  );
  return rows.length > 0 && html("section", { class: "panel tally" }, table, foot);
}

function showParty() {
  const [seats, tally] = [html("div", { class: "stack" }), html("div")];
  const form = view().host ? new JoinForm() : null;
  const update = () => {
    fill(seats, [requests(), seatChips()], "seats");
    fill(tally, tallyPanel(), "tally");
    form?.update();
  };
  update();
  follow(openDialog("The party", "party", seats, form?.node, tally, seatedTable().friends && invitePanel()), update);
}

/** @param {keyof typeof SIGNS} sign @param {string} label @param {() => unknown} work @param {unknown} [badge] */
function barButton(sign, label, work, badge) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SIGNS[sign] }));
  return button([picture, badge], work, { key: sign, class: "quiet", title: label, "aria-label": label });
}

/** The buttons in the top bar during a game: the host's pause, and the party with a count of what needs the host. */
export function showPartyTools() {
  const { table, host } = view();
  const tools = [];
  if (table && table.phase !== "lobby" && location.hash === "#/game") {
    const needs = table.waiting.length + table.seats.filter((seat) => seat.late || (seat.offline && !seat.left)).length;
    if (host && table.phase === "tearing" && table.started && !table.paused) {
      tools.push(barButton("pause", "Pause", () => move("pause", { on: true })));
    }
    if (table.friends)
      tools.push(barButton("party", "The party", showParty, host && needs > 0 && html("b", {}, needs)));
  }
  fill(document.getElementById("party"), tools, "tools");
}
