"""What a game's kinds, categories and cards are called, in the current language and the maker's own words.

Built-in names are translated as they are shown. A maker's noun is never changed, and its gender and case are unknown,
so a message takes it only with a count, as in `2 peces`, or by itself.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from tearsim.errors import InputError, quote
from tearsim.language import (
    ENGLISH,
    N_,
    _,
    current_language,
    find_language,
    language_names,
    meaning,
    ngettext,
    pgettext,
    spellings,
    using_language,
)
from tearsim.quest import grammar
from tearsim.quest.icons import CATEGORIES, Category, Icon, Kind

#: The name that stands for any kind of a category in a quest.
WILD_CATEGORIES: dict[str, Category] = {f"any-{category}": category for category in CATEGORIES}
Adjective = Literal["whole", "more whole", "torn", "different"]

_BUILT_IN_TITLES = {
    N_("Meadow"),
    N_("Den"),
    N_("Sheet"),
    N_("Kids"),
    N_("Tough Cyclops"),
    N_("Sly Cyclops"),
    N_("Playful Phantom"),
    N_("Lonely Phantom"),
    N_("Cursed Dragon"),
    N_("Greedy Dragon"),
    N_("Skeleton"),
    N_("Slime"),
    N_("Bird"),
    N_("Goblin"),
    N_("Armoury"),
    N_("Horde"),
    N_("Duel"),
    N_("Most Pieces"),
    N_("Most Treasure"),
    N_("Smallest Piece"),
}
#: For a noun that an English adjective can't stand before.
_DESCRIBED: dict[Adjective, str] = {
    # Translators: {things} is a count and a noun of any gender, such as "2 coins".
    "whole": N_("{things} in one piece"),
    "more whole": N_("{things} more in one piece"),
    "torn": N_("{things} (torn)"),
    "different": N_("{things} of different kinds"),
}


def _noun(one: str, many: str) -> tuple[str, str]:
    """Marks a noun for the catalogues."""
    return one, many


_CATEGORY_NOUNS = dict(
    [
        _noun("weapon", "weapons"),
        _noun("monster", "monsters"),
        _noun("boss", "bosses"),
        _noun("treasure", "treasures"),
        _noun("curse", "curses"),
    ]
)
_KIND_NOUNS = dict(
    [
        _noun("sword", "swords"),
        _noun("axe", "axes"),
        _noun("tome", "tomes"),
        _noun("bow", "bows"),
        _noun("skeleton", "skeletons"),
        _noun("slime", "slimes"),
        _noun("bird", "birds"),
        _noun("goblin", "goblins"),
        _noun("cyclops", "cyclops"),
        _noun("dragon", "dragons"),
        _noun("coin", "coins"),
        _noun("chest", "chests"),
        _noun("curse", "curses"),
    ]
)


@dataclass(frozen=True)
class Word:
    """A maker's own name for a category."""

    category: Category
    name: str
    plural: str = ""


