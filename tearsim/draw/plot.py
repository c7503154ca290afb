"""`plot`: the picture that suits a sheet, a result or a game. Matplotlib is imported only when one is drawn."""

from typing import TYPE_CHECKING, Literal, Protocol, get_args, runtime_checkable

from tearsim.draw.saving import own_style, picture_format, save_figure
from tearsim.errors import InputError, quote, suggest
from tearsim.files.text import PathLike
from tearsim.quest.game import Game
from tearsim.quest.scoring import Result
from tearsim.quest.sheet import Sheet
from tearsim.quest.standings import Standings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

View = Literal["sides", "light", "pieces"]
VIEWS: tuple[View, ...] = get_args(View)


class HasResult(Protocol):
    @property
    def result(self) -> Result: ...


@runtime_checkable
class HasPicture(Protocol):
    """What `check` returns. It comes from a higher layer, so it brings its own picture."""

    def _picture(self) -> "Figure": ...


def plot(
    subject: Sheet | Result | Game | Standings | HasResult | HasPicture,
    path: PathLike | None = None,
    *,
    view: View | None = None,
) -> "Figure":
    """Draw a sheet, a result, a game, or what `solve`, `wobble` or `check` returns.

    Given a .png, .svg or .pdf path, save it. `view` is "sides" (front and back; the default for a sheet), "light"
    (the back showing through the front) or "pieces" (pulled apart; the default for a result).
    """
    if path is not None:
        picture_format(path)
    figure = picture(subject, view)
    if path is not None:
        save_figure(figure, path)
    return figure


def notebook_png(subject: object) -> bytes:
    png: bytes = picture(subject)._repr_png_()  # type: ignore[attr-defined]
    return png


def picture(subject: object, view: View | None = None) -> "Figure":
    from tearsim.draw.game_picture import game_picture
    from tearsim.draw.result_picture import result_picture
    from tearsim.draw.sheet_picture import sheet_picture
    from tearsim.draw.wobble_picture import HasAttempts, wobble_picture

    if view is not None and view not in VIEWS:
        raise InputError(f"unknown view {quote(view)}; {suggest(str(view), VIEWS)}")
    with own_style():
        if view is None and isinstance(subject, HasPicture):
            return subject._picture()
        if view is None and isinstance(subject, HasAttempts):
            return wobble_picture(subject)
        match getattr(subject, "result", subject):
            case Sheet() if view == "pieces":
                raise InputError("a sheet has no pieces until it is torn; give it tears, or choose another view")
            case Sheet() as sheet:
                return sheet_picture(sheet, (), light=view == "light")
            case Result() as result if view in ("sides", "light"):
                return sheet_picture(result.sheet, result.tears, light=view == "light")
            case Result() as result:
                return result_picture(result)
            case Game() | Standings() if view in ("sides", "light"):
                raise InputError(f"a game is always drawn as pieces; for the view {quote(view)}, plot its sheet")
            case Game() as game:
                return game_picture(Standings.of(game))
            case Standings() as standings:
                return game_picture(standings)
    raise InputError(f"expected a sheet, a result, a plan or a game to draw, got {quote(subject)}")
