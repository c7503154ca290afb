"""Translation of what players read.

Each language is one gettext file, `data/languages/CODE.po`, which serves Python and the pages. English has none, and
needs no Babel. The current language is a context variable, so a server can answer each request in its own.
"""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
FOLDER = Path(__file__).resolve().parent / "data" / "languages"
#: Names a folder of further catalogues, which go before the built-in ones.
EXTRA_FOLDER_VARIABLE = "TEARSIM_LANGUAGES"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_CONTEXT_END = "\x04"  # gettext's own separator

T = TypeVar("T")

_current = ContextVar("language", default=ENGLISH)


@dataclass(frozen=True)
class _Catalogue:
    #: The translations of each message, one for each plural form.
    messages: Mapping[str, tuple[str, ...]]
    plural_form: Callable[[int], int]


_UNTRANSLATED = _Catalogue({}, lambda count: int(count != 1))


def _(message: str, /, **values: object) -> str:
    """The message in the current language, with its `{placeholders}` filled in."""
    return _filled(_catalogue().messages.get(message, (message,))[0], values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For an English text that has several meanings. `context` tells the translator which."""
    return _filled(_catalogue().messages.get(context + _CONTEXT_END + message, (message,))[0], values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that goes with `count`, which also fills `{count}`."""
    catalogue = _catalogue()
    forms = catalogue.messages.get(one)
    text = forms[catalogue.plural_form(abs(count)) % len(forms)] if forms else one if abs(count) == 1 else many
    return _filled(text, {"count": count} | values)


def N_(message: str) -> str:  # noqa: N802  gettext's usual name
    """Marks a constant for the catalogues. It is translated by `_` when it is shown."""
    return message


def _filled(text: str, values: Mapping[str, object]) -> str:
    """Braces in a value stay as they are. A float is written as the language writes it."""

    def value(match: re.Match[str]) -> str:
        given = values.get(match[1], match[0])
        return format_number(given) if isinstance(given, float) else str(given)

    return PLACEHOLDER.sub(value, text) if values else text


def format_number(number: float) -> str:
    """`1,234.5` or `1.234,5`, with up to three decimals."""
    if current_language() == ENGLISH:
        return f"{number:,.3f}".rstrip("0").rstrip(".")
    from babel.numbers import format_decimal

    return format_decimal(number, locale=_locale(current_language()))


def format_list(items: Iterable[str]) -> str:
    """`a, b and c`."""
    texts = list(items)
    if current_language() == ENGLISH:
        return " and ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))
    from babel import lists

    # Babel would read braces in the items as its own placeholders.
    pattern = lists.format_list([f"<{n}>" for n in range(len(texts))], locale=_locale(current_language()))
    return re.sub(r"<(\d+)>", lambda match: texts[int(match[1])], pattern)


def current_language() -> str:
    return _current.get()


@contextmanager
def using_language(code: str | None) -> Iterator[None]:
    """Make words in this language, or in English if it is not on offer. An empty code changes nothing."""
    token = _current.set((find_language(code) or ENGLISH) if code else current_language())
    try:
        yield
    finally:
        _current.reset(token)


def language_codes() -> list[str]:
    """The languages on offer, English first."""
    return [ENGLISH, *_files()]


def language_name() -> str:
    return pgettext("the name of this language, in itself", "English")


def language_names() -> dict[str, str]:
    """Each language on offer in its own words, by code. It reads every catalogue."""
    names = {}
    for code in language_codes():
        with using_language(code):
            names[code] = language_name()
    return names


def find_language(given: str) -> str | None:
    """The language on offer that serves a code such as `ES`, `es-MX` or `es_MX.UTF-8`."""
    wanted = given.strip().partition(".")[0].replace("_", "-").lower()
    base, codes = wanted.partition("-")[0], {code.lower(): code for code in language_codes()}
    regional = (code for lower, code in codes.items() if lower.startswith(f"{base}-"))
    return codes.get(wanted) or codes.get(base) or next(regional, None)


def preferred_language(accept_language: str) -> str:
    """The best language on offer for an Accept-Language header."""
    entries = re.findall(r"([A-Za-z][\w-]*)\s*(?:;\s*q=([01](?:\.\d*)?))?", accept_language[:1000])
    ranked = sorted(((float(weight or 1), code) for code, weight in entries), key=lambda entry: -entry[0])
    return next(filter(None, (find_language(code) for weight, code in ranked if weight)), ENGLISH)


def plain_spelling(text: str) -> str:
    """For matching what people type: without capitals, accents or full-width forms, and with spaces for `_` and `-`."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())).replace("’", "'")
    return " ".join(re.sub("[_-]", " ", letters).split())


def spellings(typed: Mapping[T, str]) -> dict[str, T]:
    """Turns round a mapping whose values list what people may type, with `|` between the choices."""
    return {plain_spelling(name): key for key, names in typed.items() for name in names.split("|") if name}


def meaning(typed: str, known: Callable[[], Mapping[str, T]]) -> T | None:
    """What a word means in the first language whose `spellings` have it. English reads no catalogue."""
    for code in language_codes():
        with using_language(code):
            if (found := known().get(plain_spelling(typed))) is not None:
                return found
    return None


def page_catalogue() -> dict[str, Any]:
    """The current language, as `loadLanguage` in static/common/language.js takes it."""
    catalogue = _catalogue()
    return {
        "language": current_language(),
        "offered": language_names(),
        # A table, as pages may not evaluate code. From 100 up, plural rules depend only on the last two digits.
        "plurals": [catalogue.plural_form(count) for count in range(200)],
        "messages": catalogue.messages,
    }


def _catalogue() -> _Catalogue:
    code = _current.get()
    return _UNTRANSLATED if code == ENGLISH else _read(_files()[code])


def _files() -> dict[str, Path]:
    return _files_with(os.environ.get(EXTRA_FOLDER_VARIABLE, ""))


@cache
def _files_with(extra: str) -> dict[str, Path]:
    folders = [FOLDER, Path(extra)] if extra else [FOLDER]
    found = {path.stem.replace("_", "-"): path for folder in folders for path in sorted(folder.glob("*.po"))}
    return {code: path for code, path in found.items() if code != ENGLISH}


@cache
def _read(path: Path) -> _Catalogue:
    from gettext import c2py

    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        catalogue = read_po(file, ignore_obsolete=True)
    messages = {}
    for message in catalogue:
        key = message.id if isinstance(message.id, str) else message.id[0]
        forms = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
        if key and forms and all(forms) and not message.fuzzy:
            messages[message.context + _CONTEXT_END + key if message.context else key] = forms
    return _Catalogue(messages, c2py(catalogue.plural_expr))


@cache
def _locale(code: str) -> "Locale":
    from babel import Locale, localedata

    return Locale.parse(next(filter(localedata.exists, (code.replace("-", "_"), code.partition("-")[0], "root"))))