@dataclass(frozen=True, eq=False)
class Names:
    """A sheet's names, from `Sheet.names`. A `slot` is a kind's name, or a wild such as `any-weapon`."""

    #: The language of the maker's nouns, if it is known.
    language: str = ""
    words: tuple[Word, ...] = ()
    kinds: Mapping[str, Kind] = field(default_factory=dict)

    def one(self, slot: str) -> str:
        """`sword`, `espada`; for a wild, its category."""
        own = self._own(slot)
        return own[0] if own else self._form(slot, 1)

    def many(self, slot: str) -> str:
        """`swords`; the singular, if no plural is known."""
        return self._form(slot, 2) or self.one(slot)

    def category(self, category: Category, *, many: bool = False) -> str:
        return self.many(f"any-{category}") if many else self.one(f"any-{category}")

    def card_type(self, card_type: str) -> str:
        return pgettext("type of card", "bonus") if card_type == "bonus" else self.one(f"any-{card_type}")

    def counted(self, count: int, slot: str, adjective: Adjective | None = None) -> str:
        """`2 swords`, `2 whole chests`, `2 peces`; `2 × pez` if no plural is known."""
        form = self._form(slot, count)
        if form and self._is_english(slot):
            noun = f"{adjective} {form}" if adjective else form
            return noun if count == 1 and grammar.has_article(noun) else f"{count} {noun}"
        things = _("{count} {noun}", count=count, noun=form) if form else f"{count} × {self.one(slot)}"
        return _(_DESCRIBED[adjective], things=things) if adjective else things

    def some(self, count: int, slot: str, adjective: Adjective | None = None) -> str:
        """As `counted`, but English says `a sword`."""
        if count == 1 and self._is_english(slot):
            return grammar.with_article(f"{adjective} {self.one(slot)}" if adjective else self.one(slot))
        return self.counted(count, slot, adjective)

    def any_of(self, count: int, category: Category) -> str:
        """`any weapon`, `any 2 weapons`."""
        if count == 1:
            return _("any {noun}", noun=self.category(category))
        return _("any {things}", things=self.counted(count, f"any-{category}"))

    def counts(self, counts: Mapping[str, int]) -> str:
        """`2 swords and 1 axe`."""
        return grammar.listed(self.counted(count, slot) for slot, count in counts.items())

    def icons(self, icons: Iterable[Icon]) -> str:
        """`2 swords and an axe`. Players see no ids, so icons go by their kinds."""
        return grammar.listed(self.some(count, name) for name, count in Counter(i.kind.name for i in icons).items())

    def _own(self, slot: str) -> tuple[str, str] | None:
        """The maker's singular and plural. None for a built-in noun."""
        kind = self.kinds.get(slot)
        if slot in WILD_CATEGORIES or (slot in _KIND_NOUNS and not (kind and (kind.picture or kind.plural))):
            category = WILD_CATEGORIES.get(slot, slot)  # the built-in curse is named for its category
            return next(((word.name, word.plural) for word in self.words if word.category == category), None)
        return (self._spelled(kind.spelling or slot), self._spelled(kind.plural)) if kind else (self._spelled(slot), "")

    def _spelled(self, noun: str) -> str:
        """Kinds are named by files and stored in lower case, but `_` means a space, and German nouns take capitals."""
        noun = noun.replace("_", " ").strip() or noun
        if not self.language or not noun.islower():
            return noun
        with using_language(self.language):
            has_capitals = ngettext("sword", "swords", 1).istitle()
        return " ".join(map(capitalised, noun.split(" "))) if has_capitals else noun

    def _form(self, slot: str, count: int) -> str:
        """The noun as it stands after this count. Empty if that takes a plural which is not known."""
        if (own := self._own(slot)) is None:
            one = WILD_CATEGORIES.get(slot, slot)
            return ngettext(one, _KIND_NOUNS.get(one) or _CATEGORY_NOUNS[one], count)
        one, many = own
        if count == 1:
            return "" if one[-1:].isdigit() else one
        return many or (grammar.plural(one) if self._is_english(slot) else "")

    def _is_english(self, slot: str) -> bool:
        """Whether both the noun and its reader are. With no language given, accents tell that a noun is not."""
        if current_language() != ENGLISH:
            return False
        if (own := self._own(slot)) is None:
            return True
        is_numbered = own[0][-1:].isdigit()  # "monster 1" takes no plural and no article
        return not is_numbered and (self.language == ENGLISH if self.language else own[0].replace("’", "").isascii())


#: For a quest that is shown without a sheet.
USUAL_NAMES = Names()


def title(name: str) -> str:
    """The name of a card or a sheet as it is shown. A built-in one is translated, also before a seed: `Meadow 7`."""
    stem = name.rstrip("0123456789").rstrip()
    return _(stem) + name[len(stem) :] if stem in _BUILT_IN_TITLES else name


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_language(given: object) -> str:
    """The code of the language on offer that serves `es`, `ES` or `es-MX`."""
    if isinstance(given, str) and (code := find_language(given)):
        return code
    offered = ", ".join(f"{code} ({name})" for code, name in language_names().items())
    raise InputError(f"unknown language {quote(given)}; choose from {offered}")


def category_spellings() -> dict[str, Category]:
    """What people call the categories in the current language."""
    typed: dict[Category, str] = {
        # Translators: a "typed" message lists what a folder or a card table may say, with | between the choices.
        "weapon": pgettext("typed", "weapon|weapons"),
        "monster": pgettext("typed", "monster|monsters"),
        "boss": pgettext("typed", "boss|bosses"),
        "treasure": pgettext("typed", "treasure|treasures"),
        "curse": pgettext("typed", "curse|curses"),
    }
    return spellings(typed)


def file_spellings() -> dict[str, str]:
    """What people call a folder's deck and backgrounds in the current language."""
    typed = {
        "cards": pgettext("typed", "cards"),
        "front": pgettext("typed", "front"),
        "back": pgettext("typed", "back"),
    }
    return spellings(typed)


def category_named(name: str) -> Category | None:
    """The category that a folder's name means, in any language on offer."""
    return meaning(name, category_spellings)
