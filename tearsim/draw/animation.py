"""Animations, as GIF or WebP: rounds being torn and scored, or paper being turned over."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely.affinity import translate

from tearsim.draw import cards, palette
from tearsim.draw.frame import pieces_text, round_text, size_within
from tearsim.draw.layout import PieceGroup, PieceLayout
from tearsim.draw.marks import BadgePlacer, matters, outcome_badge
from tearsim.draw.palette import Backdrop
from tearsim.draw.pen import Bounds, Pen, line_path
from tearsim.draw.pieces import PiecePainter
from tearsim.draw.plain_picture import PlainPicture
from tearsim.draw.sprites import Camera, Frame, Sprite, camera_for, encoded, frame_size
from tearsim.paper.paper import Paper
from tearsim.paper.segments import polylines
from tearsim.paper.units import Points
from tearsim.quest.cards import Card
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.standings import Standings
from tearsim.quest.verdict import Face
from tearsim.quest.words import points_text

# Lengths are in points, which are pixels at the usual width.
_MARGIN, _HEADING, _GAP = 18, 58, 12
_STAGE, _ALL_STAGES = (540, 520), 800
_CARD_WIDTH = 150
_PULLED, _FINGER = 1.7, 5.5  # the width of a tear as it runs, and the radius of the dot at its head
_BADGE = 26  # room each way from its middle
_MOST_PLAYERS, _MOST_CARDS, _MOST_MOVING = 4, 4, 40
_TICK, _BEAT, _PAUSE, _END = 50, 330, 900, 2600  # milliseconds
#: Frames for each stage of a lone round, and of a round in a game.
_TEARING, _PARTING, _SCORING = (36, 16), (9, 7), (8, 4)
_TURNING = 5
_OPENED = 4.5  # mm: the width of paper that shows as torn behind the finger
_MOST_TILT, _TILT_REACH = 5, 1.5  # degrees; and the mm by which a tilt may move a piece's far end


@dataclass(frozen=True)
class _Turn:
    """One player's round, with the points that they had before it and those that its goal gave."""

    name: str
    layout: PieceLayout
    before: int = 0
    goal: int = 0

    @property
    def bounds(self) -> Bounds:
        """The paper, whole and apart."""
        paper = self.layout.result.paper or self.layout.result.sheet.paper
        return shapely.box(*self.layout.bounds("front")).union(paper.shape.envelope).bounds


