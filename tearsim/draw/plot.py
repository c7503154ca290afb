"""`plot`: the picture or animation that suits a subject. Matplotlib is imported only when one is drawn."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Protocol, get_args, runtime_checkable

from tearsim.draw.palette import THEMES, Backdrop
from tearsim.draw.saving import ANIMATED_FORMATS, STILL_FORMATS, dpi_for, own_style, sized_bytes
from tearsim.errors import InputError, as_count, quote, suggest, within_limit
from tearsim.files.text import PathLike, output_format, write_whole
from tearsim.language import ENGLISH
from tearsim.paper.units import SIDES, Side
from tearsim.quest.game import Game
from tearsim.quest.names import as_language
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.sheet import Sheet
from tearsim.quest.standings import Standings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from tearsim.draw.pen import Pen
    from tearsim.draw.plain_picture import PlainPicture

View = Literal["sides", "light", "pieces"]
EdgeStyle = Literal["torn", "clean"]
Background = Literal["dark", "light", "none"]
VIEWS: tuple[View, ...] = get_args(View)
EDGE_STYLES: tuple[EdgeStyle, ...] = get_args(EdgeStyle)
BACKGROUNDS: tuple[Background, ...] = get_args(Background)

LEAST_PIXELS, MOST_PIXELS, MOST_ANIMATED_PIXELS = 16, 8000, 1600
_USUAL_PIXELS, _USUAL_DPI = 1600, 150  # the default width is the lesser of these


class HasResult(Protocol):
    @property
    def result(self) -> Result: ...


@runtime_checkable
class HasPicture(Protocol):
    """What `check` returns. It comes from a higher layer, so it brings its own picture."""

    def _picture(self, pen: "Pen") -> "Figure": ...


@dataclass(frozen=True)
class _Options:
    view: View | None = None
    torn: bool = True
    background: Background | None = None
    side: Side | None = None

    def theme(self, usual: Background = "dark") -> Backdrop:
        return THEMES[self.background or usual]


def plot(
    subject: Sheet | Piece | Result | Game | Standings | HasResult | HasPicture,
    path: PathLike | None = None,
    *,
    view: View | None = None,
    edges: EdgeStyle = "torn",
    background: Background | None = None,
    pixels: int | None = None,
    side: Side | None = None,
    ax: "Axes | None" = None,
    language: str | None = None,
) -> "Figure":
    """Draw a sheet, a piece, a result, a game, or what `solve`, `wobble` or `check` returns.

    Given a .png, .svg or .pdf path, save it, `pixels` wide. A .gif or .webp path gets an animation.
    `view` is "sides" (front and back; the default for a sheet), "light" (the back showing through the front) or
    "pieces" (pulled apart; the default for a result). `edges` is "torn" or "clean". `background` is "dark", "light"
    or "none", which is the default for a piece. `side` draws that face alone, without heading or cards. So does `ax`,
    on your own Axes and in millimetres. `language` is a code such as "es", by default the sheet's.
    """
    from tearsim.draw.lettering import lettered_in

    _check_choice("edges", edges, EDGE_STYLES)
    for name, choice, choices in (
        ("view", view, VIEWS),
        ("background", background, BACKGROUNDS),
        ("side", side, SIDES),
    ):
        if choice is not None:
            _check_choice(name, choice, choices)
    form, options = checked_format(path, pixels), _Options(view, edges == "torn", background, side)
    if ax is not None and form in ANIMATED_FORMATS:
        raise InputError("an animation can't be drawn on an Axes; leave out ax", source=str(path))
    with own_style(), lettered_in(_language_of(subject) if language is None else as_language(language)):
        figure = _picture(subject, options) if ax is None else _on_axes(subject, options, ax)
        width = pixels or round(min(_USUAL_PIXELS, _USUAL_DPI * figure.get_figwidth()))
        if path is not None and form is not None:
            is_still = form in STILL_FORMATS
            write_whole(
                path, sized_bytes(figure, form, width) if is_still else _animation(subject, options, form, pixels)
            )
        if pixels and ax is None:
            figure.set_dpi(dpi_for(figure, pixels))
    return figure


def _language_of(subject: object) -> str | None:
    """A designer's pictures, from `check` and `wobble`, are in English."""
    from tearsim.draw.wobble_picture import HasAttempts

    if isinstance(subject, HasPicture | HasAttempts):
        return ENGLISH
    drawable = _drawable(subject, None)
    if isinstance(drawable, Standings):
        return drawable.game.sheet.language
    return drawable.language if isinstance(drawable, Sheet) else drawable.sheet.language


