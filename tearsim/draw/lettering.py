"""Fonts, and fitting text to a width without a renderer."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Literal

import font_fredoka_one
from matplotlib.font_manager import FontEntry, FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.textpath import text_to_path

from tearsim.errors import InputError, InputWarning
from tearsim.language import ENGLISH, _, current_language, language_name, using_language

Style = Literal["plain", "bold", "title"]

LEADING = 1.35
_LONGEST = 600  # characters; more than any space in a picture can hold
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
#: An emoji with all that modifies it or is joined to it, a flag, or a keycap.
_PICTOGRAPH = "[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_EMOJI = re.compile(
    f"{_PICTOGRAPH}(?:[\ufe0f\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d{_PICTOGRAPH})*"
)
_EMOJI_MARKS = re.compile("[\ufe0e\ufe0f\u20e3]")
_WIDE = "\u3000-\u9fff\uff00-\uffef"
_NEVER_FIRST = re.escape("、。，．・：；？！）」』ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ*,.)")  # noqa: RUF001
#: A line may break at a space that parts no number from its noun, after a hyphen, or beside a Japanese or Chinese
#: character, but not within a word in katakana.
_BREAK = re.compile(
    rf"(?<![\d×])(?= (?![+−]\d))|(?<=[^\W\d]-)(?=\w)"
    rf"|(?<=[{_WIDE}])(?<![（「『])(?![{_NEVER_FIRST}])(?!(?<=[ァ-ー])[ァ-ー])"  # noqa: RUF001
    rf"|(?<![\d ])(?<![{_WIDE}])(?=[{_WIDE}])(?![{_NEVER_FIRST}])"
)
_SMALLER = 0.94
_MEASURED_AT = 100
_OWN = "DejaVu Sans"  # it comes with matplotlib, so most pictures are the same on every machine
_NAMED = 5
_missing: ContextVar[list[str]] = ContextVar("missing letters")


def font(style: Style, text: str) -> FontProperties:
    """The fonts to draw a text with. Letters that no font has get a note."""
    if missing := [letter for letter in dict.fromkeys(text) if _family_with(letter) is None]:
        with one_note_on_letters():
            _missing.get([]).extend(missing)
    return _font(style, _is_display(style, text), text)


@contextmanager
def one_note_on_letters() -> Iterator[None]:
    """Gathers the letters that no font has in all that is drawn inside, and warns once."""
    if _missing.get(None) is not None:
        yield
        return
    letters: list[str] = []
    outer = _missing.set(letters)
    try:
        yield
    finally:
        _missing.reset(outer)
    if letters := list(dict.fromkeys(letters)):
        named = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in letters[:_NAMED])
        named += f" and {len(letters) - _NAMED} more" * (len(letters) > _NAMED)
        message = f"no installed font has {named}, so boxes are drawn instead; install {_font_for(letters[0])}"
        warnings.warn(message, InputWarning, stacklevel=1)


@contextmanager
def lettered_in(language: str | None) -> Iterator[None]:
    """As `using_language`, for words that will be drawn. Refuses a language that would come out as boxes."""
    with using_language(language):
        name = "" if current_language() == ENGLISH else language_name()
    if missing := [letter for letter in name if _family_with(letter) is None]:
        raise InputError(
            _("No installed font can draw {language}. Install {font}.", language=name, font=_font_for(missing[0]))
        )
    with using_language(language):
        yield


def _font_for(letter: str) -> str:
    if unicodedata.east_asian_width(letter) in "WF":
        return "Noto Sans CJK JP (Debian, Ubuntu: fonts-noto-cjk)"
    return "Noto Sans (Debian, Ubuntu: fonts-noto-core)"


def _font(style: Style, display: bool, text: str) -> FontProperties:
    """Our own font, and then any installed ones that the text needs."""
    others = sorted(filter(None, map(_family_with, set(text))))
    return FontProperties(
        family=[_display_font()[0]] if display else list(dict.fromkeys([_OWN, *others])),
        style="normal",
        variant="normal",
        weight="normal" if display or style == "plain" else "bold",
        stretch="normal",
        size=_MEASURED_AT,
    )


def _is_display(style: Style, text: str) -> bool:
    """A title that the display font can't spell is all in bold, as a mix of the two looks like a mistake."""
    return style == "title" and _display_font()[1].issuperset(text)