class _Stage:
    """The parts of one turn, and how to put them on a frame."""

    def __init__(self, turn: _Turn, painter: PiecePainter, camera: Camera, label: Callable[[int], Sprite]) -> None:
        result = turn.layout.result
        self._turn, self._camera, self._label = turn, camera, label
        self._painter = painter.suited_to([piece.paper for piece in result.pieces])
        self._path = _path(result)
        self._whole = [
            self._paper([paper], Face(result.sheet.front), pulled=n > 0)
            for n, paper in enumerate(_whole_and_slit(result))
        ]
        self._groups = [(group, self._paper(group.papers, group.face("front"))) for group in turn.layout.groups]
        self.badges = self._badges()

    def tear(self, frame: Image.Image, share: float) -> None:
        """The paper, slit as far as the finger has come."""
        self._label(self._turn.before).paste(frame)
        if not self._whole:
            return
        (whole, slit), left = self._whole, round(share * sum(map(len, self._path)))
        mask, finger = Image.new("L", whole.image.size), None
        width = math.ceil(_OPENED * self._camera.scale * self._camera.zoom)
        for line in self._path:
            if left > 0:
                pixels = self._camera.pixels(line[:left]) - whole.corner
                ImageDraw.Draw(mask).line(pixels.ravel().tolist(), 255, width, "curve")
                finger = pixels[-1]
            left -= len(line)
        image = Image.composite(slit.image, whole.image, mask) if share < 1 else slit.image.copy()
        if finger is not None and share < 1:
            radius = _FINGER * self._camera.zoom
            box = [*(finger - radius).tolist(), *(finger + radius).tolist()]
            ImageDraw.Draw(image).ellipse(box, palette.RED, palette.WHITE, math.ceil(radius / 3))
        image.putalpha(whole.image.getchannel("A"))  # nothing leaves the paper, which keeps a transparent GIF small
        Sprite(image, whole.corner).paste(frame)

    def part(self, frame: Image.Image, share: float) -> None:
        eased = 1 - (1 - share) ** 3
        for n, (group, sprite) in enumerate(self._groups):
            reach = shapely.minimum_bounding_radius(group.shapes.envelope)
            tilt = min(_MOST_TILT, math.degrees(_TILT_REACH / reach)) * (-1) ** n if n else 0
            shift = np.multiply(group.shift, self._camera.scale * self._camera.zoom)
            sprite.moved(eased * shift, eased * tilt).paste(frame)

    def score(self, frame: Image.Image, share: float, *, since: float = 1) -> None:
        """The first `share` of the badges, and the total so far. Those after the share `since` are drawn large."""
        shown = self.badges[: math.ceil(share * len(self.badges))]
        for n, (_, badge) in enumerate(shown):
            badge.moved(np.zeros(2), zoom=1.45 if n >= math.ceil(since * len(self.badges)) else 1).paste(frame)
        self._label(self._turn.before + sum(points for points, _ in shown) + self._turn.goal * (share == 1)).paste(
            frame
        )

    def _paper(self, papers: Sequence[Paper], face: Face, *, pulled: bool = False) -> Sprite:
        """Paper that is being `pulled` has its slits held wide open."""

        def paint(pen: Pen) -> None:
            self._painter.shadow(pen, papers, "front")
            self._painter.suited_to(papers).paper(pen, papers, face, "front")
            if pulled:
                pen.inside(papers[0].shape).stroke(
                    line_path(shapely.line_merge(papers[0].slits)), pen.theme.gap, _PULLED / pen.scale
                )

        box = shapely.box(*shapely.total_bounds([paper.shape for paper in papers]))
        return self._camera.sprite(box.buffer(0.014 * max(self._painter.sheet.size)).bounds, paint)

    def _badges(self) -> list[tuple[int, Sprite]]:
        """The fewest points first, and "kept" last."""
        groups, point = self._turn.layout.groups, min(1.1, 0.5 + self._camera.scale / 4) / self._camera.scale
        placer = BadgePlacer(shapely.get_parts([translate(group.shapes, *group.shift) for group in groups]))
        marked = [(piece, group) for group in groups for piece in group.pieces.values() if matters(piece)]
        marked.sort(key=lambda entry: entry[0].points or math.inf)
        drawn: dict[int, Sprite] = {}
        badges = []
        for piece, group in marked:
            if piece.points not in drawn:
                box = (-_BADGE * point, -_BADGE * point, _BADGE * point, _BADGE * point)
                drawn[piece.points] = self._camera.sprite(box, partial(_paint_badge, piece=piece, size=point))
            spot = placer.on_piece(piece.geometry, piece.front.icons, group.shift, 0, 19 * point)
            badges.append(
                (piece.points, drawn[piece.points].moved(self._camera.pixels(spot) - self._camera.pixels((0, 0))))
            )
        return badges


def _paint_badge(pen: Pen, piece: Piece, size: float) -> None:
    outcome_badge(pen.at(0, 0, size), piece)


def _path(result: Result) -> list[Points]:
    """The tears in order, as evenly spaced points near the paper."""
    if result.paper is None or not result.tears:
        return []
    lines = [shapely.LineString(line) for line in result.sheet.front_lines(result.tears)]
    near = shapely.get_parts(shapely.clip_by_rect(lines, *result.paper.shape.envelope.buffer(1).bounds))
    step = max(1, shapely.length(near).sum() / 2000)
    shares = (np.linspace(0, 1, 2 + int(line.length / step)) for line in near)
    return [
        shapely.get_coordinates(shapely.line_interpolate_point(line, share, normalized=True))
        for line, share in zip(near, shares, strict=True)
    ]


