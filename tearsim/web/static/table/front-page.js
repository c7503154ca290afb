// The front page: play at once, change the set-up, meet friends or make a game. A shared game has one of its own.

import { button, primary } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { _, currentLanguage, ngettext } from "../common/language.js";
import { html } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { recall, remember } from "../common/store.js";
import { svg } from "../draw/art.js";
import { minuteWords } from "./choices.js";
import { setHeading } from "./controls.js";
import { chooseSheet, draftNames, draftSetup, saveNames, saveSetup, seating, soloRivals } from "./draft.js";
import { complain } from "./link.js";
import { JoinForm, noticeLine } from "./party.js";
import { codeField, enterRoom, joinByCode, recentRooms, roomCodeIn, roomUrl } from "./rooms.js";
import { examples } from "./rules.js";
import { SetupForm, Spread } from "./setup.js";
import { ownShares, sharePanel } from "./sharing.js";
import { guestNames, startGame } from "./starting.js";
import { fill, offers } from "./typed.js";
import { view } from "./view.js";

/** @import { Sheet, View } from "./view.js" */

const SIGNS = {
  friends: "M12 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM3 19c0-7 12-7 12 0M15 5.2a3 3 0 0 1 0 5.6M17.5 14c2 .7 3.5 2.3 3.5 5",
  screen: "M3 5h18v11H3zM9 20h6M12 16v4",
  paper: "M6 3h12v18H6zM12 3l-1.5 4 3 3-3 3.5 2 3",
  make: "M4 8h3.5L9 5.5h6L16.5 8H20v11H4zM15.2 13a3.2 3.2 0 1 1-6.4 0 3.2 3.2 0 0 1 6.4 0z",
  editor: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5 17.5 10",
};

/** @param {keyof typeof SIGNS} sign @param {string} title @param {string} hint @param {string | (() => unknown)} target */
function tile(sign, title, hint, target) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SIGNS[sign] }));
  const content = [picture, html("span", {}, html("b", {}, title), html("small", {}, hint))];
  const attributes = { class: "button tile", "aria-label": title };
  return typeof target === "string"
    ? html("a", { ...attributes, href: target }, content)
    : button(content, target, { ...attributes, key: sign });
}

/** @param {string} place */
const goTo = (place) => () => location.assign(place);

