// A round being torn: getting ready, the clock, the strokes, and waiting for the others.
import { _, N_ } from "../common/language.js";
import { button, primary } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";
import { handField } from "./choices.js";
import { Clock } from "./clock.js";
import { listed, setHeading } from "./controls.js";
import { askAgain, complain, insist, link, move } from "./link.js";
import { flush, outbox, post, unsent, unsentWords } from "./outbox.js";
import { onlookerNote, requests, noticeLine } from "./party.js";
import { attachedHint, pen, tearingHint } from "./pen.js";
import { roster, scoreSheet } from "./scores.js";

const NO_PAPER = { pieces: [], tears: 0, length: 0 };

export class Round {
  #desk;
  #clock = new Clock(() => (askAgain(), this.update())); // only the server can say that time is up
  #stop = new AbortController();
  /** Whose paper is on the board, the paper as the server last gave it, and the length of the strokes since. */
  #name = null;
  #paper = null;
  #unsentLength = 0;
  #isFetching = false;
  #hint = "";
  #pen;
  /** The tool while the paper may not be torn. */
  #idle = { drag: () => this.#desk.say(this.#whyNot(), "bad") };

  constructor(desk) {
    const { table } = link.view;
    this.#desk = desk;
    this.#pen = pen(desk, table.settings, { used: () => this.#used, onTear: (tear, length) => this.#send(tear, length) });
    desk.showCards(table.cards.at(-1));
    setHeading(html("span", {}, _("Round {round}", { round: table.round }), html("small", {}, " / 3")), this.#clock.node);
    outbox.addEventListener("answer", ({ detail }) => this.#answered(detail), { signal: this.#stop.signal });
  }

  close() {
    this.#stop.abort();
    this.#clock.close();
    this.#pen.cancel();
    this.#desk.board.tool = null;
    this.#desk.board.element.classList.remove("paused");
    this.#desk.board.setPending([]);
    this.#desk.showMeter(0, null);
  }

  get #used() {
    return (this.#paper?.length ?? 0) + this.#unsentLength;
  }

  update() {
    const { table, received } = link.view;
    const { board } = this.#desk;
    const mine = table.seats.filter((seat) => seat.mine);
    const seat = mine.find((other) => !other.done) ?? mine.at(-1);
    const timed = seat && !seat.done ? seat : table.seats.find((other) => other.tearing);
    this.#clock.set(timed ? timed.seconds : null, received, Boolean(timed?.tearing) && !table.paused, !link.online);
    const mayTear = seat?.tearing && !this.#clock.isUp && !table.paused;
    if (!mayTear && board.tool === this.#pen) this.#pen[seat?.name === this.#name && seat.tearing ? "finish" : "cancel"]();
    if (seat) this.#follow(seat);
    board.tool = mayTear && this.#paper ? this.#pen : this.#idle;
    board.element.classList.toggle("live", board.tool === this.#pen);
    board.element.classList.toggle("paused", table.paused);
    this.#desk.mode = mayTear ? "tearing" : "waiting";
    this.#desk.showMeter(this.#used, seat && !seat.done ? table.settings.meter : null);
    const [hint, tone] = this.#advice(table, mayTear);
    if (`${mayTear} ${hint}` !== this.#hint) this.#desk.say(hint, tone);
    this.#hint = `${mayTear} ${hint}`;
    const stamp = [table.round, seat?.name];
    fill(this.#desk.pad, this.#notes(table, seat, mine.length > 1), stamp);
    fill(this.#desk.action, this.#actions(table, seat), stamp);
  }

  /** The line under the sheet, and its tone. */
  #advice(table, mayTear) {
    const count = unsent(table, this.#name).length;
    if (!link.online) return [count ? unsentWords(count) : mayTear ? _("No connection. Your tears are kept until it is back.") : "", "bad"];
    if (!mayTear) return [""];
    if (!count && this.#desk.board.attached) return [attachedHint(this.#desk.board), "bad"];
    return [table.round === 1 && !this.#used ? tearingHint(table.settings) : ""];
  }

  #whyNot() {
    const { table } = link.view;
    const seat = table.seats.find(({ name }) => name === this.#name);
    if (!seat) return _("You have no seat in this game.");
    if (table.paused) return _("The game is paused.");
    if (seat.done) return _("Your round is over.");
    if (seat.tearing) return link.online ? _("Hands off the paper.") : _("Wait for the connection.");
    return seat.ready ? _("Not yet: the clock starts once everyone is ready.") : _("Not yet: press “{button}” first.", { button: readyLabel(table) });
  }

  /** Fetch the seat's paper if the board does not have it, as after a reload or a tear made in another tab. */
  async #follow(seat) {
    if (seat.name !== this.#name) {
      [this.#name, this.#paper, this.#unsentLength] = [seat.name, null, 0];
      this.#desk.board.setSide("front");
      this.#desk.board.fit();
      this.#desk.board.settle(NO_PAPER, []);
    }
    if (this.#isFetching || this.#paper?.tears >= seat.tears) return;
    this.#isFetching = true;
    const isWanted = () => !this.#stop.signal.aborted;
    const paper = await insist("paper", { query: { name: seat.name, round: link.view.table.round } }, isWanted).catch(complain);
    this.#isFetching = false;
    if (paper && isWanted()) this.#show(seat.name, paper);
  }

  #send(tear, length) {
    post(link.view.table, this.#name, tear);
    this.#unsentLength += length;
    this.#desk.board.setPending(this.#pending());
    this.#hint = "";
    queueMicrotask(() => this.#stop.signal.aborted || this.update()); // `update` may itself have ended this stroke
  }

  #pending() {
    return unsent(link.view.table, this.#name).map((tear) => this.#desk.board.frontLine(tear));
  }

  #answered({ letter, paper }) {
    const { id, round } = link.view.table;
    if (letter.game === id && letter.round === round) this.#show(letter.move.name, paper ?? this.#paper);
  }

  #show(name, paper) {
    if (paper && paper.tears === undefined) return; // the round has ended, and the scores are on their way
    if (name === this.#name && paper) {
      const isFirst = !this.#paper;
      if (!(paper.tears < this.#paper?.tears)) this.#paper = paper;
      const pending = this.#pending();
      if (!pending.length) this.#unsentLength = 0;
      if (this.#desk.board.settle(this.#paper, pending) && !isFirst) navigator.vibrate?.(15);
      if (isFirst) this.#desk.board.fitPaper();
    }
    this.update();
  }

  async #finish({ name }) {
    if (!this.#used && !(await confirmed(_("You haven’t torn anything. End your round?"), _("End it")))) return;
    const { lost } = link;
    await flush();
    // After a break in the connection there may be more time than the player thought.
    if (!this.#stop.signal.aborted && link.online && link.lost === lost) await move("done", { name });
  }

  #notes(table, seat, isShared) {
    const [title, text] = this.#words(table, seat, isShared);
    const mayChoose = seat && table.round === 1 && !seat.ready;
    const note = html(
      "section",
      { class: "panel stack note" },
      html("h2", {}, title),
      text,
      mayChoose && handField(seat.hand, (hand) => move("handicap", { name: seat.name, hand })),
      this.#hostButton(table, seat),
    );
    return [requests(), (table.round === 1 || !seat) && noticeLine(), note, table.seats.length > 1 && roster(table, status), table.scored > 0 && html("div", { class: "spare" }, scoreSheet(table))];
  }

  #words(table, seat, isShared) {
    const line = (...text) => html("p", {}, text);
    const others = (test) => listed(table.seats.filter(test).map(({ title }) => title));
    if (!link.online) return [_("No connection"), line(_("Wait here. Your tears are kept, and if the table itself is down, its clock has stopped too."))];
    if (!seat) return [_("Round in progress"), onlookerNote()];
    if (table.paused) return [_("Paused"), line(link.view.host ? _("The clocks stand still until you resume.") : _("The host has stopped the clocks."))];
    if (seat.done) return [this.#paper?.pieces.length === 0 ? _("No paper left") : _("Hands off!"), line(_("Waiting for {names}.", { names: others((other) => !other.done) }))];
    if (seat.tearing && this.#clock.isUp) return [seat.seconds <= 0 ? _("Time’s up!") : _("One moment…"), line(_("Hands off the paper."))];
    if (seat.tearing) return [isShared ? _("Tear, {name}!", { name: seat.name }) : _("Tear!"), line(_(ADVICE[table.round - 1]))];
    if (seat.ready) return [_("Ready"), line(_("Waiting for {names}.", { names: others((other) => !other.ready && !other.done && !other.bot) }))];
    const monster = table.cards.at(-1)[1].name;
    const news = table.round === 1 ? _("Tear out pieces that show exactly one quest’s icons, whole.") : _("The new card is “{card}”.", { card: monster });
    return [isShared ? _("{name}’s turn", { name: seat.name }) : _("Round {round}", { round: table.round }), line(news, " ", table.round === 3 ? _("Last round: use it all!") : _("Leave a big piece for later."))];
  }

  #actions(table, seat) {
    if (table.paused) return link.view.host && primary(_("Resume"), () => move("pause", { on: false }));
    if (seat?.tearing) return primary(_("I’m done"), () => this.#finish(seat), { key: "done", disabled: !link.online || this.#clock.isUp });
    if (!seat || seat.ready || seat.done) return null;
    return primary(readyLabel(table), () => move("ready", { name: seat.name }).then(() => this.#desk.board.element.focus({ focusVisible: false })));
  }

  /** It acts for everyone, so it stands away from the main button, and asks first. */
  #hostButton(table, seat) {
    if (!link.view.host || !link.online || table.paused || (seat && !seat.done && (seat.tearing || !seat.ready))) return null;
    const offline = table.seats.filter((other) => other.offline && other.tearing).map(({ name }) => name);
    const warning = offline.length > 0 && _("Offline: {names}. You can accept their late tears until the next round starts.", { names: listed(offline) });
    const isStarted = table.started || table.seats.every((other) => other.done || other.bot);
    if (!isStarted) return button(_("Start without waiting"), async () => (await confirmed(_("Start everyone’s clock?"), _("Start it"))) && move("start"));
    return button(_("End the round"), async () => (await confirmed(_("End the round for everyone?"), _("End it now"), warning)) && move("stop"));
  }
}

function readyLabel(table) {
  const startsAtOnce = table.started || table.seats.every((other) => other.mine || other.bot || other.done);
  return !startsAtOnce ? _("I’m ready") : table.settings.minutes ? _("Start the clock") : _("Start tearing");
}

const ADVICE = [
  N_("A piece must show one quest’s icons, whole, and nothing else. Check the back, and leave a big piece for round 2."),
  N_("The red card is still worth points. Trim a loose piece if it has an icon too many, and leave some paper for round 3."),
  N_("Nothing is kept after this round, so every piece may score."),
];

function status(seat) {
  if (seat.bot) return !link.view.table.started ? "ready" : seat.done ? "done" : "tearing";
  return seat.done ? "done" : seat.tearing ? "tearing" : seat.ready ? "ready" : "not ready";
}