def _whole_and_slit(result: Result) -> tuple[Paper, ...]:
    """The paper before the round, and with all of the round's tears in it as slits."""
    if result.paper is None:
        return ()
    edges = shapely.get_parts([piece.paper.edges for piece in result.pieces])
    segments = [np.stack([line[:-1], line[1:]], axis=1) for line in polylines(edges)] if len(edges) else []
    ends = np.concatenate([np.empty((0, 2, 2)), *segments])
    # Two pieces share each new edge, and run along it in opposite directions.
    ends = np.unique(shapely.get_coordinates(shapely.normalize(shapely.linestrings(ends))).reshape(-1, 2, 2), axis=0)
    rim = result.paper.shape.boundary
    shapely.prepare(rim)
    inside = ~shapely.dwithin(rim, shapely.points(ends.mean(axis=1)), 0.001)
    return result.paper, Paper(result.paper.shape, np.asarray(shapely.linestrings(ends[inside])))


def tearing(subject: Result | Standings, form: str, theme: Backdrop, pixels: int | None, *, torn: bool) -> bytes:
    """The tears run in order, the pieces part and the points appear; in a game, for each round."""
    sheet = subject.sheet if isinstance(subject, Result) else subject.game.sheet
    painter = PiecePainter(sheet, torn=torn)
    rounds = _rounds(subject, painter)
    players, boxes = len(rounds[0]), np.array([turn.bounds for turns in rounds for turn in turns])
    widest, tallest = (boxes[:, 2:] - boxes[:, :2]).max(axis=0).tolist()
    stage = size_within((0, 0, widest, tallest), min(_STAGE[0], _ALL_STAGES / players), _STAGE[1])
    scale, stage = stage[0] / widest, (max(stage[0], 170), max(stage[1], 200))
    has_cards = any(turns[0].layout.result.cards for turns in rounds)
    cards_left = _MARGIN + players * (stage[0] + _GAP)
    size = cards_left + (_CARD_WIDTH if has_cards else -_GAP) + _MARGIN, _HEADING + stage[1] + _MARGIN
    camera, pixels = camera_for(theme, size, pixels)

    def frames() -> Iterator[Frame]:
        for number, turns in enumerate(rounds, 1):
            table = Image.new("RGBA", frame_size(size, camera.zoom), theme.table)
            title = round_text(number) if isinstance(subject, Standings) else ""
            column = partial(_paint_cards, result=turns[0].layout.result, title=title, height=stage[1])
            replace(camera, origin=(cards_left, 0)).sprite((-2, 0, _CARD_WIDTH + 2, size[1]), column).paste(table)
            stages = []
            for seat, turn in enumerate(turns):
                x, (left, top, right, bottom) = _MARGIN + seat * (stage[0] + _GAP), turn.bounds
                origin = x + (stage[0] - scale * (left + right)) / 2, _HEADING + (stage[1] - scale * (top + bottom)) / 2
                label = _labels(replace(camera, origin=(x, 0)), turn, stage[0])
                stages.append(_Stage(turn, painter, replace(camera, origin=origin, scale=scale), label))
            *most, (last, _) = _round_frames(table, stages, brief=len(rounds) > 1)
            yield from (*most, (last, _END if number == len(rounds) else 2 * _PAUSE))

    return encoded(frames(), form, pixels)


def _rounds(subject: Result | Standings, painter: PiecePainter) -> list[list[_Turn]]:
    """Of a game, the rounds that anyone has played, by the players with the most points."""

    def layout(result: Result) -> PieceLayout:
        laid = (
            PieceLayout.apart(result, painter.icons)
            if len(result.pieces) <= _MOST_MOVING
            else PieceLayout.in_place(result)
        )
        # The largest piece holds still, which keeps the file small.
        still = laid.groups[0].shift if laid.groups else (0, 0)
        groups = (PieceGroup(g.pieces, (g.shift[0] - still[0], g.shift[1] - still[1])) for g in laid.groups)
        return PieceLayout(result, tuple(groups))

    if isinstance(subject, Result):
        return [[_Turn("", layout(subject))]]
    best = sorted(subject.players, key=lambda player: -player.total)[:_MOST_PLAYERS]
    players, game = [player for player in subject.players if player in best], subject.game
    rounds = []
    for index in range(max(1, *(len(player.rounds) for player in players))):
        unplayed = Result(game.sheet, (), game.cards(index + 1), game.settings, ())
        turns = []
        for player in players:
            played = player.rounds[index] if index < len(player.rounds) else None
            before = sum(earlier.score for earlier in player.rounds[:index])
            turns.append(
                _Turn(
                    player.name,
                    layout(played.result if played else unplayed),
                    before,
                    played.goal_points if played else 0,
                )
            )
        rounds.append(turns)
    return rounds