@cache
def _display_font() -> tuple[str, frozenset[str]]:
    """The family for titles, and its letters."""
    path = font_fredoka_one.font_files["FredokaOne"]
    fontManager.addfont(path)
    face = get_font(path)
    return face.family_name, frozenset(map(chr, face.get_charmap()))


@lru_cache(maxsize=4096)
def _family_with(letter: str) -> str | None:
    if _is_ours(letter):
        return _OWN
    return next((entry.name for entry in _installed() if _has(entry.fname, letter)), None)


def _is_ours(letter: str) -> bool:
    return _has(findfont(FontProperties(family=[_OWN])), letter)


def _has(path: str, letter: str) -> bool:
    with suppress(OSError, RuntimeError):  # a font that is gone or damaged
        return bool(get_font(path).get_char_index(ord(letter)))
    return False


@cache
def _installed() -> list[FontEntry]:
    """One upright face of each family, the sans-serif ones first."""
    # Matplotlib lists the fonts once, on its first run, and never sees those that are installed later.
    for path in sorted(set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # damaged, or of bitmaps only
            fontManager.addfont(path)
    faces = sorted(fontManager.ttflist, key=lambda entry: (entry.style == "normal", entry.weight == 400, entry.fname))
    families = {entry.name: entry for entry in faces if "lastresort" not in entry.name.casefold().replace(" ", "")}
    # Of the regional forms of one CJK font, the Japanese has every kanji and kana as a Japanese reader expects it.
    return [families[name] for name in sorted(families, key=lambda name: ("Sans" not in name, "JP" not in name, name))]


def printable(text: str, most: int = _LONGEST) -> str:
    """One line, without the control characters that would make an SVG file invalid or reverse our own words.

    Emoji that our own font lacks are left out, as matplotlib can't draw from colour fonts. Emoji alone give their name.
    """
    text = _DIRECTIONS.sub("", text[:most])
    line = _EMOJI_MARKS.sub("", _EMOJI.sub(_drawable_emoji, text))
    if not line.strip() and _EMOJI.search(text):
        line = unicodedata.name(text.strip()[0], "?").lower()
    line = re.sub(r"[^\S\xa0]+", " ", line).strip()
    return "".join("\ufffd" if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in line)


def _drawable_emoji(emoji: re.Match[str]) -> str:
    plain = _EMOJI_MARKS.sub("", emoji[0])
    return plain if len(plain) == 1 and _is_ours(plain) else ""


@lru_cache(maxsize=4096)
def _advance(letter: str, style: Style, display: bool) -> float:
    between, without = (
        text_to_path.get_text_width_height_descent(f"|{inner}|", _font(style, display, letter), ismath=False)[0]
        for inner in (letter, "")
    )
    return float(between - without) / _MEASURED_AT


def width_of(text: str, size: float, style: Style = "plain") -> float:
    text = printable(text)
    display = _is_display(style, text)
    return size * sum(_advance(letter, style, display) for letter in text)


def shortened(text: str, width: float, size: float, style: Style = "plain") -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    text = printable(text)
    if width_of(text, size, style) <= width:
        return text
    return text[: _fitting(text, width - width_of("…", size, style), size, style)].rstrip() + "…"


def wrapped(text: str, width: float, size: float, style: Style = "plain", *, most: int | None = None) -> list[str]:
    """All of the text, or at most `most` lines. A word is split only if it is wider than a line."""
    lines: list[str] = []
    rest = printable(text, len(text))
    while len(lines) + 1 != most and (fits := _fitting(rest[:_LONGEST], width, size, style)) < len(rest):
        breaks = [found.start() for found in _BREAK.finditer(rest[: fits + 3]) if found.start() <= fits]
        end = max(breaks, default=0) or max(rest.rfind(" ", 0, fits + 1), 0) or max(fits, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, shortened(rest, width, size, style)] if rest or not lines else lines


def fitting_size(text: str, width: float, height: float, size: float, style: Style = "plain") -> float:
    """The largest size, up to `size`, at which the text fits a box with its words whole."""
    text = printable(text)
    widest = max(width_of(word, 1, style) for word in _BREAK.split(text))
    # Half the size is as far as one long word may shrink the rest.
    size = min(size, max(0.99 * width / (widest or 1), size / 2))
    while len(wrapped(text, width, size, style)) * size * LEADING > height:
        size *= _SMALLER
    return size


def _fitting(text: str, width: float, size: float, style: Style) -> int:
    display = _is_display(style, text)
    for count, letter in enumerate(text):
        width -= size * _advance(letter, style, display)
        if width < 0:
            return count
    return len(text)
