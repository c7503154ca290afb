"""What the editor's routes run in the site's workers. A request's body is read here too, as it may be large."""

from collections.abc import Mapping

from tearsim.errors import InputError, quote, suggest
from tearsim.files.models import M
from tearsim.table.views import View
from tearsim.web.app import captured_warnings, compact, parse_model
from tearsim.web.editor.jobs import ORDERS
from tearsim.web.editor.questions import QUESTIONS, AboutDraft
from tearsim.web.editor.uploads import READERS
from tearsim.web.jobs import Progress


def _request(models: Mapping[str, type[M]], name: str, body: bytes) -> M:
    if name not in models:
        raise InputError(f"the editor has no {quote(name)}; {suggest(name, models)}")
    return parse_model(models[name], body)


def answer(name: str, body: bytes) -> str:
    """As JSON."""
    return compact(_request(QUESTIONS, name, body).answer())


def read_file(name: str, body: bytes) -> str:
    """As JSON. The body is a line of JSON with the reader's options, and then the file."""
    options, _, data = body.partition(b"\n")
    with captured_warnings() as remarks:
        found = _request(READERS, name, options).read(data)
    return compact(found | {"remarks": remarks})


def run_order(name: str, body: bytes, progress: Progress) -> View:
    return _request(ORDERS, name, body).run(progress)


def game_file(body: bytes) -> tuple[str, bytes]:
    """A name for the draft, and its sheet file with the cards that it is played with."""
    return parse_model(AboutDraft, body).draft.playable_file()
