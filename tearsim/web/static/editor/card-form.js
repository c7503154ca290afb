// The dialog that edits one card, beside the card as it will look. Its conditions are those that the server lists.

import { button } from "../common/button.js";
import { cardNode, token } from "../common/cards.js";
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { post } from "./api.js";
import { sampler, wordingOf } from "./cards.js";
import { attempt, choice, field, numberBox, sign, signButton, tick, tickBox } from "./controls.js";
import { kindNames, sideOf, withDeck } from "./edits.js";
import { keptDialog, typedIn } from "./forms.js";
import { questRenamed, renamesSince } from "./renaming.js";

/** @import { Desk, Json } from "./types.js" */
/**
 * @typedef {object} Form What the parts of one card's form share.
 * @property {Desk} desk
 * @property {Json} sheet What pictures of kinds are drawn from.
 * @property {(input: HTMLElement, store: (input: HTMLInputElement) => unknown) => HTMLElement} bind
 */

const TYPES = ["boss", "monster", "bonus"];
/** @type {Record<string, string>} */
const UNITS = { area: ", mm²", length: ", mm" };
const MOST_REPEATS = 4;
const MATCHES = { "": "of any kind", same: "all of one kind", different: "all different" };

const newQuest = () => ({ front: {}, points: 3 });

/** @type {(name: string) => string} */
const spoken = (name) => name.replace(/^any-/, "any ");

/** The kinds of one face to offer: the sheet's own and those on it, or else the built-in ones, and then the wilds.
 * @type {(desk: Desk, side: string) => string[]} */
function offered(desk, side) {
  const { draft, view, stock } = desk;
  const all = kindNames(desk).filter((name) => sideOf(stock, view.kinds[name].category) === side);
  const used = all.filter((name) => Object.hasOwn(draft.looks, name) || draft.icons.some(({ kind }) => kind === name));
  /** @type {string[]} */
  const wilds = side === "back" ? stock.backWilds : stock.frontCategories.map((/** @type {string} */ c) => `any-${c}`);
  return [...(used.length && draft.icons.length ? used : all), ...wilds];
}

/**
 * Counts of kinds under `quest[key]`: a click on an offered one adds it, and a click on a chosen one takes it off.
 * @param {Form} form
 * @param {Json} quest
 * @param {{key: string, label: string, side: string}} about
 */
