"""The static files, for the server and for hosts that can't fetch them, such as a notebook."""

import re
from pathlib import Path

STATIC = Path(__file__).resolve().parent / "static"
#: The drawing module, each file after those that it imports. Their top-level names are all different.
DRAWING = tuple(f"draw/{name}.js" for name in ("lines", "art", "pieces", "gestures", "board", "tearing"))
DRAWING_CSS = "draw/board.css"

_IMPORT = re.compile(r'^import \{[^}]*\} from "\.[^"]*";\n', re.MULTILINE)


def static_text(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def one_module(*names: str) -> str:
    """The drawing module and then these files, as one ES module without imports."""
    return "\n".join(_IMPORT.sub("", static_text(name)) for name in (*DRAWING, *names))
