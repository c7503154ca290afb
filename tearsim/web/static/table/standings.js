// The big screen's list of players, with fields for the scores of a game on real paper.
import { _ } from "../common/language.js";
import { html } from "../common/page.js";
import { move } from "./link.js";
import { placeOf, statusWords } from "./scores.js";
import { fill } from "./typed.js";
import { view } from "./view.js";

/** @import { Seat, Table } from "./view.js" */

const MOST_ROWS = 13;
const MOST_POINTS = 9999;

export class Standings {
  /** @type {HTMLElement} */
  node = html("ol", { class: "standings", "aria-label": _("Standings") });
  /** @type {Map<string, HTMLInputElement>} The score fields, which keep what is being typed through any update. */
  #fields = new Map();
  #layout = "";
  /** @type {Promise<unknown>} */
  #sending = Promise.resolve();

  /** Resolves once the scores typed so far have been answered. */
  sent() {
    return this.#sending;
  }

  /** @param {Table} table */
  update(table) {
    const seats = table.phase === "lobby" ? [] : table.seats;
    const isTyping = table.real_paper && table.phase !== "tearing";
    const layout = JSON.stringify([table.id, table.round, isTyping, seats.map(({ name, mine }) => [name, mine])]);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#fields.clear();
      fill(
        this.node,
        seats.map((seat) => this.#row(seat, isTyping ? table.round : 0)),
      );
      const columns = Math.max(1, Math.ceil(seats.length / (seats.length > 2 * MOST_ROWS ? 17 : MOST_ROWS)));
      this.node.style.setProperty("--columns", String(columns));
      this.node.style.setProperty("--rows", String(Math.max(1, Math.ceil(seats.length / columns))));
    }
    // Rows stay where they are while scores are missing, so that Tab and Enter go down the list.
    const isRanked = seats.every((seat) => seat.rounds.every(({ score }) => score !== null));
    for (const [n, seat] of seats.entries()) this.#show(table, seat, this.node.children[n], isRanked);
  }

  /** @param {Seat} seat @param {number} rounds How many rounds get a field. */
  #row(seat, rounds) {
    const mayType = rounds > 0 && (view().host || seat.mine);
    const fields = mayType ? Array.from({ length: rounds }, (_slot, n) => this.#field(seat.name, n + 1)) : [];
    return html(
      "li",
      { class: seat.mine && !view().host ? "mine" : "" },
      html("i"),
      html("bdi", {}, seat.title),
      mayType ? html("span", { class: "score-fields" }, fields) : html("small"),
      html("b"),
    );
  }

  /** @param {Table} table @param {Seat} seat @param {Element} row @param {boolean} isRanked */
  #show(table, seat, row, isRanked) {
    const [place, , news, total] = row.children;
    const isTearing = table.phase === "tearing";
    const status = isTearing && !table.real_paper ? statusOf(seat) : "";
    const last = seat.rounds.at(-1)?.score ?? null;
    row.setAttribute("data-status", status);
    row.classList.toggle("winner", table.seats.length > 1 && table.winners.includes(seat.name));
    /** @type {HTMLElement} */ (row).style.order = isRanked ? String(placeOf(table, seat)) : "";
    place.textContent = table.scored && isRanked ? String(placeOf(table, seat)) : "";
    total.textContent = table.scored ? String(seat.total) : "";
    if (news.tagName === "SMALL") {
      news.textContent = isTearing || last === null ? (statusWords(status) ?? "") : `+${last}`;
    }
    for (const [n, { score }] of seat.rounds.entries()) {
      const field = this.#fields.get(`${n + 1} ${seat.name}`);
      const saved = String(score ?? "");
      if (!field || field.defaultValue === saved) continue;
      const isEdited = field === document.activeElement && field.value !== field.defaultValue;
      field.defaultValue = saved;
      if (!isEdited) field.value = saved;
    }
  }

  /** @param {string} name @param {number} round */
  #field(name, round) {
    const send = () => {
      if (field.value === "" || !field.reportValidity()) return;
      const points = field.valueAsNumber;
      this.#sending = this.#sending.then(async () => {
        field.setAttribute("aria-invalid", String(!(await move("score", { name, round, points }))));
      });
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.key !== "Enter") return;
      const column = [...this.#fields.values()].filter((other) => other.dataset.round === String(round));
      const next = column[column.indexOf(field) + 1];
      if (next) next.focus();
      else field.blur();
    };
    /** @type {HTMLInputElement} */
    const field = html("input", {
      type: "number",
      inputmode: "numeric",
      enterkeyhint: "next",
      min: 0,
      max: MOST_POINTS,
      "aria-label": _("{name}, round {round}", { name, round }),
      "data-round": round,
      "data-key": `score ${round} ${name}`,
      onblur: () => field.value !== field.defaultValue && send(),
      onfocus: () => field.select(),
      onkeydown,
    });
    this.#fields.set(`${round} ${name}`, field);
    return field;
  }
}

/** @param {Seat} seat */
function statusOf(seat) {
  if (seat.bot || seat.left) return "";
  if (seat.offline) return "offline";
  return seat.done ? "done" : seat.ready && !seat.tearing ? "ready" : "";
}
