"""The static files, for the server and for hosts that can't fetch them, such as a notebook."""

import posixpath
import re
from pathlib import Path

STATIC = Path(__file__).resolve().parent / "static"

_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[^"]*)";\n', re.MULTILINE)


def static_text(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def one_module(entry: str) -> str:
    """A script after all that it imports, as one ES module without imports. Their top-level names must differ."""
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in joined:
            text = static_text(name)
            for imported in _IMPORT.findall(text):
                add(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)))
            joined[name] = _IMPORT.sub("", text)

    add(entry)
    return "\n".join(joined.values())