def checked_format(path: PathLike | None, pixels: int | None) -> str | None:
    """The format of a picture still to be written. Refuses a name or a width that plainly won't do."""
    form = None if path is None else output_format(path, STILL_FORMATS + ANIMATED_FORMATS)
    if pixels is not None:
        most, what = (MOST_ANIMATED_PIXELS, "an animation") if form in ANIMATED_FORMATS else (MOST_PIXELS, "a picture")
        within_limit(as_count("pixels", pixels, least=LEAST_PIXELS), most, f"pixels across {what}")
    return form


def notebook_png(subject: object) -> bytes:
    from tearsim.draw.notebook import small_png

    with own_style():
        return small_png(_picture(subject, _Options()))


def _check_choice(name: str, choice: object, choices: tuple[str, ...]) -> None:
    if not isinstance(choice, str) or choice not in choices:
        raise InputError(f"unknown {name} {quote(choice)}; {suggest(str(choice), choices)}")


def _drawable(subject: object, view: View | None) -> Sheet | Piece | Result | Standings:
    """The subject, or what it holds, if it can be drawn in this view."""
    match getattr(subject, "result", subject):
        case Sheet() if view == "pieces":
            raise InputError("a sheet has no pieces until it is torn; give it tears, or choose another view")
        case Piece() if view in ("sides", "light"):
            raise InputError(f"a piece has no view {quote(view)}; choose its side instead")
        case Game() | Standings() if view in ("sides", "light"):
            raise InputError(f"a game is always drawn as pieces; for the view {quote(view)}, plot its sheet")
        case Game() as game:
            return Standings.of(game)
        case Sheet() | Piece() | Result() | Standings() as drawable:
            return drawable
    raise InputError(f"expected a sheet, a piece, a result, a plan or a game to draw, got {quote(subject)}")


def _picture(subject: object, options: _Options) -> "Figure":
    from tearsim.draw.game_picture import game_picture
    from tearsim.draw.pen import Pen
    from tearsim.draw.result_picture import result_picture
    from tearsim.draw.sheet_picture import sheet_picture
    from tearsim.draw.wobble_picture import HasAttempts, wobble_picture

    if options.side or isinstance(subject, Piece):
        return _plain(subject, options).on_new_figure(options.theme("none" if isinstance(subject, Piece) else "dark"))
    pen, view = Pen.on_new_figure(options.theme()), options.view
    if view is None and isinstance(subject, HasPicture):
        return subject._picture(pen)
    if view is None and isinstance(subject, HasAttempts):
        return wobble_picture(pen, subject)
    drawable = _drawable(subject, view)
    if isinstance(drawable, Standings):
        return game_picture(pen, drawable, torn=options.torn)
    if isinstance(drawable, Result) and view in (None, "pieces"):
        return result_picture(pen, drawable, torn=options.torn)
    sheet = drawable if isinstance(drawable, Sheet) else drawable.sheet
    return sheet_picture(pen, sheet, drawable.tears if isinstance(drawable, Result) else (), light=view == "light")


def _plain(subject: object, options: _Options) -> "PlainPicture":
    from tearsim.draw.plain_picture import PlainPicture

    side, view = options.side or "front", options.view
    match _drawable(subject, view):
        case Piece() as piece:
            return PlainPicture.of_piece(piece, side, torn=options.torn)
        case Sheet() as sheet:
            return PlainPicture.of_sheet(sheet, (), side, light=view == "light")
        case Result() as result if view in ("sides", "light"):
            return PlainPicture.of_sheet(result.sheet, result.tears, side, light=view == "light")
        case Result() as result:
            return PlainPicture.of_result(result, side, torn=options.torn)
    raise InputError("a game can't be drawn by side or on an Axes; plot the result of one of its rounds")


def _on_axes(subject: object, options: _Options, axes: "Axes") -> "Figure":
    from matplotlib.axes import Axes

    if not isinstance(axes, Axes):
        raise InputError(f"ax must be one matplotlib Axes, got {quote(axes)}")
    figure = _plain(subject, options).on_axes(axes, options.theme("light"))
    if options.background:
        axes.set_facecolor(options.theme().table)
    return figure


def _animation(subject: object, options: _Options, form: str, pixels: int | None) -> bytes:
    """Rounds are torn. Anything else is turned over and back."""
    from tearsim.draw import animation

    drawable = _drawable(subject, options.view)
    if isinstance(drawable, Result | Standings) and options.view in (None, "pieces") and not options.side:
        return animation.tearing(drawable, form, options.theme(), pixels, torn=options.torn)
    first, second = (
        _plain(subject, replace(options, side=side)) for side in SIDES[:: -1 if options.side == "back" else 1]
    )
    return animation.turning(
        first, second, form, options.theme("none" if isinstance(drawable, Piece) else "dark"), pixels
    )
