"""A picture to share in a chat: the score, the best pieces and the deal."""

from collections.abc import Sequence
from dataclasses import dataclass

from shapely.affinity import rotate

from tearsim.draw import cards, palette
from tearsim.draw.frame import caption, name_of, round_text, tears_text
from tearsim.draw.lettering import lettered_in
from tearsim.draw.marks import BadgePlacer, points_badge
from tearsim.draw.pen import Pen, rounded_box
from tearsim.draw.pieces import PiecePainter
from tearsim.draw.saving import own_style, sized_bytes
from tearsim.errors import InputError, quote
from tearsim.language import _
from tearsim.quest.cards import Card
from tearsim.quest.grammar import listed
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.standings import PlayerScore, Standings
from tearsim.quest.words import points_text

# Lengths are in points.
_WIDTH, _HEIGHT, _PIXELS = 540, 675, 1080
_MARGIN, _GAP = 28, 8
_INNER = _WIDTH - 2 * _MARGIN
_PIECES_TOP, _FOOTER = 118, 40
_LARGEST = 5.5  # points to a millimetre
_CARD_SCALE, _MOST_CARDS = 1.65, 7
_LABEL = 22
#: For one to four pieces, each one's share of the room: left, top, width and height.
_CELLS = (
    [(0, 0, 1, 1)],
    [(0, 0, 0.5, 1), (0.5, 0, 0.5, 1)],
    [(0, 0, 0.54, 1), (0.54, 0, 0.46, 0.5), (0.54, 0.5, 0.46, 0.5)],
    [(0, 0, 0.5, 0.5), (0.5, 0, 0.5, 0.5), (0, 0.5, 0.5, 0.5), (0.5, 0.5, 0.5, 0.5)],
)
_TILTS = (-5, 4, -3, 6)
_WORTH_A_TURN = 1.35  # how much larger a piece must be drawn on its side


@dataclass(frozen=True)
class _Contents:
    points: int
    facts: list[str]
    results: list[Result]
    #: How the player stands among the others, if there are any.
    standing: str = ""


def chat_card(
    subject: Result | Standings, *, player: str | None = None, round: int | None = None, note: str = ""
) -> bytes:
    """A PNG of a lone round, of one `round` of a game, or of the game so far. `player` is by default the leader."""
    if isinstance(subject, Result):
        sheet, contents = subject.sheet, _Contents(subject.total, [tears_text(len(subject.tears))], [subject])
    else:
        sheet, contents = subject.game.sheet, _of_game(subject, player, round)
    with own_style(), lettered_in(None):
        pen = Pen.on_new_figure(palette.DARK)
        middle = _WIDTH / 2
        pen.text(
            middle,
            48,
            points_text(contents.points),
            50,
            pen.theme.accent,
            style="title",
            align="center",
            width=_INNER,
        )
        facts = " · ".join([*contents.facts, name_of(sheet)])
        pen.text(middle, 88, facts, 17, pen.theme.text, style="bold", align="center", width=_INNER)
        pen.text(middle, 110, contents.standing, 14, pen.theme.faint, align="center", width=_INNER)
        deal_top = _deal(pen, contents.results)
        top = _PIECES_TOP + 8 * bool(contents.standing)
        _pieces(pen.at(_MARGIN / 2, top), PiecePainter(sheet), _best(contents.results), deal_top - top)
        pen.text(_MARGIN, _HEIGHT - _FOOTER / 2, note, 13, pen.theme.faint, width=_INNER - 90)
        pen.text(_WIDTH - _MARGIN, _HEIGHT - _FOOTER / 2, "tearsim", 16, pen.theme.faint, style="title", align="right")
        return sized_bytes(pen.finish(_WIDTH, _HEIGHT), "png", _PIXELS)


