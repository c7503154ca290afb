"""Where the built-in sheets, deck and art are kept."""

from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"
# A wheel carries sheets/ inside the package; an editable install finds it in the checkout.
SHEETS = DATA / "sheets" if (DATA / "sheets").is_dir() else DATA.parent.parent / "sheets"

SHEET_NAMES = ("meadow", "den")
DECK_NAME = "built-in"
DECK_FILE = DATA / "deck.json"


def sheet_file(name: str) -> Path:
    return SHEETS / f"{name}.json"


def example_tears_file(name: str) -> Path:
    return SHEETS / f"{name}-tears.json"