export class FrontPage {
  #parts = Object.fromEntries(
    ["title", "returns", "rival", "summary", "players", "shares"].map((name) => [
      name,
      html("div", { class: "stack" }),
    ]),
  );
  #lesson = html("div", { class: "lesson" });
  #actions = html("div", { class: "row actions" });
  #more = html("div", { class: "row more" });
  #tiles = html("section", { class: "tiles" });
  #preview = new Spread();
  #join = view().may_host ? null : new JoinForm();
  #form;
  /** @type {Sheet | null} */
  #shown = null;
  /** @type {View[]} This visitor's rooms with a game to go back to. */
  #rooms = [];
  #isShared;

  /** @param {Element} root @param {import("./sharing.js").Share | null} share */
  constructor(root, share) {
    const { title, returns, rival, summary, players, shares } = this.#parts;
    const { may_host: mayHost, room } = view();
    this.#isShared = Boolean(share);
    if (share && draftSetup().sheet !== share.label) chooseSheet(share.label);
    this.#form = new SetupForm(draftSetup(), (isEdit) => this.#changed(isEdit));
    const play = html("div", { class: "stack" }, this.#join?.node, this.#actions, summary, this.#more);
    const hero = html("section", { class: "hero" }, title, this.#lesson, returns, mayHost && rival, play);
    const starts = [
      primary(_("Start this game"), () => this.#play(seating(false))),
      button(_("Start it with friends"), () => this.#play(seating(true))),
    ];
    const setup = html(
      "details",
      { class: "panel setup", "data-key": "set-up" },
      html("summary", {}, _("Change the set-up")),
      html("div", { class: "fields" }, players, this.#form.node, starts),
    );
    const main = html(
      "div",
      { class: "stack" },
      !room && !share && joinByCode(enterCode),
      hero,
      share && sharePanel(share),
      mayHost && setup,
    );
    const side = html("div", { class: "stack side" }, mayHost && this.#tiles, shares, this.#preview.node);
    root.replaceChildren(html("div", { class: "home front" }, main, side, html("footer", {}, smallPrint())));
    setHeading();
    this.#showPlayers();
    this.update();
    if (!room && !share) this.#lookUpOwn().catch(complain);
  }

  get sheet() {
    return this.#form.sheet;
  }

  close() {
    this.#preview.close();
  }

  /** Each part is filled by itself, so that an answer from the server replaces no button that is being pressed. */
  update() {
    const { table, may_host: mayHost } = view();
    const { title, returns, rival, summary } = this.#parts;
    const isOn = Boolean(table) && table?.phase !== "over";
    const isNew = mayHost && !table && !recall("taught") && draftSetup().sheet === offers.offered.sheet;
    const hasParty = guestNames().length > 0;
    const learn = (isNew ? primary : button)(_("Learn by tearing"), goTo("#/learn"));
    const isPlayFirst = !(isOn || isNew || hasParty);
    const play = (isPlayFirst ? primary : button)(isOn ? _("New game") : _("Play"), () => this.#play(seating(false)));
    const withParty = (isOn ? button : primary)(_("Play with friends"), () => this.#play(seating(true)), {
      key: "party",
    });
    const back = isOn && primary(_("Back to the game"), goTo("#/game"), { key: "back" });
    const today = () => this.#play({ ...seating(guestNames().length > 0), daily: true });
    const more = [
      mayHost && !this.#isShared && [button(_("Today’s sheet"), today), button(_("Enter a code"), askForCode)],
      button(_("Practise"), goTo("#/practice")),
      button(_("History"), goTo("#/history")),
      table && !isOn && button(_("Last game"), goTo("#/game")),
      !isNew && learn,
    ];
    this.#join?.update();
    if (this.#join) this.#join.node.hidden = view().notice !== "removed" || Boolean(view().asking);
    fill(title, this.#title(), "title");
    fill(returns, [noticeLine(), this.#rooms.map(returnLink)], "returns");
    fill(rival, rivalPicker(this.update.bind(this)), "rival");
    fill(this.#actions, [back, isNew && learn, mayHost && [play, hasParty && withParty]], "actions");
    const waiting = !isOn && !view().notice && _("The host has not set up a game yet. It will open here.");
    fill(summary, html("p", { class: "faint" }, mayHost ? this.#summary() : waiting));
    fill(this.#more, more, "more");
    fill(this.#tiles, this.#tileList(hasParty), "tiles");
  }

  #title() {
    const { name, author } = (this.#isShared && this.sheet) || {};
    return [
      html("h1", {}, name ? html("bdi", {}, name) : _("Tear your way to glory")),
      author ? html("p", { class: "faint" }, _("By {author}", { author })) : null,
      html("p", {}, _("Rip out scraps that show exactly what a quest card asks for. Mind what is on the back!")),
    ];
  }

  /** @param {boolean} hasParty */
  #tileList(hasParty) {
    const { room } = view();
    const title = !room ? _("Open a room") : room.can_invite ? _("Invite friends") : _("Play with friends");
    const hint = room?.can_invite
      ? _("Opens this table to phones on your network.")
      : _("Friends join on their phones, by a code or a link.");
    const unseated = () => ({ ...seating(true), players: [] });
    const onPaper = () => ({ ...seating(true), players: draftNames().filter((name) => name.trim()), rivals: [] });
    const onScreen = { place: "#/screen" };
    return [
      !hasParty && tile("friends", title, hint, () => this.#play(seating(true))),
      tile("screen", _("Big screen"), _("The code, cards, clock and standings, for a class or a party."), () =>
        guestNames().length ? location.assign("#/screen") : this.#play(unseated(), onScreen),
      ),
      tile("paper", _("Real paper"), _("Tear printed sheets. This deals, keeps time and adds up."), () =>
        this.#play({ ...onPaper(), friends: !room?.can_invite }, onScreen, true),
      ),
      !this.#isShared && [
        tile("make", _("Make a game"), _("Draw on a page, take a photo, and play it."), siteUrl("make/")),
        tile("editor", _("Editor"), _("Design a sheet and its cards. In English."), siteUrl("editor/")),
      ],
    ];
  }

  #summary() {
    const { minutes, bonuses, layout } = this.#form.setup;
    const players = draftNames().length;
    return [
      this.sheet?.name,
      { fresh: _("Fresh for each game"), daily: _("Today’s sheet") }[layout],
      this.#form.boss?.name,
      minutes ? `3 × ${minuteWords(minutes)}` : _("Untimed"),
      bonuses && _("Bonus cards"),
      players > 1 && ngettext("{count} player", "{count} players", players),
    ]
      .filter(Boolean)
      .join(" · ");
  }

  /** @param {Record<string, unknown>} request @param {{place?: string}} options */
  async #play(request, options = {}, isRealPaper = false) {
    await this.#form.loaded();
    await startGame({ setup: { ...this.#form.setup, real_paper: isRealPaper }, ...request }, options);
  }

  /** @param {boolean} isEdit */
  #changed(isEdit) {
    if (isEdit) saveSetup(this.#form.setup);
    if (this.sheet && this.sheet !== this.#shown) fill(this.#lesson, examples(this.sheet));
    this.#shown = this.sheet;
    this.#preview.show(this.sheet, this.#form.boss);
    this.update();
  }

  async #lookUpOwn() {
    const [rooms, shares] = await Promise.all([recentRooms(), ownShares()]);
    this.#rooms = rooms.filter(({ table }) => table && (table.friends || table.phase !== "over"));
    this.#parts.shares.classList.toggle("panel", Boolean(shares));
    fill(this.#parts.shares, shares);
    this.update();
  }

  #showPlayers() {
    const names = draftNames();
    /** @param {string[]} changed */
    const replace = (changed) => {
      saveNames(changed);
      this.#showPlayers();
      this.update();
    };
    const rows = names.map((name, n) => {
      const label = _("Player {number}", { number: n + 1 });
      const oninput = () => {
        names[n] = input.value;
        saveNames(names);
      };
      const input = html("input", { value: name, placeholder: label, "aria-label": label, oninput });
      const remove = button(_("Remove"), () => replace(names.filter((_name, other) => other !== n)), { key: "add" });
      return html("div", { class: "picker" }, input, names.length > 1 && remove);
    });
    const add = button(_("Add a player"), () => replace([...names, ""]), { key: "add" });
    const help = html("p", { class: "faint" }, _("Players on one device take turns."));
    const legend = html("legend", {}, _("Players on this device"));
    fill(this.#parts.players, html("fieldset", { class: "stack" }, legend, rows, html("div", {}, add), help));
  }
}

/** @param {View} room */
function returnLink({ room, table }) {
  const code = room?.code ?? "";
  const label = table?.friends ? _("Back to room {code}", { code }) : _("Back to the game");
  return html("a", { class: "button return", href: roomUrl(code, "#/game") }, label);
}

/** @param {() => void} onPick */
function rivalPicker(onPick) {
  /** @type {{name: string, title: string, description: string}[]} */
  const bots = [...offers.bots, { name: "", title: _("Nobody"), description: _("Play for your own best score.") }];
  const chosen = bots.find(({ name }) => name === (soloRivals()[0] ?? "")) ?? bots[0];
  const choices = bots.map((bot) => {
    const pick = () => {
      remember("rival", bot.name);
      onPick();
    };
    return button(bot.title, pick, { "aria-pressed": String(bot === chosen) });
  });
  return html(
    "fieldset",
    { class: "rivals" },
    html("legend", {}, _("Your rival")),
    html("div", { class: "segments" }, choices),
    html("p", { class: "faint" }, chosen.description),
  );
}

/** People will mix up a room's code and a game's, so each field takes both. @param {string} typed */
async function enterCode(typed) {
  const roomCode = offers.reach === "serve" && roomCodeIn(typed);
  if (roomCode) return enterRoom(roomCode);
  /** @param {Error} refusal */
  const onRefusal = (refusal) => {
    throw refusal;
  };
  await startGame({ code: typed, ...seating(guestNames().length > 0) }, { onRefusal });
}

function askForCode() {
  const input = codeField(_("Code"), { required: true, autofocus: true });
  const help = html("p", {}, _("Every finished game has a code. It gives you the same sheet, cards and house rules."));
  const actions = { [_("Play it")]: () => enterCode(input.value) };
  return dialog(_("Play a friend’s game"), [help, input], actions, { className: "question" });
}

function smallPrint() {
  const { room_days: rooms, history_days: history } = offers.limits;
  const lines = [
    offers.reach === "serve" && [
      ngettext("An idle room is kept for {count} day.", "An idle room is kept for {count} days.", rooms),
      " ",
      ngettext("Your history is kept for {count} day.", "Your history is kept for {count} days.", history),
    ],
    currentLanguage() !== "en" && _("The translations were made by a language model, and may have mistakes."),
    _("An unofficial table for Tearable Quest, with its own art and layouts."),
  ];
  return lines.filter(Boolean).map((line) => html("p", { class: "small-print" }, line));
}
