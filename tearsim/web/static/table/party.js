// The people at the table: joining, the host's tools for seats and late tears, the invitation and the tally.

import { button, signButton } from "../common/button.js";
import { confirmed, openDialog } from "../common/dialog.js";
import { _, gettextParts, ngettext, pgettext } from "../common/language.js";
import { html } from "../common/page.js";
import { recall, remember } from "../common/store.js";
import { checkbox, select } from "./controls.js";
import { becomeHost, complain, link, move, refresh } from "./link.js";
import { statusWords } from "./scores.js";
import { call, fill, offers } from "./typed.js";
import { seatedTable, titleOf, view } from "./view.js";

/** @import { Invite, Seat } from "./view.js" */

const SIGNS = {
  pause: "M9 5v14M15 5v14",
  party: "M12 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM3 19c0-7 12-7 12 0M15 5.2a3 3 0 0 1 0 5.6M17.5 14c2 .7 3.5 2.3 3.5 5",
};

/** @param {string} name */
const named = (name) => html("bdi", {}, name);

/** A name, and a button that takes a seat. After the deal, or for a seat that was lost, it asks the host. */
export class JoinForm {
  #name = html("input", {
    "aria-label": _("Your name"),
    "data-key": "name",
    value: recall("name") ?? "",
    enterkeyhint: "go",
  });
  #button = html("button");
  node = html("form", { class: "picker", onsubmit: this.#join.bind(this) }, this.#name, this.#button);

  constructor() {
    this.update();
  }

  focus() {
    if (!seatedTable().seats.some((seat) => seat.mine)) this.#name.focus({ preventScroll: true });
  }

  update() {
    const { seats = [], phase, real_paper: isRealPaper } = view().table ?? {};
    const isSeated = seats.some((seat) => seat.mine) || (isRealPaper && view().host);
    const label = isSeated ? _("Add") : phase === "lobby" ? _("Join") : _("Ask for a seat");
    this.#name.placeholder = isSeated ? _("Another player here") : _("Your name");
    this.node.classList.toggle("another", Boolean(isSeated));
    if (this.#button.textContent !== label) this.#button.textContent = label;
    this.#button.className = isSeated ? "" : "primary";
    if (seats.some((seat) => seat.mine && seat.name === this.#name.value)) this.#name.value = "";
  }

  /** @param {Event} event */
  async #join(event) {
    event.preventDefault();
    const name = this.#name.value.trim();
    if (!name) return this.#name.focus();
    const { seats = [], phase, real_paper: isRealPaper } = view().table ?? {};
    const isClassList = isRealPaper && view().host;
    const isFirst = !isClassList && !seats.some((seat) => seat.mine);
    const send = (/** @type {string} */ event) => call("move", { body: { move: { event, name } } });
    // The next name of a list may be typed before this one is answered.
    if (isClassList) this.#name.value = "";
    try {
      await send("join").catch(async (refusal) => {
        if (refusal.code !== "name-taken" || !isFirst) throw refusal;
        const details = _(
          "If that is your seat and you have lost it, the host can hand it back. If not, pick another name.",
        );
        const question = _("{name} is at the table already", { name });
        if (await confirmed(question, _("Ask for my seat back"), details)) await send("ask");
      });
      await refresh();
    } catch (refusal) {
      this.#name.value ||= name;
      return complain(refusal);
    }
    const own = view().table?.waiting.findLast((ask) => ask.mine);
    if (own && view().host && phase !== "over") await move("admit", { name: own.name });
    const isIn = own || view().asking || view().table?.seats.some((seat) => seat.mine);
    if (isClassList || !isIn) return;
    if (isFirst) remember("name", name);
    this.#name.value = "";
    this.#name.blur();
  }
}

/** Why this device has no seat, in words; null if there is nothing to tell. */
export function noticeWords() {
  const { notice, asking, isRefused } = view();
  if (asking) return _("The host has been asked.");
  const words = {
    refused: _("The host did not give you a seat."),
    removed: _("The host has removed you from the table."),
    replaced: _("The host has handed your seat to another device."),
    ended: _("The host has ended the party."),
  };
  return isRefused ? words.refused : notice && words[notice];
}

/** That notice, and what the server has to say of this game. */
export const noticeLine = () =>
  [noticeWords(), ...(view().table?.notes ?? [])].map((words) => words && html("p", { class: "notice" }, words));

/** @param {Seat} seat */
export const lateWords = ({ name, late }) =>
  ngettext(
    "{name} drew {count} tear that arrived after time.",
    "{name} drew {count} tears that arrived after time.",
    late,
    { name },
  );

/** @param {Seat} seat */
async function remove({ name, title, mine, bot }) {
  const isLobby = seatedTable().phase === "lobby";
  const details = isLobby ? null : _("Their points stay on the score sheet, and nobody waits for them any more.");
  if ((isLobby && (mine || bot)) || (await confirmed(_("Remove {name}?", { name: title }), _("Remove"), details))) {
    await move("leave", { name });
  }
}

export function seatChips() {
  const chips = seatedTable()
    .seats.filter((seat) => !seat.left)
    .map((seat) => {
      const attributes = { key: seat.name, class: "quiet", "aria-label": _("Remove {name}", { name: seat.title }) };
      const status = seat.offline ? "offline" : seat.bot && (seat.bot === "ghost" ? "ghost" : "bot");
      return html(
        "li",
        { class: seat.mine ? "mine" : "", "data-status": status },
        named(seat.title),
        status && html("small", {}, statusWords(status)),
        (view().host || seat.mine) && button("×", () => remove(seat), attributes),
      );
    });
  return html("ul", { class: "chips" }, chips);
}

/** @param {unknown} words @param {string} event @param {string} name @param {string} yes */
function question(words, event, name, yes) {
  const answers = [
    button(yes, () => move(event, { name, yes: true }), { key: `${event} ${name}`, "aria-label": `${yes}: ${name}` }),
    button(_("No"), () => move(event, { name, yes: false }), {
      key: `no ${name}`,
      "aria-label": `${_("No")}: ${name}`,
    }),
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
      const words = lateWords(seat);
      return host
        ? question(words, "accept", seat.name, _("Accept"))
        : html("p", {}, words, " ", _("The host can accept late tears until the next round starts."));
    });
  const asks = waiting
    .filter((ask) => host || ask.mine)
    .map(({ name, taken }) => {
      const who = { name: named(name) };
      const isBack = taken || seats.some((seat) => seat.name === name);
      if (phase === "over" && !isBack) return html("p", {}, gettextParts("{name} has a seat in the next game.", who));
      if (!host) return html("p", {}, gettextParts("The host has been asked for a seat for {name}.", who));
      return taken
        ? question(gettextParts("A new device asks for the seat of {name}.", who), "admit", name, _("Hand it back"))
        : question(gettextParts("{name} asks for a seat.", who), "admit", name, pgettext("verb", "Seat"));
    });
  const all = [...late, ...asks];
  return all.length > 0 && html("section", { class: "panel stack requests", role: "status" }, all);
}

/** For a device that has no seat in a game that has begun. */
export function onlookerNote() {
  const { table, host, may_host: mayHost } = view();
  if (mayHost && !host) {
    const takeOver = () => becomeHost().catch(complain);
    return [html("p", {}, _("This game was started in another browser.")), button(_("Play it here"), takeOver)];
  }
  const mayAsk = table?.friends && !table.waiting.some((ask) => ask.mine);
  return [
    html("p", {}, _("You have no seat in this game, but you can see everyone’s pieces after each round.")),
    mayAsk && button(_("Take a seat…"), askForSeat),
  ];
}

function askForSeat() {
  const form = new JoinForm();
  const help = html("p", {}, _("The host can seat you now. If you have lost your seat, give the name that it has."));
  const dialog = openDialog(_("Take a seat"), "question", help, form.node);
  follow(dialog, () => view().table?.waiting.some((ask) => ask.mine) && dialog.close());
  form.focus();
}

/** Call `update` on each change at the table, until the dialog closes. @param {Element} dialog @param {() => void} update */
function follow(dialog, update) {
  link.addEventListener("change", update);
  dialog.addEventListener("close", () => link.removeEventListener("change", update));
}

/** The address that the host picked, where the server has several. */
let pickedUrl = "";

/** @returns {Invite | undefined} */
export function currentInvite() {
  const invites = view().room?.invites ?? [];
  return invites.find(({ url }) => url.startsWith(pickedUrl || `${location.origin}/`)) ?? invites[0];
}

/** @param {Record<string, boolean>} changes */
const changeRoom = (changes) => call("room", { body: changes }).then(refresh).catch(complain);

async function changeCode() {
  const details = _("The old code and link stop working. Those who are here stay.");
  if (await confirmed(_("Change the code?"), _("Change the code"), details)) await changeRoom({ new_code: true });
}

export function invitePanel() {
  const [invite, { room, host }] = [currentInvite(), view()];
  if (!invite || !room) return false;
  const hasCode = invite.url.includes("/r/");
  const addresses = room.invites.map(({ url }) => [url, url]);
  /** @param {string} url */
  const pick = (url) => {
    pickedUrl = `${new URL(url).origin}/`;
    link.dispatchEvent(new Event("change"));
  };
  const share = () => navigator.share({ url: invite.url }).catch(() => {});
  const buttons = [
    "share" in navigator && button(_("Send the link"), share),
    html("a", { class: "button", href: "#/screen", target: host ? "_blank" : null }, _("Big screen")),
    host && hasCode && button(_("Change the code"), changeCode),
  ];
  /** @param {boolean} locked */
  const lock = (locked) => changeRoom({ locked });
  return html(
    "section",
    { class: `panel invite stack ${room.locked ? "locked" : ""}` },
    html("h2", {}, room.locked ? _("The room is locked.") : _("Friends join here")),
    hasCode && html("b", { class: "code", translate: "no" }, room.code),
    html("img", { src: invite.qr, alt: _("QR code of the link") }),
    html("a", { href: invite.url, translate: "no" }, invite.url),
    offers.reach !== "serve" &&
      invite.url.startsWith("http:") &&
      html("p", { class: "faint" }, _("They need to be on the same network.")),
    addresses.length > 1 && select(_("If that doesn’t open, try"), addresses, invite.url, pick),
    html("div", { class: "row more" }, buttons),
    host && checkbox(_("Lock the room"), _("Nobody new can join or watch."), room.locked, lock),
  );
}

/** Wins and points over the party's games; false before the first is over. @param {Node | false} foot */
export function tallyPanel(foot = false) {
  const ranked = [...seatedTable().tally].sort((a, b) => b.wins - a.wins || b.points - a.points);
  const head = [_("Tally"), _("Games"), _("Wins"), _("Points")].map((title) => html("th", { scope: "col" }, title));
  const rows = ranked.map(({ name, games, wins, points }) => {
    const cells = [html("td", {}, games), html("td", {}, wins), html("td", { class: "total" }, points)];
    return html("tr", {}, html("th", { scope: "row" }, named(titleOf(name))), cells);
  });
  const table = html(
    "table",
    { "aria-label": _("Tally") },
    html("thead", {}, html("tr", {}, head)),
    html("tbody", {}, rows),
  );
  return rows.length > 0 && html("section", { class: "panel tally" }, table, foot);
}

function showParty() {
  const [seats, tally, invite] = [html("div", { class: "stack" }), html("div"), html("div")];
  const form = view().host ? new JoinForm() : null;
  const update = () => {
    if (!view().table) return;
    fill(invite, seatedTable().friends && invitePanel(), "invite");
    fill(seats, [requests(), seatChips()], "seats");
    fill(tally, tallyPanel(), "tally");
    form?.update();
  };
  update();
  follow(openDialog(_("The party"), "party", seats, form?.node, tally, invite), update);
}

/** The buttons in the top bar during a game: the host's pause, and the party with a count of what needs the host. */
export function showPartyTools() {
  const { table, host } = view();
  const tools = [];
  if (
    table &&
    (location.hash === "#/screen" || (location.hash === "#/game" && (table.phase !== "lobby" || table.real_paper)))
  ) {
    const needs = table.waiting.length + table.seats.filter((seat) => seat.late || (seat.offline && !seat.left)).length;
    if (host && table.phase === "tearing" && table.started && !table.paused) {
      tools.push(signButton(SIGNS.pause, _("Pause"), () => move("pause", { on: true })));
    }
    if (table.friends) {
      tools.push(signButton(SIGNS.party, _("The party"), showParty, { "data-count": host && needs > 0 && needs }));
    }
  }
  fill(document.getElementById("party"), tools, "tools");
}
