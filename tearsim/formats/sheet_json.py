"""The sheet file, in and out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import shapely
from pydantic import Field, SkipValidation, WithJsonSchema

from tearsim.errors import InputError, labelled, quote, step, suggest, within_limit
from tearsim.files.models import Defects, Document, Folded, Model
from tearsim.formats.deck_json import DeckModel, deck_to_dict, read_deck
from tearsim.formats.fields import POINTS_SCHEMA, Label, Name, Pair, RawPoints, number, point_list, without_defaults
from tearsim.formats.kinds_json import (
    VERTICES,
    Art,
    DataUri,
    KindModel,
    KindReader,
    PictureModel,
    RingReader,
    art_to_list,
    built_in_kinds,
    kind_to_dict,
    picture_to_dict,
)
from tearsim.paper.limits import COORDINATE
from tearsim.paper.tear import as_points
from tearsim.paper.units import SIDES, Ring, Side
from tearsim.quest.cards import Deck
from tearsim.quest.icons import CATEGORIES, Icon, Kind
from tearsim.quest.names import Word, as_language
from tearsim.quest.sheet import TOLERANCE, Scenery, Sheet, no_core, rectangle

MAX_ICONS = 5_000
MAX_RINGS = 20_000
MAX_AUTHOR = 200
MAX_RULES = 10_000
_ON_OUTLINE = 0.01  # mm


class IconModel(Model):
    kind: Name
    id: Label | None = None
    at: Annotated[Pair | None, Field(description="Where the middle of the art's bounding box goes.")] = None
    size: Annotated[float | None, Field(gt=0, le=COORDINATE, description="The longer side of that box.")] = None
    rotate: Annotated[float, Field(description="Degrees clockwise.")] = 0
    polygon: Annotated[Any, WithJsonSchema({"anyOf": [POINTS_SCHEMA, {"type": "array", "items": POINTS_SCHEMA}]})] = (
        None
    )
    art: Art = Field(default=[])
    picture: Annotated[PictureModel | None, Field(description="Drawn in place of a polygon's art.")] = None


class BackgroundModel(Model):
    """Pictures that are printed behind the icons. Each covers its face."""

    front: DataUri | None = None
    back: DataUri | None = None


class ScansModel(Model):
    """Pictures that lie under the faces in the editor. They are never printed."""

    front: PictureModel | None = None
    back: PictureModel | None = None


class WordModel(Model):
    name: Label
    plural: Label | None = None


#: A bare name stands for `{"name": ...}`.
_Word = Annotated[SkipValidation[Label | WordModel | None], Field(default=None)]


class WordsModel(Model):
    """The maker's own names for the categories, which cards, rules, verdicts and the table use."""

    weapon: _Word
    monster: _Word
    boss: _Word
    treasure: _Word
    curse: _Word


class SheetModel(Document):
    """A two-sided sheet of icons. Lengths are millimetres, as seen on the face that they describe."""

    FORMAT: ClassVar[str] = "tearsim-sheet"
    VERSION: ClassVar[int] = 3

    name: str = ""
    author: Annotated[str, Field(max_length=MAX_AUTHOR, description="Printed on the cover and the rules.")] = ""
    language: Annotated[str | None, Field(description="Of the maker's words and the printout, such as es.")] = None
    words: SkipValidation[WordsModel | None] = None
    rules: Annotated[str, Field(max_length=MAX_RULES, description="The maker's own text for the rules.")] = ""
    size: Annotated[Pair | None, Field(description="A rectangle from (0, 0). Give this or `outline`.")] = None
    outline: RawPoints = None
    corners: RawPoints = None
    kinds: dict[str, SkipValidation[KindModel]] = Field(default={})
    front: list[SkipValidation[IconModel]] = Field(default=[])
    back: list[SkipValidation[IconModel]] = Field(default=[])
    deck: Annotated[SkipValidation[DeckModel | None], Field(description="The cards that it is played with.")] = None
    scenery: Annotated[Scenery | None, Folded, Field(description="What is drawn on a face that has no picture.")] = None
    background: BackgroundModel = Field(default_factory=BackgroundModel)
    scans: ScansModel = Field(default_factory=ScansModel)


