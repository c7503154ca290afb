"""A game: its score sheet, its cards, and each player's pieces in each round."""

import math

from matplotlib.figure import Figure

from tearsim.draw import cards, palette
from tearsim.draw.faces import IconPainter
from tearsim.draw.frame import CAPTION, HEADING, MARGIN, caption, heading, name_of, round_text, size_within
from tearsim.draw.layout import PieceLayout
from tearsim.draw.lettering import Style, shortened
from tearsim.draw.pen import Pen, rounded_box, star
from tearsim.draw.pieces import PiecePainter, paint_pieces
from tearsim.language import _, ngettext
from tearsim.paper.units import Point
from tearsim.quest import names
from tearsim.quest.game import ROUNDS
from tearsim.quest.grammar import listed
from tearsim.quest.standings import PlayerScore, RoundScore, Standings
from tearsim.quest.words import points_text

_WIDTH = 1200
_INNER = _WIDTH - 2 * MARGIN
_GAP = 18
_ROW = 28
_NAME_EMS = 10
_FEW = 4  # players whose rounds get the whole width, pulled apart
_SOME = 12  # players whose rounds get full art
_ROWS_IN_A_COLUMN = 8


def game_picture(pen: Pen, standings: Standings, *, torn: bool) -> Figure:
    game = standings.game
    players = ngettext("{count} player", "{count} players", len(game.players))
    facts = [name_of(game.sheet), _("against {card}", card=names.title(game.boss.name)), players]
    heading(pen, outcome(standings), " · ".join(facts), _WIDTH)
    top = HEADING + _score_sheet(pen.at(MARGIN, HEADING + 4), standings) + _GAP
    top += _deal(pen.at(MARGIN, top), standings) + _GAP
    top += _rounds(pen.at(MARGIN, top), standings, torn=torn)
    return pen.finish(_WIDTH, top + MARGIN - _GAP)


def outcome(standings: Standings) -> str:
    if not standings.finished:
        return _("Round {number} of {rounds} is still to finish", number=standings.game.round, rounds=ROUNDS)
    points = max(player.total for player in standings.players)
    name = listed(shortened(name, _NAME_EMS, 1) for name in standings.winners)
    if len(standings.players) == 1:
        return ngettext("{name} scores {count} point", "{name} scores {count} points", points, name=name)
    if len(standings.winners) == 1:
        return ngettext("{name} wins with {count} point", "{name} wins with {count} points", points, name=name)
    if len(standings.winners) > 3:
        name = ngettext("{count} player", "{count} players", len(standings.winners))
    return ngettext(
        "{names} share the win with {count} point", "{names} share the win with {count} points", points, names=name
    )