def _round_frames(table: Image.Image, stages: Sequence[_Stage], *, brief: bool) -> Iterator[Frame]:
    def frame(base: Image.Image, step: Callable[[_Stage, Image.Image], None]) -> Image.Image:
        image = base.copy()
        for stage in stages:
            step(stage, image)
        return image

    for share in np.linspace(0, 1, _TEARING[brief] + 1).tolist():
        yield frame(table, partial(_Stage.tear, share=share)), _TICK if 0 < share < 1 else _BEAT
    apart = table
    for share in np.linspace(0, 1, _PARTING[brief] + 1)[1:].tolist():
        apart = frame(table, partial(_Stage.part, share=share))
        yield frame(apart, partial(_Stage.score, share=0)), _TICK if share < 1 else _BEAT
    steps = min(_SCORING[brief], max(1, *(len(stage.badges) for stage in stages)))
    for step in range(1, steps + 1):
        yield frame(apart, partial(_Stage.score, share=step / steps, since=(step - 1) / steps)), 2 * _TICK
        yield frame(apart, partial(_Stage.score, share=step / steps)), _BEAT


def _labels(camera: Camera, turn: _Turn, width: float) -> Callable[[int], Sprite]:
    """Gives the heading for a running total. Without cards there are no points, and it counts the pieces."""
    result = turn.layout.result

    @cache
    def label(total: int) -> Sprite:
        def paint(pen: Pen) -> None:
            words = points_text(total) if result.cards else pieces_text(len(result.pieces))
            if turn.name:
                pen.text(width / 2, 17, turn.name, 14, pen.theme.text, style="bold", align="center", width=width)
            y, size = (41, 21) if turn.name else (32, 30)
            pen.text(width / 2, y, words, size, pen.theme.accent, style="title", align="center", width=width)

        return camera.sprite((0, 0, width, _HEADING), paint)

    return label


def _paint_cards(pen: Pen, result: Result, title: str, height: float) -> None:
    """In a column beside the paper."""
    shown: list[Card] = list(dict.fromkeys(result.cards))[:_MOST_CARDS]
    pen.text(_CARD_WIDTH / 2, 32, title, 21, pen.theme.text, style="title", align="center")
    if shown:
        scale = min(_CARD_WIDTH / cards.WIDTH, ((height + _GAP) / len(shown) - _GAP) / cards.HEIGHT)
        step = cards.HEIGHT * scale + _GAP
        x, top = (_CARD_WIDTH - cards.WIDTH * scale) / 2, _HEADING + (height + _GAP - len(shown) * step) / 2
        for n, card in enumerate(shown):
            cards.paint_card(pen.at(x, top + n * step, scale), card, result.sheet)


def turning(first: PlainPicture, second: PlainPicture, form: str, theme: Backdrop, pixels: int | None) -> bytes:
    """One face, and then the other."""
    size = size_within(first.bounds, _STAGE[1], _STAGE[1])
    camera, pixels = camera_for(theme, size, pixels)
    scale, table = (
        size[0] / (first.bounds[2] - first.bounds[0]),
        Image.new("RGBA", frame_size(size, camera.zoom), theme.table),
    )
    widths = np.cos(np.linspace(0, math.pi / 2, _TURNING + 1)[:-1]).tolist()
    faces = []
    for picture in (first, second):
        origin = -scale * picture.bounds[0], -scale * picture.bounds[1]
        face = replace(camera, origin=origin, scale=scale).sprite(picture.bounds, picture.paint).image
        faces.append([table.copy() for _ in widths])
        for frame, width in zip(faces[-1], widths, strict=True):
            narrow = face.resize((math.ceil(width * face.width), face.height))
            frame.alpha_composite(narrow, ((face.width - narrow.width) // 2, 0))
    frames: list[Frame] = []
    for near, far in (faces, faces[::-1]):
        frames += [(near[0], 2 * _PAUSE), *((image, _TICK) for image in near[1:] + far[:0:-1])]
    return encoded(frames, form, pixels)
