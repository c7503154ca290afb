"""A maker's own words for a new game, from Python, flags or a folder's words.txt."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from tearsim.errors import InputError, blame, quote
from tearsim.quest.icons import Category, fold
from tearsim.quest.names import Word, as_language, category_named

#: For a category or a kind: its name, its name and plural, or {"name": ..., "plural": ...} as in a sheet's file.
Words = Mapping[str, str | Sequence[str] | Mapping[str, str]]


@dataclass(frozen=True)
class Wording:
    language: str = ""
    author: str = ""
    #: A name and a plural for each kind or category.
    words: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def checked(cls, language: str | None = None, author: str | None = None, words: Words | None = None) -> Self:
        if not isinstance(author, str | None):
            raise InputError(f"author must be text, not {quote(author)}")
        if not isinstance(words, Mapping | None):
            raise InputError(f'words must be like {{"weapon": "tool", "pez": ("pez", "peces")}}, not {quote(words)}')
        pairs = {fold(str(key)): _name_and_plural(key, given) for key, given in (words or {}).items()}
        return cls(as_language(language) if language else "", author or "", pairs)

    @classmethod
    def from_text(cls, text: str, source: str) -> Self:
        """From lines such as `author = Ana`, `language = es` and `pez = pez, peces`."""
        with blame(source):
            lines = read_words(line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#"))
            language, author = (", ".join(lines.pop(key, ())) for key in ("language", "author"))
            return cls.checked(language, author, lines)

    def over(self, other: "Wording") -> "Wording":
        """These choices, and the other's where there are none."""
        return Wording(self.language or other.language, self.author or other.author, {**other.words, **self.words})

    @property
    def category_words(self) -> tuple[Word, ...]:
        words: dict[Category, Word] = {
            category: Word(category, *pair) for key, pair in self.words.items() if (category := category_named(key))
        }
        return tuple(words.values())

    def for_kind(self, name: str) -> tuple[str, str]:
        """A kind's name and plural."""
        return self.words.get(name, (name, ""))


def read_words(lines: Iterable[str]) -> dict[str, list[str]]:
    """From texts such as `weapon=tool` and `pez=pez,peces`."""
    words = {}
    for line in lines:
        key, equals, names = line.replace("\uff1d", "=").partition("=")
        if not (equals and key.strip()):
            raise InputError(f"expected a line such as weapon=tool or pez=pez,peces; got {quote(line)}")
        words[fold(key)] = [name.strip() for name in names.split(",")]
    return words


def _name_and_plural(key: object, given: object) -> tuple[str, str]:
    if isinstance(given, Mapping) and given.keys() <= {"name", "plural"}:
        given = given.get("name", key), given.get("plural", "")
    match [given] if isinstance(given, str) else given:
        case [str(name)] if name.strip():
            return name.strip(), ""
        case [str(name), str(plural)] if name.strip():
            return name.strip(), plural.strip()
    raise InputError(f"the word for {quote(key)} must be a name, or a name and its plural; got {quote(given)}")
