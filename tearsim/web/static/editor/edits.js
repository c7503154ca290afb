// Changes to a draft. Each gives a new draft or new icons, and leaves the old as they were.
import { boxOf } from "../draw/lines.js";
import { outlineOf } from "./shapes.js";

export const LEAST_SIZE = 1;
export const MOST_SIZE = 1000;

export const tidy = (number) => Math.round(number * 100) / 100;
const clamp = (number, least, most) => Math.min(most, Math.max(least, number));

export const sideOf = (stock, category) => (stock.frontCategories.includes(category) ? "front" : "back");

/** Every kind's name, the sheet's own first. */
export const kindNames = ({ draft, stock }) => [
  ...new Set([...Object.keys(draft.paper.kinds ?? {}), ...Object.keys(stock.looks)]),
];

/** Icons moved as one, but no further than keeps their middles on the page, where they can be found again.
 * Where some are off it already, they go as far as they are asked to. */
export function moved(icons, step, bounds) {
  const box = boxOf(icons.map((icon) => icon.at));
  const allowed = step.map((length, n) => {
    const [least, most] = [bounds[n] - box[n], bounds[n + 2] - box[n + 2]];
    return least > 0 || most < 0 ? length : clamp(length, least, most);
  });
  return icons.map((icon) => ({ ...icon, at: icon.at.map((at, n) => (allowed[n] ? tidy(at + allowed[n]) : at)) }));
}

export const turnedTo = (icon, degrees) => ({ ...icon, rotate: tidy(degrees - 360 * Math.ceil(degrees / 360 - 0.5)) });
export const sizedTo = (icon, size) => ({ ...icon, size: tidy(clamp(size, LEAST_SIZE, MOST_SIZE)) });

/** The draft with these in place of its icons of the same ids. */
export function withChanged(draft, icons) {
  const changed = new Map(icons.map((icon) => [icon.id, icon]));
  return { ...draft, icons: draft.icons.map((icon) => changed.get(icon.id) ?? icon) };
}

export const without = (draft, ids) => ({ ...draft, icons: draft.icons.filter((icon) => !ids.has(icon.id)) });

/** Icons with ids that the draft doesn't use: for each, the first free one of sword-1, sword-2 and so on. */
export function renamed(draft, icons) {
  const taken = new Set(draft.icons.map((icon) => icon.id));
  return icons.map((icon) => {
    let n = 1;
    while (taken.has(`${icon.kind}-${n}`)) n++;
    taken.add(`${icon.kind}-${n}`);
    return { ...icon, id: `${icon.kind}-${n}` };
  });
}

/** A new icon that looks like the others of its kind; null for a kind with nothing to draw. */
export function sample({ draft, view, stock }, kind) {
  const look = view.kinds[kind];
  const others = draft.icons.filter((icon) => icon.kind === kind);
  const model = others.findLast((icon) => !icon.stencil) ?? others.at(-1);
  const spare = look.outline
    ? undefined
    : Object.keys(draft.stencils).find((key) => draft.stencils[key].kind === kind);
  if (!model && !spare && !look.outline) return null;
  const size = model?.size ?? look.size ?? stock.sizes[look.category];
  return { kind, side: sideOf(stock, look.category), size, rotate: 0, stencil: model ? model.stencil : spare };
}

/** The draft with a kind of its own, as the server reads it. Icons of that name take on its art, unless it `keepsArt`, and move to its face. */
export function withKind({ stock }, draft, { name, kind, look, keepsArt = false }) {
  const side = sideOf(stock, kind.category);
  const old = new Map(Object.entries(draft.paper.kinds ?? {})).get(name);
  return {
    ...draft,
    paper: { ...draft.paper, kinds: { ...draft.paper.kinds, [name]: { notes: old?.notes, ...kind } } },
    looks: { ...draft.looks, [name]: look },
    icons: draft.icons.map((icon) => (icon.kind === name ? { ...icon, side, stencil: keepsArt ? icon.stencil : undefined } : icon)),
  };
}

/** The draft with cards of its own, which also take the place of those from --deck. */
export const withDeck = (draft, deck) => ({ ...draft, given: undefined, paper: { ...draft.paper, deck } });

export function withoutKind(draft, name) {
  const others = (object) => Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));
  return { ...draft, paper: { ...draft.paper, kinds: others(draft.paper.kinds) }, looks: others(draft.looks) };
}

/**
 * The draft on other paper, given as its `size` or its `outline`, after all on the front has moved by `step`.
 * What is on the back stays behind the same spots of the front.
 */
export function withPaper(draft, shape, step = [0, 0]) {
  const { size, outline, corners, ...paper } = draft.paper;
  const [before, after] = [draft.paper, shape].map((given) => boxOf(outlineOf(given)));
  const steps = { front: step, back: [after[0] + after[2] - before[0] - before[2] - step[0], step[1]] };
  const shift = (side, numbers) => numbers.map((at, n) => (steps[side][n % 2] ? tidy(at + steps[side][n % 2]) : at));
  const scans = Object.entries(paper.scans ?? {}).map(([side, scan]) => [side, { ...scan, box: shift(side, scan.box) }]);
  return {
    ...draft,
    paper: { ...paper, ...shape, scans: paper.scans && Object.fromEntries(scans) },
    icons: draft.icons.map((icon) => ({ ...icon, at: shift(icon.side, icon.at) })),
  };
}

/** The draft on a rectangle of another size. */
export function withPage(draft, size) {
  const [left, top] = boxOf(outlineOf(draft.paper));
  return withPaper(draft, { size }, [-left, -top]);
}