function iconPicker({ desk, sheet }, quest, { key, label, side }) {
  /** @type {Map<string, number>} */
  const counts = new Map(Object.entries(quest[key] ?? {}));
  const chosen = html("div", { class: "chosen" });
  /** @type {(name: string, step: number) => HTMLElement} */
  const tokenButton = (name, step) => {
    const count = counts.get(name) ?? 0;
    const change = () => {
      counts.set(name, (counts.get(name) ?? 0) + step);
      if (!counts.get(name)) counts.delete(name);
      quest[key] = Object.fromEntries(counts);
      show();
      node.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const content = [
      step < 0 && count > MOST_REPEATS && `${count}×`,
      token(sheet, side === "back" ? spoken(name) : name),
    ];
    return button(content, change, { "aria-label": `${step > 0 ? "Add" : "Remove"} ${spoken(name)}` });
  };
  function show() {
    const repeated = [...counts].flatMap(([name, count]) => Array(count > MOST_REPEATS ? 1 : count).fill(name));
    chosen.replaceChildren(...repeated.map((name) => tokenButton(name, -1)));
  }
  const offers = offered(desk, side).map((name) => tokenButton(name, 1));
  const parts = [html("span", {}, label), chosen, html("div", { class: "offers" }, offers)];
  const node = html("div", { class: "field picker", role: "group", "aria-label": label }, parts);
  show();
  return node;
}

/** @type {(form: Form, quest: Json, condition: Json) => HTMLElement} */
function conditionField(form, quest, { key, label, form: sort, default: usual }) {
  /** @param {unknown} value */
  const store = (value) => {
    quest[key] = value === usual ? undefined : value;
  };
  if (sort === "icons") return iconPicker(form, quest, { key, label, side: "back" });
  if (sort === "flag") {
    const box = form.bind(tickBox(quest[key] ?? usual), (input) => store(input.checked));
    return tick(label, box);
  }
  const limits = sort === "count" ? { min: 0, step: 1, placeholder: usual } : { min: 1, placeholder: "any" };
  const box = form.bind(numberBox(quest[key], limits), (input) => store(input.value ? input.valueAsNumber : usual));
  return field(label + (UNITS[sort] ?? ""), box);
}

/** For each wild that a quest has twice or more, whether they must match. @type {(form: Form, quest: Json) => HTMLElement} */
function wildFields(form, quest) {
  const fields = form.desk.stock.frontCategories.map((/** @type {string} */ category) => {
    const now = Object.keys(MATCHES).find((key) => quest[key]?.includes(category));
    /** @param {string} chosen */
    const store = (chosen) => {
      for (const key of ["same", "different"]) {
        const others = (quest[key] ?? []).filter((/** @type {string} */ other) => other !== category);
        quest[key] = key === chosen ? [...others, category] : others;
      }
    };
    const select = form.bind(choice(Object.entries(MATCHES), now), (input) => store(input.value));
    return Object.assign(field(`${titled(category)} wilds`, select), { title: category });
  });
  return html("div", { class: "pair wilds" }, fields);
}

/** @type {(form: Form, quest: Json, number: number, remove: (() => void) | null) => HTMLElement} */
function questFields(form, quest, number, remove) {
  /** @type {Json[]} */
  const conditions = form.desk.stock.conditions;
  const points = form.bind(numberBox(quest.points, { min: 0, step: 1, required: true }), (input) => {
    quest.points = input.valueAsNumber;
  });
  const wilds = wildFields(form, quest);
  const oninput = () => {
    for (const node of wilds.querySelectorAll("label")) {
      node.hidden = !(quest.front[`any-${node.title}`] > 1 || node.querySelector("select")?.value);
    }
  };
  oninput();
  const fields = conditions.map((one) => Object.assign(conditionField(form, quest, one), { title: one.about }));
  const rules = html(
    "details",
    { open: conditions.some(({ key }) => quest[key] !== undefined) },
    html("summary", {}, "Special rules"),
    html("div", { class: "conditions" }, fields),
  );
  const needs = iconPicker(form, quest, { key: "front", label: "Needs", side: "front" });
  const beside = [field("Points", points), remove && signButton("bin", `Remove quest ${number}`, remove)];
  const top = html("div", { class: "quest-top" }, needs, html("div", { class: "stack" }, beside));
  return html("fieldset", { class: "stack", oninput }, html("legend", {}, `Quest ${number}`), top, wilds, rules);
}

/** @type {(form: Form, goal: Json) => HTMLElement} */
function goalFields({ desk, bind }, goal) {
  const options = Object.entries(/** @type {Record<string, string[]>} */ (desk.stock.goals)).flatMap(
    ([measure, words]) => ["most", "least"].map((best, n) => [`${measure} ${best}`, words[n]]),
  );
  const select = bind(choice(options, `${goal.goal.measure} ${goal.goal.best}`), (input) => {
    [goal.goal.measure, goal.goal.best] = input.value.split(" ");
  });
  const points = bind(numberBox(goal.points, { min: 0, step: 1, required: true }), (input) => {
    goal.points = input.valueAsNumber;
  });
  const fields = html("div", { class: "quest-top" }, field("Goes to the player with", select), field("Points", points));
  return html("fieldset", {}, html("legend", {}, "Goal"), fields);
}

/**
 * What a card's form starts with: what was left in it, or else the card. `old` has the quests that it began from.
 * @type {(desk: Desk, name: string, current?: Json) => Json}
 */
function startOfForm(desk, name, current) {
  const left = typedIn(desk, name);
  if (left) {
    /** @type {(quest: Json) => Json} */
    const renamed = (quest) => renamesSince(left.renames, desk.draft).reduce(questRenamed, quest);
    return structuredClone({ ...left, quests: left.quests.map(renamed), old: left.old?.map(renamed) });
  }
  const {
    quests = [newQuest()],
    goal = { measure: "pieces", best: "most" },
    points = 3,
    ...card
  } = structuredClone(current ?? { name: "", type: "monster" });
  return { card, quests, asGoal: { goal, points }, hasGoal: Boolean(current?.goal), old: current?.quests };
}

/**
 * Edit the deck's card of this id, or without one add a card.
 * @param {Desk} desk
 * @param {string} [id]
 */
export function editCard(desk, id) {
  /** @type {Json[]} */
  const cards = desk.deck.cards;
  const current = cards.find((card) => card.id === id);
  const formName = id ? `card ${id}` : "card";
  const { card, quests, asGoal, hasGoal, old } = startOfForm(desk, formName, current);
  /** @type {Form} */
  const form = {
    desk,
    sheet: sampler(desk),
    bind(input, store) {
      input.addEventListener("input", () => store(/** @type {HTMLInputElement} */ (input)));
      return input;
    },
  };
  /** @type {(key: string, input: HTMLElement) => HTMLElement} */
  const bound = (key, input) => form.bind(input, ({ value }) => Object.assign(card, { [key]: value }));
  const [preview, problem] = [html("div", { class: "preview" }), html("p", { class: "problem" })];
  const body = html("div", { class: "stack" });
  const goalBox = /** @type {HTMLInputElement} */ (tickBox(hasGoal));
  const goalTick = tick("A goal that the players compete for, in place of quests", goalBox);
  const isGoal = () => card.type === "bonus" && goalBox.checked;
  /** @type {(typed: Json, signal?: AbortSignal) => Promise<Json>} */
  const checked = (typed, signal) =>
    post("card", { card: typed, taken: cards.map((other) => other.id), wording: wordingOf(desk) }, signal);

  let revision = 0;
  async function showCard() {
    const asked = ++revision;
    const filled = quests.filter((/** @type {Json} */ quest) => Object.keys(quest.front).length);
    const name = card.name.trim() || "New card";
    let refusal = "";
    const answer =
      isGoal() || filled.length
        ? await attempt(
            () => checked({ ...card, name, ...(isGoal() ? asGoal : { quests: filled }) }),
            (words) => {
              refusal = words;
            },
          )
        : { view: { ...card, name, quests: [] } };
    if (asked !== revision) return;
    problem.textContent = refusal;
    if (answer) preview.replaceChildren(cardNode(form.sheet, answer.view));
  }

  function showFields() {
    /** @type {(change: () => unknown) => () => void} */
    const doing = (change) => () => {
      change();
      showFields();
    };
    /** @type {(quest: Json, n: number) => HTMLElement} */
    const fieldsOf = (quest, n) =>
      questFields(form, quest, n + 1, quests.length > 1 ? doing(() => quests.splice(n, 1)) : null);
    const another = doing(() => quests.push(newQuest()));
    goalTick.hidden = card.type !== "bonus";
    if (isGoal()) body.replaceChildren(goalFields(form, asGoal));
    else body.replaceChildren(...quests.map(fieldsOf), button([sign("more"), "Another quest"], another));
    showCard();
  }

  const types = TYPES.map((type) => [type, titled(type)]);
  const type = bound("type", choice(types, card.type));
  for (const input of [type, goalBox]) input.addEventListener("change", showFields);
  const name = bound("name", html("input", { value: card.name, required: true, maxlength: 100 }));
  const text = bound("text", html("input", { value: card.text, maxlength: 500 }));
  const fields = [html("div", { class: "quest-top" }, field("Name", name), field("Type", type)), goalTick, body];
  const content = html(
    "div",
    { class: "card-form", oninput: showCard },
    html("div", { class: "stack beside" }, preview, problem),
    html("div", { class: "stack" }, fields, field("Text to print on it", text)),
  );
  showFields();

  /** Tuning may have repriced the deck since the dialog opened. @param {(cards: Json[]) => Json[]} change */
  const use = (change) => desk.change(withDeck(desk.draft, { ...desk.deck, cards: change(desk.deck.cards) }));
  /** @param {AbortSignal} signal */
  async function apply(signal) {
    const { card: made } = await checked({ ...card, ...(isGoal() ? asGoal : { quests }) }, signal);
    if (JSON.stringify(made) === JSON.stringify(current)) return;
    const hasOldQuests = JSON.stringify(made.quests) === JSON.stringify(old);
    /** @param {Json} other */
    const edited = (other) => (hasOldQuests ? { ...made, quests: other.quests } : made);
    use((all) => (current ? all.map((other) => (other.id === id ? edited(other) : other)) : [...all, made]));
  }
  /** @type {Record<string, (signal: AbortSignal) => unknown>} */
  const actions = current
    ? { "Delete the card": () => use((all) => all.filter((other) => other.id !== id)), Apply: apply }
    : { "Add the card": apply };
  const kept = {
    name: formName,
    what: id ? `the changes to ${current?.name ?? id}` : "a new card",
    read: () => ({ card, quests, asGoal, hasGoal: goalBox.checked, old, renames: desk.draft.renames }),
  };
  return keptDialog(desk, kept, current ? "Edit the card" : "A new card", content, actions, { wide: true });
}
