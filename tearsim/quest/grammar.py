"""English plurals and articles, and lists in any language. What players read takes its nouns from `names.py`."""

import re
from collections.abc import Iterable

from tearsim.language import format_list, ngettext

_NAMED = 4  # a longer list helps nobody
_LAST_LATIN = "\u024f"
_UNCHANGED = ("fish", "sheep", "deer", "moose", "dice", "undead", "mice", "geese", "teeth", "feet", "people")
_ALREADY_PLURAL = re.compile(
    r"(children|(\b|wo|snow|fire|police|fisher)men|cacti|fungi|octopi|\b(emu|gnu|menu|tutu)s)$"
)
#: Any other name that ends in s is taken to be plural already, or to serve for both as "cyclops" does.
_SINGULAR_IN_S = re.compile(r"(ss|us|atlas|canvas|\bgas|iris|ibis|mantis|rhinoceros)$")
#: By the ending of the last word. "man" is left out, because of "shaman" and "human".
_IRREGULAR = {
    "knife": "knives",
    "wolf": "wolves",
    "thief": "thieves",
    "dwarf": "dwarves",
    "elf": "elves",
    "leaf": "leaves",
    "mouse": "mice",
    "tooth": "teeth",
    "child": "children",
    "woman": "women",
    "snowman": "snowmen",
    "hero": "heroes",
}
_THE = re.compile("the[ _-]")
_SAID_AS_A_CONSONANT = ("uni", "use", "ufo", "uk", "eu", "one-", "one ")


def plural(noun: str) -> str:
    """`swords`, `bosses`, `bags of gold`."""
    if of := re.search("[ _-]of[ _-]", noun):
        return plural(noun[: of.start()]) + noun[of.start() :]
    if noun[-1:] > _LAST_LATIN:  # an English ending would be wrong in another script
        return noun
    if noun.endswith(_UNCHANGED) or _ALREADY_PLURAL.search(noun) or noun[-1:].isdigit():
        return noun
    if noun.endswith("s") and not _SINGULAR_IN_S.search(noun):
        return noun
    for one, many in _IRREGULAR.items():
        if noun.endswith(one):
            return noun.removesuffix(one) + many
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def has_article(noun: str) -> bool:
    return bool(_THE.match(noun))


def counted(count: int, noun: str) -> str:
    """`1 sword`, `2 swords`. One of a kind called "the kraken" is just that."""
    if count == 1 and has_article(noun):
        return noun
    return f"{count} {noun if count == 1 else plural(noun)}"


def with_article(noun: str) -> str:
    """`a sword`, `an axe`, `the kraken`."""
    if has_article(noun):
        return noun
    return (
        f"an {noun}" if noun.startswith(tuple("aeiou")) and not noun.startswith(_SAID_AS_A_CONSONANT) else f"a {noun}"
    )


def listed(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    shown = list(names)
    if len(shown) > _NAMED + 1:
        # Translators: it ends a list, after "and".
        shown[_NAMED:] = [ngettext("{count} more", "{count} more", len(shown) - _NAMED)]
    return format_list(shown)
