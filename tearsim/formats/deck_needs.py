"""A quest's icons in the words of a card, such as `2 swords + any boss`: read, and written so as to read back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from tearsim.errors import InputError, nearest, quote, suggest, within_limit
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.language import (
    ENGLISH,
    current_language,
    language_codes,
    pgettext,
    plain_spelling,
    spellings,
    using_language,
)
from tearsim.paper.units import Side
from tearsim.quest.cards import WILDS, Quest
from tearsim.quest.conditions import BACK_WILDS, Counts
from tearsim.quest.grammar import counted, plural
from tearsim.quest.icons import Category, Kind, fold
from tearsim.quest.names import USUAL_NAMES, Word, category_spellings

#: A sheet's own kinds, or only their names, and its words. The built-in kinds are known too.
KnownKinds = Iterable[Kind | Word | str]

MAX_LENGTH = 30_000
_WILDS: dict[Side, Mapping[str, Category]] = {"front": WILDS, "back": BACK_WILDS}
_NUMBERS = {"a": 1, "an": 1} | {
    word: n for n, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1)
}
#: A name in square brackets is taken as it stands. A bracket within it is doubled.
_EXACT = r"\[((?:[^\]]|\]\])+)\]"
_JOINER = re.compile(rf"{_EXACT}|(?P<joiner>[+,;&\n、\uff0b\uff0c\uff1b\uff06]|\band\b|\bplus\b)")
_TERM = re.compile(
    rf"(?P<any>any[ _-])?(?:(?P<count>\d{{1,7}})(?: ?[x×*] | ?[×*]| ?(?!\d))|(?P<word>{'|'.join(_NUMBERS)}) )?"
    r"(?P<any_after>any[ _-])?(?:whole )?(?:(?P<different>different )|(?P<same>same |matching |identical ))?"
    r"(?P<noun>.+?)(?P<alike> of (?:one|a|the same) kind)?(?:(?: x| ?[×*]) ?(?P<times>\d{1,7}))?",
    re.DOTALL,
)
_LONGEST_TERM = 500
_MOST_JOINED = 3  # parts of a name such as "ball and chain"
_ENDINGS = (("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"), ("us", "i"), ("s", "es"), ("z", "zzes"))


class _UnknownNounError(Exception):
    """Another language may know it."""


class _Term(NamedTuple):
    slot: str
    number: int
    #: "same" or "different", if the words say so.
    binding: str = ""


def _loose(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name))


def _plurals(name: str) -> set[str]:
    """Every way in which someone might write several of it."""
    irregular = (name.removesuffix(one) + many for one, many in _ENDINGS if name.endswith(one))
    return {plural(name), f"{name}s", f"{name}es", *irregular}


def _bare(name: str) -> str:
    return plain_spelling(name).removeprefix("the ")


@cache
def _phrase(choices: str) -> str:
    """A pattern for any of these words. Only those in Latin letters need a space beside them."""
    words = sorted(spellings({0: choices}), key=len, reverse=True)
    return "|".join(rf"(?<![a-z]){re.escape(word)}(?![a-z])" for word in words)


def _in_english(part: str) -> str:
    """A term of the current language with its count and its qualifiers in English. Its noun stays."""
    text, before = f" {plain_spelling(part)} ", ""
    qualifiers = {
        "any ": pgettext("typed beside a noun", "any"),
        "whole ": pgettext("typed beside a noun", "whole|in one piece"),
        "different ": pgettext("typed beside a noun", "different|of different kinds"),
        "same ": pgettext("typed beside a noun", "same|of one kind"),
    }
    for english, choices in qualifiers.items():
        text, found = re.subn(rf"\(?(?:{_phrase(choices)})\)?", " ", text)
        before += english * bool(found)
    numbers = pgettext("typed for 1, 2, 3, 4 and 5", "a|one, two, three, four, five").split(",")
    for number, choices in enumerate(numbers, 1):
        text = re.sub(rf"^ +(?:{_phrase(choices)}) ", f"{number} ", text)
    counter = _phrase(pgettext("typed after a number, as in 2 times", "times"))
    text = re.sub(rf"^(\D*?)(?:[×*] ?(\d+)|(\d+) ?(?:{counter}))$", r"\2\3 \1", text.strip())
    count = re.match(r"(\d+)(?: ?x | ?[×*]| ?)|", text)
    assert count, "it may match nothing"
    return f"{count[1] or ''} {before}{text[count.end() :].strip()}".strip()


def _exact_names(text: str) -> Iterator[str]:
    """The names that a text gives in square brackets."""
    return (fold(name.replace("]]", "]")) for name in re.findall(_EXACT, text[:MAX_LENGTH]))


class Vocabulary:
    """The known kinds, by every spelling of their names."""

    def __init__(self, kinds: KnownKinds = ()) -> None:
        self._sides: dict[str, Side | None] = {}
        self._singular: dict[str, set[str]] = defaultdict(set)
        self._plural: dict[str, set[str]] = defaultdict(set)
        self._bare: dict[str, set[str]] = defaultdict(set)
        self._nouns: dict[str, dict[str, str]] = defaultdict(dict)
        known = list(kinds)
        given = [kind for kind in known if not isinstance(kind, Word)]
        #: The maker's names for the categories.
        self.words = spellings({w.category: f"{w.name}|{w.plural}" for w in known if isinstance(w, Word)})
        # A designer's monster "goblins" takes the place of the built-in goblin, unless that is given too.
        own = {(kind.name, kind.category) for kind in given if isinstance(kind, Kind)}
        usual = (kind for kind in built_in_kinds().values() if (plural(kind.name), kind.category) not in own)
        for kind in (*usual, *given):
            if isinstance(kind, Kind):
                self._add(kind.name, kind.side, kind.plural)
            elif fold(kind) not in self._sides:
                self._add(fold(kind), None)

    def _add(self, name: str, side: Side | None, several: str = "") -> None:
        self._sides[name] = side
        self._singular[_loose(name)].add(name)
        for form in {*_plurals(_loose(name)), _loose(fold(several))} - {""}:
            self._plural[form].add(name)
        for form in {_bare(name), *_plurals(_bare(name)), _bare(several)} - {""}:
            self._bare[form].add(name)

    def learn(self, text: str) -> None:
        """Add the names that a text gives in brackets, unless a known kind could be mistaken for one."""
        for name in _exact_names(text):
            forms = (_loose(name), *_plurals(_loose(name)))
            if not any(form in self._singular or form in self._plural for form in forms):
                self._add(name, None)

    def read(self, text: str, side: Side) -> dict[str, Any]:
        """The counts under the key `side`, with `same` and `different` if the words say so."""
        within_limit(len(text), MAX_LENGTH, "characters in a list of icons")
        counts: dict[str, int] = {}
        bindings: dict[str, str] = {}
        for term in self._terms(fold(text), side):
            if bindings.setdefault(term.slot, term.binding) != term.binding:
                raise InputError(f"{quote(text)} asks for {term.slot.replace('-', ' ')} in two ways; write it once")
            counts[term.slot] = counts.get(term.slot, 0) + term.number
        if not counts:
            example = "2 swords + any boss" if side == "front" else "2 coins + any curse"
            raise InputError(f"no icons are named; write them as on a card, such as {example!r}")
        found: dict[str, Any] = {side: counts}
        for slot, binding in bindings.items():
            if binding:
                found.setdefault(binding, []).append(WILDS[slot])
        return found

    def _terms(self, text: str, side: Side) -> Iterator[_Term]:
        joiners = [found.span() for found in _JOINER.finditer(text) if found["joiner"]]
        starts, stops = [0, *(stop for _, stop in joiners)], [*(start for start, _ in joiners), len(text)]
        first = 0
        while first < len(starts):
            last = first
            if part := text[starts[first] : stops[first]].strip():
                for longer in range(first + 1, min(first + _MOST_JOINED, len(starts))):
                    joined = text[starts[first] : stops[longer]].strip()
                    if self._names_a_kind(joined):
                        part, last = joined, longer
                yield from self._in_any_language(part, side)
            first = last + 1

    def _in_any_language(self, part: str, side: Side) -> list[_Term]:
        try:
            return [self._term(part, side)]
        except _UnknownNounError as error:
            (noun,) = error.args
        for code in language_codes() if len(part) < _LONGEST_TERM else ():
            with using_language(code):
                joiner = _phrase(pgettext("typed between two things", "and"))
                for parts in ([part], re.split(rf"(?<=\s)(?:{joiner})(?=\s)", plain_spelling(part))):
                    with suppress(_UnknownNounError):
                        return [self._term(_in_english(each) or part, side, self._translations()) for each in parts]
        known = [name for name, its_side in self._sides.items() if its_side in (side, None)]
        known.sort(key=built_in_kinds().__contains__)  # the designer's own first, as a long list is cut short
        known += _WILDS[side].values()
        hint = suggest(noun, known) + ("" if nearest(noun, known) else ".")
        raise InputError(
            f"unknown kind {quote(noun)}; {hint} A kind of your own must be on the sheet or among the pictures that go "
            "with the deck, or else be written in square brackets. For an irregular plural, give the kind's `plural`, "
            "or write it as in '2 × pez'"
        )

    def _translations(self) -> dict[str, str]:
        """The current language's nouns in English. A maker's kind goes before a built-in one of the same name."""
        if not (nouns := self._nouns[current_language()]):
            for name in built_in_kinds():
                one, many = _bare(USUAL_NAMES.one(name)), _bare(USUAL_NAMES.many(name))
                nouns[one] = nouns[many] = one if one in self._bare else name
            nouns |= {noun: category for noun, category in category_spellings().items() if noun not in self._bare}
        return nouns

    def _names_a_kind(self, part: str) -> bool:
        noun = _loose(found["noun"]) if (found := _TERM.fullmatch(" ".join(part.split()))) else ""
        return noun in self._singular or noun in self._plural

    def _term(self, part: str, side: Side, nouns: Mapping[str, str] | None = None) -> _Term:
        if part in self._sides:  # a name may begin like a count: "8 ball"
            return _Term(self._on_side(part, side), 1)
        found = _TERM.fullmatch(part if "[" in part else " ".join(part.split()).rstrip(".") or part)
        assert found, "any text is a noun"
        number = int(found["count"] or _NUMBERS.get(found["word"], 1)) * int(found["times"] or 1)
        if not number:
            raise InputError(f"{quote(part)} asks for no icon; leave it out")
        binding = "different" if found["different"] else "same" if found["same"] or found["alike"] else ""
        noun, wild = found["noun"].strip(), bool(found["any"] or found["any_after"] or binding)
        if nouns and wild:
            noun = category_spellings().get(noun, noun)
        slot = self._slot((nouns or {}).get(noun, noun), number, side, wild=wild)
        if binding and slot not in WILDS:
            raise InputError(f"{quote(part)}: only weapons, monsters and bosses can be the same or different")
        return _Term(slot, number, binding)

    def _slot(self, noun: str, number: int, side: Side, *, wild: bool) -> str:
        if re.fullmatch(_EXACT, noun):
            return next(_exact_names(noun))
        one = {noun} if noun in self._sides else self._singular.get(_loose(noun), set())
        many = self._plural.get(_loose(noun), set())
        names = sorted(one if one and number == 1 else one | many)
        for slot, category in _WILDS[side].items():
            is_named = noun in (category, plural(category)) or self.words.get(_bare(noun)) == category
            if is_named and (wild or not names):
                return slot
        names = names or self._nearly_named(noun)
        if len(names) > 1:
            choices = " or ".join(map(quote, names))
            raise InputError(f"{quote(noun)} could be {choices}; write the one you mean in brackets: [{names[0]}]")
        if not names:
            raise _UnknownNounError(noun)
        return self._on_side(names[0], side)

    def _nearly_named(self, noun: str) -> list[str]:
        """Kinds are named by their files, so `wolf` may mean "wolves", and `pinata` "piñata"."""
        bare = _bare(noun)
        return sorted({name for form in (bare, *_plurals(bare)) for name in self._bare.get(form, ())})

    def _on_side(self, name: str, side: Side) -> str:
        if (its_side := self._sides[name]) not in (side, None):
            column = "back" if its_side == "back" else "needs"
            raise InputError(f"{quote(name)} is an icon of the {its_side}; put it under `{column}`")
        return name

    def write(self, counts: Counts, side: Side, quest: Quest | None = None) -> str:
        """Words that `read` gives these counts for. A name goes in brackets if it would not read back without."""

        def term(name: str, number: int) -> str:
            if category := _WILDS[side].get(name):
                plain = f"any {category if number == 1 else counted(number, category)}"
                with using_language(ENGLISH):
                    return quest.slot_words(name, number) if quest else plain
            with suppress(InputError):
                if self.read(counted(number, name), side) == {side: {name: number}}:
                    return counted(number, name)
            return f"{number} [{name.replace(']', ']]')}]"

        return " + ".join(term(name, number) for name, number in counts)