def read_sheet(data: Any, defects: Defects) -> Sheet:
    model = defects.read(SheetModel, data)
    if model is None:
        defects.refuse()
    if "front" not in data:
        defects.add("", "the key 'front' is missing")
    with defects.at(""):
        within_limit(len(model.front) + len(model.back), MAX_ICONS, "icons on a sheet")
    reader = _SheetReader(defects, model)
    outline = reader.outline(data)
    corners = reader.corners(outline)
    front, back = (reader.face(side, getattr(model, side)) for side in SIDES)
    own_kinds = tuple(filter(None, reader.own_kinds.values()))
    words, word_notes = reader.words()
    # With a stand-in outline, the icons' cores can still be checked.
    sheet = Sheet(
        model.name,
        outline or rectangle(1, 1),
        front,
        back,
        own_kinds,
        corners,
        "\n".join(filter(None, (model.notes, model.background.notes, model.scans.notes, *word_notes))),
        deck=reader.deck(),
        scenery=model.scenery or "",
        front_picture=reader.art.picture(model.background.front, "background.front"),
        back_picture=reader.art.picture(model.background.back, "background.back"),
        front_scan=reader.art.picture(model.scans.front, "scans.front"),
        back_scan=reader.art.picture(model.scans.back, "scans.back"),
        language=reader.language(),
        author=model.author.strip(),
        words=words,
        rules=model.rules.strip(),
    )
    coreless: list[Icon] = []
    with defects.at("icons"):
        coreless = sheet.coreless(TOLERANCE)
    for icon in coreless:
        defects.add(reader.places[icon.id], no_core(icon, TOLERANCE))
    defects.raise_any()
    return sheet


class _SheetReader:
    def __init__(self, defects: Defects, model: SheetModel) -> None:
        self._defects, self._model = defects, model
        self._rings = RingReader()
        self.art = KindReader(defects, self._rings)
        self.own_kinds = self.art.kinds(model.kinds)
        self._kinds = {**built_in_kinds(), **self.own_kinds}
        self._own_art = {name for name, kind in self.own_kinds.items() if kind != built_in_kinds().get(name)}
        self._seen: Counter[str] = Counter()
        self._ring_count = 0
        self.places: dict[str, str] = {}

    def outline(self, data: Mapping[str, object]) -> Ring | None:
        size = self._model.size
        if (data.get("size") is None) == (data.get("outline") is None):
            self._defects.add("", "a sheet needs either a size or an outline, and not both")
        elif size and min(size) <= 0:
            self._defects.add("size", f"width and height must be above 0, got {list(size)}")
        elif size:
            return rectangle(*size)
        elif self._model.outline is not None:
            with self._defects.at("outline"):
                return self._rings.read(self._model.outline, "the outline")
        return None

    def corners(self, outline: Ring | None) -> Ring | None:
        if self._model.corners is None:
            return None
        corners: Ring = ()
        with self._defects.at("corners"):
            points = as_points(self._model.corners)
            within_limit(len(points), VERTICES["the outline"], "corners")
            corners = tuple(map(tuple, points.tolist()))
        rim = shapely.LinearRing(outline)
        for n, corner in enumerate(corners if outline else ()):
            if rim.distance(shapely.Point(corner)) > _ON_OUTLINE:
                self._defects.add(step("corners", n), f"the corner {point_list([corner])[0]} is not on the outline")
        return corners

    def language(self) -> str:
        with self._defects.at("language"):
            return as_language(self._model.language) if self._model.language else ""
        return ""

    def words(self) -> tuple[tuple[Word, ...], list[str]]:
        """The words, and any notes among them."""
        given = None if self._model.words is None else self._defects.read(WordsModel, self._model.words, "words")
        words, notes = [], [given.notes] if given else []
        for category in CATEGORIES:
            if (data := getattr(given, category, None)) is not None:
                data = {"name": data} if isinstance(data, str) else data
                if model := self._defects.read(WordModel, data, step("words", category)):
                    words.append(Word(category, model.name, model.plural or ""))
                    notes.append(model.notes)
        return tuple(words), notes

    def deck(self) -> Deck | None:
        if self._model.deck is not None:
            with self._defects.at("deck"):
                return read_deck(self._model.deck, Defects(""))
        return None

    def face(self, side: Side, given: list[object]) -> tuple[Icon, ...]:
        return tuple(filter(None, (self._icon(side, data, step(side, n)) for n, data in enumerate(given))))

    def _icon(self, side: Side, data: Any, place: str) -> Icon | None:
        model = self._defects.read(IconModel, data, place)
        if model is None:
            return None
        self._seen[model.kind] += 1
        icon_id = model.id or f"{model.kind}-{self._seen[model.kind]}"
        if self.places.setdefault(icon_id, place) != place:
            self._defects.add(place, f"the id {quote(icon_id)} is used twice, first by {self.places[icon_id]}")
        if model.kind not in self._kinds:
            cause = f"{quote(model.kind)} is neither built in nor under `kinds`; {suggest(model.kind, self._kinds)}"
            self._defects.add(step(place, "kind"), cause)
        kind = self._kinds.get(model.kind)
        if kind and kind.side != side:
            cause = f"{icon_id} is on the {side}, but a {kind.category} belongs on the {kind.side}"
            self._defects.add(place, cause)
        with self._defects.at(labelled(place, icon_id)):
            given = {key for key, value in data.items() if value is not None}
            if "polygon" in given:
                return self._own_polygon(icon_id, kind, model, given, place)
            return self._placed(icon_id, kind, model, given)
        return None

    def _placed(self, icon_id: str, kind: Kind | None, model: IconModel, given: set[str]) -> Icon | None:
        if not {"at", "size"} <= given:
            raise InputError("an icon needs `at` and `size`, or a `polygon`")
        if model.art or model.picture:
            own = "`art`" if model.art else "a `picture`"
            raise InputError(f"only an icon with a `polygon` can have {own} of its own")
        if kind is None or model.at is None or model.size is None:
            return None
        if not kind.art:
            raise InputError(f"the kind {quote(kind.name)} has no art to place with `at`; give it art, or a `polygon`")
        parts = int(shapely.get_num_geometries(kind.silhouette))
        self._spend_rings(parts)
        if kind.name in self._own_art:  # a full sheet of built-in icons always loads
            self._rings.spend(int(shapely.get_num_coordinates(kind.silhouette)) - parts, "all icons")
        return Icon(icon_id, kind, model.at, model.size, model.rotate, notes=model.notes)

    def _own_polygon(
        self, icon_id: str, kind: Kind | None, model: IconModel, given: set[str], place: str
    ) -> Icon | None:
        if clash := [key for key in ("at", "size", "rotate") if key in given]:
            raise InputError(f"an icon with a `polygon` can't also have `{clash[0]}`")
        several = _is_list(model.polygon) and _is_list(model.polygon[0]) and _is_list(model.polygon[0][0])
        self._spend_rings(len(model.polygon) if several else 1)
        art = self.art.art(model.art, step(place, "art"))
        rings = tuple(self._rings.read(ring, "all icons") for ring in (model.polygon if several else [model.polygon]))
        picture = self.art.picture(model.picture, step(place, "picture"))
        return Icon(icon_id, kind, rings=rings, art=art or (), notes=model.notes, picture=picture) if kind else None

    def _spend_rings(self, count: int) -> None:
        self._ring_count += count
        within_limit(self._ring_count, MAX_RINGS, "rings in all icons")