def _score_sheet(pen: Pen, standings: Standings) -> float:
    players, winners = standings.players, standings.winners
    columns = min(3, math.ceil(len(players) / _ROWS_IN_A_COLUMN))
    rows = math.ceil(len(players) / columns)
    width, height = _INNER / columns, (rows + 1) * _ROW + 16
    pen.fill(rounded_box(2, 4, _INNER, height, 4), pen.theme.shadow, alpha=0.3)
    pen.fill(rounded_box(0, 0, _INNER, height, 4), palette.PAPER)
    titles = [round_text(n + 1) if columns < 3 else str(n + 1) for n in range(ROUNDS)]
    for column in range(columns):
        _score_row(pen.at(column * width, 8), width, [_("Player"), *titles, _("Total")], head=True)
    for seat, player in enumerate(players):
        row = pen.at(seat // rows * width, 8 + (seat % rows + 1) * _ROW)
        row.line([(16, 0), (width - 16, 0)], palette.SCRAP, 0.8)
        if player.name in winners:
            row.fill(rounded_box(16, 1, width - 32, _ROW - 2, 3), palette.GOLD, alpha=0.45)
            row.fill(star(28, _ROW / 2 + 1, 9, tips=5, depth=0.55), palette.INK)
        scores = [_sum(played, short=columns > 1) for played in player.rounds] + ["–"] * (ROUNDS - len(player.rounds))
        _score_row(row, width, [player.name, *scores, str(player.total)])
    return height + 4


def _score_row(pen: Pen, width: float, cells: list[str], *, head: bool = False) -> None:
    name, *scores = cells
    size, colour = (12, palette.FADED_INK) if head else (15, palette.INK)
    step = 0.14 * width
    pen.text(44, _ROW / 2, name, size, colour, style="bold", width=width - 70 - len(scores) * step)
    for n, score in enumerate(reversed(scores)):
        style: Style = "bold" if head or not n else "plain"
        pen.text(width - 26 - n * step, _ROW / 2, score, size, colour, style=style, align="right", width=step - 6)


def _sum(played: RoundScore, *, short: bool) -> str:
    if short or not played.goal_points:
        return str(played.score)
    return _("{pieces} + goal {goal}", pieces=played.result.total, goal=played.goal_points)


def _deal(pen: Pen, standings: Standings) -> float:
    """The boss, then each round's cards. Those of rounds to come stay face down."""
    game = standings.game
    groups = {game.sheet.names.category("boss"): (game.boss,)} | {
        round_text(n): game.cards(n)[1:] for n in range(1, ROUNDS + 1)
    }
    count = sum(map(len, groups.values()))
    scale = min(2.6, (_INNER - (count - 1) * 6 - ROUNDS * _GAP) / count / cards.WIDTH)
    reached = max(game.round, *(len(player.rounds) for player in game.players))
    x = 0.0
    for number, (title, group) in enumerate(groups.items()):
        caption(pen.at(x, 0), title)
        for card in group:
            corner = pen.at(x, CAPTION + 2, scale)
            if number <= reached:
                cards.paint_card(corner, card, game.sheet)
            else:
                _blank(corner.at(0, 0, 1 / scale), _("Face down"), cards.WIDTH * scale, cards.HEIGHT * scale)
            x += cards.WIDTH * scale + 6
        x += _GAP
    return CAPTION + 2 + cards.HEIGHT * scale


def _rounds(pen: Pen, standings: Standings, *, torn: bool) -> float:
    players = standings.players
    across = 1 if len(players) <= _FEW else 2 if len(players) <= _SOME else 4
    block = (_INNER - (across - 1) * 2 * _GAP) / across
    cell = (block - (ROUNDS - 1) * _GAP / across) / ROUNDS
    height = max(size_within(standings.game.sheet.paper.shape.bounds, cell, 1.3 * cell)[1], 0.4 * cell)
    icons, step = IconPainter(plain=True) if len(players) > _SOME else None, height + 52 + _GAP
    painter = PiecePainter(standings.game.sheet, torn=torn and across == 1, icons=icons)
    for seat, player in enumerate(players):
        corner = pen.at(seat % across * (block + 2 * _GAP), seat // across * step)
        corner.line([(0, 0), (block, 0)], pen.theme.faint, 0.5)
        corner.text(0, 18, player.name, 20 - across, pen.theme.text, style="title", width=block - 60)
        corner.text(block, 18, str(player.total), 20 - across, pen.theme.accent, style="title", align="right", width=55)
        _player(corner.at(0, 52), player, painter, (cell, height), cell + _GAP / across, apart=across == 1)
    return math.ceil(len(players) / across) * step


def _player(pen: Pen, player: PlayerScore, painter: PiecePainter, size: Point, step: float, *, apart: bool) -> None:
    """All rounds at one scale, so that the paper is seen to dwindle."""
    layouts = [
        PieceLayout.apart(played.result, painter.icons) if apart else PieceLayout.in_place(played.result)
        for played in player.rounds
    ]
    scale = min((pen.fitted(layout.bounds("front"), *size).scale for layout in layouts), default=1)
    for index in range(ROUNDS):
        spot, played = pen.at(index * step, 0), player.rounds[index] if index < len(layouts) else None
        title = round_text(index + 1) + (f" · {_worth(played, size[0])}" if played else "")
        spot.text(0, -10, title, 13 if apart else 10.5, pen.theme.faint, style="bold", width=size[0])
        if played is None or not played.result.pieces:
            _blank(spot, _("No paper is left.") if played else _("Not played"), *size)
        else:
            table = spot.fitted(layouts[index].bounds("front"), *size, most=scale)
            marks = min(0.7, size[0] / 200)
            paint_pieces(table, painter, layouts[index], "front", mark_size=marks, brief=not apart)


def _worth(played: RoundScore, width: float) -> str:
    """In as many words as there is room for."""
    if played.goal_points and width > 300:
        return ngettext(
            "{count} point, with {goal} for the goal",
            "{count} points, with {goal} for the goal",
            played.score,
            goal=played.goal_points,
        )
    return points_text(played.score) if width > 150 else str(played.score)


def _blank(pen: Pen, words: str, width: float, height: float) -> None:
    pen.outline(rounded_box(1, 2, width - 2, height - 4, 8), pen.theme.faint, 0.8, dashes=(4, 6))
    pen.at(width / 2, height / 2).block(words, 13, pen.theme.faint, box=(width - 12, height - 8))