def _of_game(standings: Standings, name: str | None, number: int | None) -> _Contents:
    ranked = sorted(standings.players, key=lambda player: (player.name not in standings.winners, -player.total))
    player = next((player for player in ranked if name in (None, player.name)), None)
    if player is None:
        raise InputError(f"no player is called {quote(name)}")
    if not 1 <= (1 if number is None else number) <= len(player.rounds):
        raise InputError(f"{player.name} has not played round {1 if number is None else number}")
    if number is not None:
        played = player.rounds[number - 1]
        return _Contents(played.score, [player.name, round_text(number)], [played.result])
    rounds = " + ".join(str(played.score) for played in player.rounds)
    results = [played.result for played in player.rounds]
    return _Contents(player.total, [player.name, rounds], results, _standing(standings, player, ranked))


def _standing(standings: Standings, player: PlayerScore, ranked: Sequence[PlayerScore]) -> str:
    others = [f"{other.name} ({other.total})" for other in ranked if other is not player]
    if not others:
        return ""
    if standings.winners == (player.name,):
        return _("Won against {players}", players=listed(others))
    return _("Against {players}", players=listed(others))


def _best(results: Sequence[Result]) -> list[Piece]:
    """Those that score most. If none does, the largest of the last round that had paper."""
    scoring = sorted((p for result in results for p in result.pieces if p.points), key=lambda piece: -piece.points)
    last = next((result.pieces for result in reversed(results) if result.pieces), ())
    return (scoring or list(last))[: len(_CELLS)]


def _pieces(pen: Pen, painter: PiecePainter, pieces: Sequence[Piece], height: float) -> None:
    width = _WIDTH - _MARGIN
    if not pieces:
        pen.text(width / 2, height / 2, _("No paper is left."), 20, pen.theme.faint, align="center")
        return
    for piece, tilt, (left, top, across, down) in zip(pieces, _TILTS, _CELLS[len(pieces) - 1], strict=False):
        cell = pen.at(left * width + 2 * _GAP, top * height + _GAP)
        _piece(cell, painter, piece, tilt, across * width - 4 * _GAP, down * height - 2 * _GAP - _LABEL)


def _piece(pen: Pen, painter: PiecePainter, piece: Piece, tilt: float, width: float, height: float) -> None:
    """As large as fits, with its points on it and its card's name beneath."""

    def fitted(turn: float) -> Pen:
        return pen.fitted(rotate(piece.geometry, turn, (0, 0)).bounds, width, height, most=_LARGEST).at(0, 0, turn=turn)

    turn = tilt if _WORTH_A_TURN * fitted(tilt).scale >= fitted(tilt - 90).scale else tilt - 90
    paper = fitted(turn)
    painter.piece(paper, piece, "front")
    if piece.points:
        size = 1.15 / paper.scale
        spot = BadgePlacer([piece.geometry]).on_piece(piece.geometry, piece.front.icons, (0, 0), 0, 20 * size)
        points_badge(paper.upright(spot, size), piece.points)
        top, bottom = rotate(piece.geometry, turn, (0, 0)).bounds[1::2]
        y = (height + paper.scale * (bottom - top)) / 2 + 0.8 * _LABEL
        pen.text(width / 2, y, piece.explanation.title, 14, pen.theme.text, style="bold", align="center", width=width)


def _deal(pen: Pen, results: Sequence[Result]) -> float:
    """The cards of the rounds shown, in a row at the foot. Returns where the row begins."""
    shown: list[Card] = list(dict.fromkeys(card for result in results for card in result.cards))[:_MOST_CARDS]
    if not shown:
        return _HEIGHT - _FOOTER
    scale = min(_CARD_SCALE, ((_INNER + _GAP) / len(shown) - _GAP) / cards.WIDTH)
    step, top = cards.WIDTH * scale + _GAP, _HEIGHT - _FOOTER - _GAP - cards.HEIGHT * scale
    pen.fill(
        rounded_box(_MARGIN / 2, top - 28, _WIDTH - _MARGIN, cards.HEIGHT * scale + 28 + _GAP + 2, 12), pen.theme.panel
    )
    caption(pen.at(_WIDTH / 2, top - 26), _("Cards in play"), align="center")
    for n, card in enumerate(shown):
        cards.paint_card(pen.at((_WIDTH + _GAP - len(shown) * step) / 2 + n * step, top, scale), card, results[0].sheet)
    return top - 28
