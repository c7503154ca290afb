// The Generate tab: a whole new layout for the draft's kinds, as one step that can be undone.
import { ask, html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { busy, button } from "../common/button.js";
import { attempt, choice, field, numberBox, pageChoices, signButton, tick, tickBox } from "./controls.js";
import { keepBoxes } from "./forms.js";
import { stockTable } from "./stock.js";

const SEEDS = 10_000;

export const anySeed = () => Math.floor(Math.random() * SEEDS);
export const presetChoices = (stock) => Object.keys(stock.presets).map((name) => [name, titled(name)]);

export function generateTab(desk) {
  const { stock } = desk;
  const preset = choice(presetChoices(stock));
  const seed = numberBox(1, { min: 0, step: 1, required: true });
  const page = choice([["", "As it is now"], ...pageChoices(stock.pages)]);
  const gap = numberBox(null, { min: 0 });
  const scale = numberBox(100, { min: 1, required: true });
  const ownOnly = tickBox();
  const ownOnlyRow = tick("Only my own icons", ownOnly);
  const table = stockTable(desk);
  const problem = html("div", { class: "stack", role: "alert" });
  const go = html("button", { class: "primary" }, "Generate");
  function listKinds() {
    ownOnlyRow.hidden = !Object.keys(desk.draft.paper.kinds ?? {}).length;
    if (ownOnlyRow.hidden) ownOnly.checked = false;
    table.list(ownOnly.checked);
  }

  function adopt(options) {
    if (options.gap) gap.value = options.gap;
    if (options.scale) scale.value = Math.round(options.scale * 1000) / 10;
    if (options.size)
      page.append(html("option", { value: options.size, selected: true }, `${options.size.join(" × ")} mm`));
    table.fill(options);
    generate();
  }

  async function layOut() {
    const size = page.value.includes(",") ? page.value.split(",").map(Number) : page.value || null;
    const body = {
      draft: { ...desk.sent, icons: [], stencils: {} },
      preset: preset.value,
      seed: seed.valueAsNumber,
      size,
      ...table.typed(),
      scale: scale.valueAsNumber / 100,
      gap: gap.value ? gap.valueAsNumber : null,
      built_in: !ownOnly.checked,
    };
    const { draft, problem: words, remedies } = await ask("api/generate", { body });
    if (draft) desk.change(laidOut(desk, draft));
    explain(words, remedies);
  }

  function explain(words, remedies = []) {
    const ways = remedies.map((remedy) =>
      button(titled(remedy.words), () => adopt(remedy.options), { class: "finding remedy" }),
    );
    problem.replaceChildren(
      ...(words ? [html("p", { class: "problem" }, words, ways.length ? " This would fit:" : ""), ...ways] : []),
    );
    if (words) problem.scrollIntoView({ block: "nearest" });
  }

  const generate = () => form.reportValidity() && busy(go, () => attempt(layOut, explain));
  const another = () => {
    if (go.ariaBusy) return;
    seed.value = anySeed();
    generate();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    generate();
  };
  const details = html("details", {}, html("summary", {}, "Counts and sizes"), table.node);
  const form = html(
    "form",
    { class: "stack", onsubmit },
    html("div", { class: "pair" }, field("Preset", preset), field("Seed", seed)),
    field("Page", page),
    html("div", { class: "pair" }, field("Least gap, mm", gap), field("Icon size, %", scale)),
    ownOnlyRow,
    details,
    html("div", { class: "go" }, go, signButton("dice", "Generate with another seed", another)),
    problem,
    html("p", { class: "faint" }, "This replaces every icon. Undo brings them back."),
  );
  form.addEventListener("invalid", ({ target }) => details.contains(target) && (details.open = true), true);
  const showGap = () => (gap.placeholder = stock.presets[preset.value].gap);
  preset.addEventListener("change", showGap);
  showGap();
  desk.onKinds(listKinds);
  ownOnly.addEventListener("change", listKinds);
  keepBoxes(desk, "generate", form);
  return form;
}

/** The new layout, with all else that the old draft has, and its name unless that came from generating too. */
export function laidOut({ draft: old, stock }, fresh) {
  const generated = new RegExp(`^((${Object.keys(stock.presets).join("|")})( \\d+)?)?$`, "i").test(old.paper.name ?? "");
  // Kinds without art stay defined, unless the layout has used a built-in one of the same name.
  const kept = (object) =>
    Object.entries(object ?? {}).filter(
      ([kind]) => Object.hasOwn(old.paper.kinds ?? {}, kind) && !fresh.icons.some((icon) => icon.kind === kind),
    );
  const kinds = { ...fresh.paper.kinds, ...Object.fromEntries(kept(old.paper.kinds)) };
  const { size, outline, corners, ...rest } = old.paper;
  const name = generated ? fresh.paper.name : old.paper.name;
  const deck = old.given ? old.paper.deck : (old.paper.deck ?? fresh.paper.deck);
  const paper = { ...fresh.paper, ...rest, name, notes: old.paper.notes, kinds, deck, scenery: old.paper.scenery ?? fresh.paper.scenery };
  return { ...old, ...fresh, paper, looks: { ...fresh.looks, ...Object.fromEntries(kept(old.looks)) } };
}