def _is_list(value: Any) -> bool:
    return not isinstance(value, str | Mapping) and hasattr(value, "__len__") and len(value) > 0


def sheet_to_dict(sheet: Sheet, *, embed_art: bool = False) -> dict[str, Any]:
    """The file's content. `embed_art` is for records: every kind in use is defined, and scans are left out."""
    if embed_art and (sheet.front_scan or sheet.back_scan):
        sheet = replace(sheet, front_scan=None, back_scan=None)
    kinds = {kind.name: kind for kind in sheet.own_kinds}
    kinds |= {
        kind.name: kind
        for kind in dict.fromkeys(icon.kind for icon in sheet.icons)
        if embed_art or kind != built_in_kinds().get(kind.name)
    }
    data = SheetModel.header() | without_defaults(
        name=sheet.name,
        author=sheet.author,
        language=sheet.language,
        words={w.category: {"name": w.name, "plural": w.plural} if w.plural else w.name for w in sheet.words},
        rules=sheet.rules,
        scenery=sheet.scenery,
        notes=sheet.notes,
    )
    if sheet.outline == rectangle(*sheet.size):
        data["size"] = point_list([sheet.size])[0]
    else:
        data["outline"] = point_list(sheet.outline)
    if sheet.listed_corners is not None:
        data["corners"] = point_list(sheet.listed_corners)
    data |= without_defaults(kinds={name: kind_to_dict(kind) for name, kind in kinds.items()})
    icons = [_icon_to_dict(icon, default.id) for icon, default in zip(sheet.icons, numbered(sheet.icons), strict=True)]
    data |= {"front": icons[: len(sheet.front)], "back": icons[len(sheet.front) :]}
    if sheet.deck is not None:
        data["deck"] = deck_to_dict(sheet.deck)
    front, back = (picture and picture.uri for picture in (sheet.front_picture, sheet.back_picture))
    return data | without_defaults(
        background=without_defaults(front=front, back=back),
        scans=without_defaults(front=picture_to_dict(sheet.front_scan), back=picture_to_dict(sheet.back_scan)),
    )


def numbered(icons: tuple[Icon, ...]) -> tuple[Icon, ...]:
    """The icons with their default ids: `sword-1`, `sword-2`."""
    seen: Counter[str] = Counter()
    renamed = []
    for icon in icons:
        seen[icon.kind.name] += 1
        renamed.append(replace(icon, id=f"{icon.kind.name}-{seen[icon.kind.name]}"))
    return tuple(renamed)


def _icon_to_dict(icon: Icon, default_id: str) -> dict[str, Any]:
    data = without_defaults(kind=icon.kind.name, id=icon.id != default_id and icon.id)
    if icon.at is not None:
        data |= without_defaults(at=point_list([icon.at])[0], size=number(icon.size), rotate=number(icon.rotate))
    else:
        rings = [point_list(ring) for ring in icon.rings]
        data |= without_defaults(polygon=rings if len(rings) > 1 else rings[0], art=art_to_list(icon.art))
        data |= without_defaults(picture=picture_to_dict(icon.picture))
    return data | without_defaults(notes=icon.notes)
