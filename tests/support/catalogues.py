"""The messages in the source, and the catalogues made from them.

`make languages` runs this file. It brings each catalogue up to date, and starts one for each new code that it is given.
"""

import io
import re
import sys
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from tearsim.language import FOLDER, PLACEHOLDER

PACKAGE = FOLDER.parent.parent
KEYWORDS = {"_": (1,), "N_": (1,), "gettextParts": (1,), "ngettext": (1, 2), "_noun": (1, 2), "pgettext": ((1, "c"), 2)}
_CALL = re.compile(rf"\b({'|'.join(KEYWORDS)})\(")
#: Header lines for which Babel makes up a person or a date.
_UNFILLED = re.compile('^"(Report-Msgid-Bugs-To|PO-Revision-Date|Last-Translator|Language-Team):.*\n', re.MULTILINE)
HEADER = """\
# tearsim in {name}. These translations are model-made, and no native speaker has checked them.
# To correct one, edit its msgstr and keep each {{placeholder}}. See docs/reference/languages.md."""

#: The made-up language: English in other letters and about 40% longer, with the lists and numbers of German.
MADE_UP = "de-XA"
_ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "áþçðéƒğħíĵķłɱñóƥɋřšťúṽŵẋýžÁÞÇÐÉƑĞĦÍĴĶŁṀÑÓƤɊŘŠŤÚṼŴẊÝŽ"
)


@cache
def source_messages():
    """A catalogue of every marked message, without translations."""
    found = Catalog()
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.js")]):
        if not _CALL.search(path.read_text("utf-8")):
            continue
        method = "python" if path.suffix == ".py" else "javascript"
        options = {"parse_template_string": True, "jsx": False}
        for _, message, comments, context in extract_from_file(method, path, KEYWORDS, ["Translators:"], options, True):
            place = (path.relative_to(PACKAGE).as_posix(), None)
            found.add(message, locations=[place], auto_comments=comments, context=context)
    return found


def read(path):
    with path.open("rb") as file:
        return read_po(file)


def write(catalogue, path):
    file = io.BytesIO()
    write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    path.write_bytes(_UNFILLED.sub("", file.getvalue().decode()).encode())


def update(code):
    path = FOLDER / f"{code}.po"
    if path.exists():
        catalogue = read(path)
    else:
        locale = Locale.parse(code.replace("-", "_"))
        header = HEADER.format(name=locale.english_name)
        catalogue = Catalog(locale, header_comment=header, project="tearsim", version="3", fuzzy=False)
    catalogue.update(source_messages(), no_fuzzy_matching=True, update_creation_date=False)
    write(catalogue, path)
    return len(list(faults(catalogue)))


def faults(catalogue):
    """Messages that it lacks, or that have other placeholders than the source."""
    for wanted in source_messages():
        if not wanted.id:
            continue
        message, english = catalogue.get(wanted.id, wanted.context), forms(wanted.id)
        texts = forms(message.string) if message and not message.fuzzy else ()
        if len(texts) != (catalogue.num_plurals if wanted.pluralizable else 1) or not all(texts):
            yield f"not translated: {english[0]}"
            continue
        names = set(PLACEHOLDER.findall(" ".join(english)))
        for n, text in enumerate(texts):
            # A singular may spell out its count.
            spelled = {"count"} & names if wanted.pluralizable and n == 0 and len(texts) > 1 else set()
            if set(PLACEHOLDER.findall(text)) | spelled != names or re.search("[{}]", PLACEHOLDER.sub("", text)):
                yield f"placeholders differ: {english[0]} -> {text}"


def forms(text):
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def made_up(text):
    """Its vowels are doubled, and only its placeholders have English letters."""
    parts = re.split(r"(\{\w+\})", text)
    parts[::2] = [re.sub("[aeiou]", r"\g<0>\g<0>", part).translate(_ACCENTED) for part in parts[::2]]
    return "".join(parts)


def write_made_up_language(folder: Path):
    """Gives the environment variables with which tearsim offers `MADE_UP`."""
    catalogue = Catalog("de", fuzzy=False)
    for message in source_messages():
        if message.id:
            texts = tuple(map(made_up, forms(message.id)))
            catalogue.add(message.id, texts if message.pluralizable else texts[0], context=message.context)
    write(catalogue, folder / f"{MADE_UP}.po")
    return {"TEARSIM_LANGUAGES": str(folder)}


def english_in(text, *, but=()):
    """The words in English letters that a text in the made-up language has. `but` are names that may stay."""
    allowed = {"tearsim", "tearable", "quest", "und", "mm", *re.findall("[a-z]+", " ".join(but).lower())}
    return [word for word in re.findall("[A-Za-z]{2,}", text) if word.lower() not in allowed]


if __name__ == "__main__":
    for code in sorted({path.stem for path in FOLDER.glob("*.po")} | set(sys.argv[1:])):
        print(f"{code}.po: {update(code)} messages to translate or mend")
