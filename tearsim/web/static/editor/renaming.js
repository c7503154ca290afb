// Renaming a kind, in a draft and in what was made from the draft before that, such as a tuning or a half-written card.

import { renamed, withoutKind } from "./edits.js";

/** @import { Draft, Json } from "./types.js" */
/** @typedef {[from: string, to: string]} Rename */

/** @type {(quest: Json, rename: Rename) => Json} */
export function questRenamed(quest, [from, to]) {
  /** Counts of kinds are the only objects in a quest. @type {(value: any) => unknown} */
  const inCounts = (value) => {
    if (typeof value !== "object" || !Object.hasOwn(value ?? {}, from)) return value;
    const { [from]: count, ...others } = value;
    return { ...others, [to]: count + (Object.hasOwn(others, to) ? others[to] : 0) };
  };
  return Object.fromEntries(Object.entries(quest).map(([key, value]) => [key, inCounts(value)]));
}

/** The same deck, if it doesn't name the kind. @type {(deck: Json | undefined, rename: Rename) => Json | undefined} */
function deckRenamed(deck, rename) {
  const cards = deck?.cards.map((/** @type {Json} */ card) => ({
    ...card,
    quests: card.quests?.map((/** @type {Json} */ quest) => questRenamed(quest, rename)),
  }));
  return JSON.stringify(cards) === JSON.stringify(deck?.cards) ? deck : { ...deck, cards };
}

/**
 * The draft with the new name on the kind, its icons and the cards. If it is played with the built-in cards and those
 * ask for the old name, it gets a deck of its own.
 * @type {(builtInDeck: Json, draft: Draft, rename: Rename) => Draft}
 */
export function withKindRenamed(builtInDeck, draft, rename) {
  const [from, to] = rename;
  const ours = draft.icons.filter(({ kind }) => kind === from).map((icon) => ({ ...icon, kind: to }));
  const numbered = renamed(draft, ours);
  // An id that the designer chose stays.
  const byId = new Map(ours.map((icon, n) => [icon.id, icon.id.replace(/-\d+$/, "") === from ? numbered[n] : icon]));
  const { paper, looks } = withoutKind({ ...draft, paper: { kinds: {}, ...draft.paper } }, from);
  if (Object.hasOwn(draft.paper.kinds ?? {}, from)) {
    paper.kinds[to] = draft.paper.kinds[from];
    looks[to] = draft.looks[from];
  }
  const deck = deckRenamed(draft.paper.deck ?? builtInDeck, rename);
  return {
    ...draft,
    paper: { ...paper, deck: deck === builtInDeck ? undefined : deck },
    looks,
    given: deckRenamed(draft.given, rename),
    icons: draft.icons.map((icon) => byId.get(icon.id) ?? icon),
    renames: [...(draft.renames ?? []), rename],
  };
}

/** What leads from an earlier draft's `renames` to this draft's, also through Undo. @type {(earlier: Rename[] | undefined, draft: Draft) => Rename[]} */
export function renamesSince(earlier = [], { renames = [] }) {
  const differing = earlier.findIndex((rename, n) => String(rename) !== String(renames[n]));
  const shared = differing < 0 ? earlier.length : differing;
  const undone = earlier.slice(shared).map(([from, to]) => /** @type {Rename} */ ([to, from]));
  return [...undone.reverse(), ...renames.slice(shared)];
}
