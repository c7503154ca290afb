// Taking a tuned game into a draft that may have been edited while it was tuned.

import { sideOf, withDeck, withPage, withPaper } from "./edits.js";
import { boxOfStrays } from "./placing.js";
import { renamesSince, withKindRenamed } from "./renaming.js";
import { hashOf } from "./storage.js";

/** @import { Desk, Draft, Json } from "./types.js" */

/** @type {(desk: Desk, draft: Draft) => Json} */
const deckOf = ({ stock }, draft) => draft.given ?? draft.paper.deck ?? stock.deck;

/** Keys are sorted, since the page and the server write them in different orders. @type {(value: unknown) => string} */
const asText = (value) =>
  JSON.stringify(value, (_, inner) => (inner?.constructor === Object ? Object.entries(inner).sort() : inner));

/** @type {(draft: Draft) => string} */
const shapeOf = ({ paper }) => asText(paper.outline ?? paper.size);

/** @type {(draft: Draft) => string} */
const layoutOf = ({ icons }) =>
  asText(
    icons
      .map(({ id, kind, side, at, size, rotate, notes }) => asText([id, kind, side, at, size, rotate, notes || ""]))
      .sort(),
  );

/** The same for two drafts that play alike, also after a reload. @type {(desk: Desk, draft: Draft) => string} */
export function playSignature(desk, draft) {
  const kinds = [...new Set(draft.icons.map(({ kind }) => kind))].sort().map((name) => {
    const { category, value, outline } = Object.hasOwn(draft.looks, name) ? draft.looks[name] : desk.stock.looks[name];
    return [category, value, outline];
  });
  const cards = deckOf(desk, draft).cards.map((/** @type {Json} */ card) => [
    card.type,
    card.quests,
    card.goal,
    card.points,
  ]);
  return hashOf(layoutOf(draft) + asText([shapeOf(draft), draft.paper.corners, kinds, cards]));
}

/** With the back still behind the front. @type {(draft: Draft, other: Draft) => Draft} */
function onPaperOf(draft, other) {
  const { size, outline, corners } = other.paper;
  if (shapeOf(draft) === shapeOf(other)) return draft;
  return outline ? withPaper(draft, { outline, corners }) : withPage(draft, size);
}

/**
 * A draft of the time when tuning began, with the names, the paper and the categories that `now` has.
 * @type {(desk: Desk, now: Draft, earlier: Draft, renames: Draft["renames"]) => Draft}
 */
function caughtUp({ stock, view }, now, earlier, renames) {
  const named = renamesSince(renames, now).reduce((each, rename) => withKindRenamed(stock.deck, each, rename), earlier);
  const draft = onPaperOf(named, now);
  const icons = draft.icons.map((icon) => {
    const category = view.kinds[icon.kind]?.category;
    return category ? { ...icon, side: sideOf(stock, category) } : icon;
  });
  return { ...draft, icons };
}

/** Whether taking the tuned icons would replace edits. @type {(desk: Desk, start: Draft) => boolean} */
export const hasMovedIcons = (desk, start) =>
  layoutOf(caughtUp(desk, desk.draft, start, start.renames)) !== layoutOf(desk.draft);

/**
 * The desk's draft with the tuned icons and points. Cards that were edited since the `start` stay as they are.
 * @type {(desk: Desk, start: Draft, tuned: Draft) => Draft}
 */
export function withTuning(desk, start, tuned) {
  // The paper may have been shrunk for a layout that now gives way.
  const needsItsPaper = hasMovedIcons(desk, start) && boxOfStrays({ ...desk, draft: onPaperOf(tuned, desk.draft) });
  const draft = needsItsPaper ? onPaperOf(desk.draft, tuned) : desk.draft;
  const [before, after] = [start, tuned].map((earlier) => caughtUp(desk, draft, earlier, start.renames));
  /** @type {(from: Draft, id: string) => Json | undefined} */
  const cardIn = (from, id) => deckOf(desk, from).cards.find((/** @type {Json} */ card) => card.id === id);
  /** @type {(card?: Json) => string} */
  const prices = (card) => asText([card?.type, card?.quests, card?.goal, card?.points]);
  const cards = desk.deck.cards.map((/** @type {Json} */ card) => {
    const priced = prices(card) === prices(cardIn(before, card.id)) && cardIn(after, card.id);
    return priced ? { ...card, quests: priced.quests, points: priced.points } : card;
  });
  // A new game may have other cards altogether, and its icons are of no use to the old ones.
  const deck = desk.deck.cards.some((/** @type {Json} */ { id, type }) => type !== "bonus" && cardIn(before, id))
    ? { ...desk.deck, cards }
    : deckOf(desk, after);
  // A kind may have got new art meanwhile.
  const kindLooks = Object.entries(draft.looks).filter(([key]) => !Object.hasOwn(after.stencils, key));
  const parts = {
    icons: after.icons,
    stencils: after.stencils,
    looks: { ...after.looks, ...Object.fromEntries(kindLooks) },
    paper: { ...draft.paper, kinds: { ...after.paper.kinds, ...draft.paper.kinds } },
  };
  return withDeck({ ...draft, ...parts }, deck);
}
