"""Reads what a game is made from: folders of pictures, zips of them, and photographs of drawing pages."""

import os
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from tearsim.errors import InputError, InputWarning, blame, nearest, quote, suggest, within_limit
from tearsim.files.listing import ListedFile, folder_files, readable_name, zip_files
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, as_path, decode, read_bytes
from tearsim.formats.backgrounds import parse_background
from tearsim.formats.drawing_page.drawings import Drawing, named
from tearsim.formats.drawing_page.reading import NoPageError, read_pages
from tearsim.formats.folder import MAX_PICTURES, Sorted, game_name, kind_named, sort_files
from tearsim.formats.loading import parse_deck
from tearsim.formats.own_kinds import KEEP_TILE, CutKind, cut_kind, original_preview
from tearsim.formats.pictures.cutout import BlankPictureError
from tearsim.formats.wording import Wording
from tearsim.language import using_language
from tearsim.quest.cards import Deck
from tearsim.quest.icons import FRONT_CATEGORIES, Category, fold
from tearsim.quest.names import Names, category_named
from tearsim.quest.pictures import Picture

_FOLDERS = ("weapons", "monsters", "bosses", "treasure", "curses")
_SORTING = "put pictures in subfolders named weapons, monsters, bosses, treasure and curses"
_MOST_NAMED = 8


@dataclass(frozen=True)
class Cut:
    """A kind, and the picture that it was cut from."""

    cut: CutKind
    source: str
    #: Reads the picture again, as a hundred photographs are too large to hold.
    content: Callable[[], bytes]

    def original(self) -> Picture:
        return original_preview(self.content(), self.source)


@dataclass
class Materials:
    #: Empty if no folder gives one.
    name: str = ""
    wording: Wording = field(default_factory=Wording)
    cuts: list[Cut] = field(default_factory=list)
    has_pages: bool = False
    deck: Deck | None = None
    backgrounds: dict[str, Picture] = field(default_factory=dict)


@dataclass(frozen=True)
class _File:
    #: Its folder or zip as it was given, and its path in that.
    folder: str
    name: str
    listed: ListedFile

    @property
    def source(self) -> str:
        return str(PurePosixPath(self.folder, self.name))

    def note(self, cause: str) -> None:
        warnings.warn(f"{self.source}: {cause}", InputWarning, stacklevel=2)


def load_materials(paths: Sequence[PathLike], wording: Wording, *, outputs: Collection[Path] = ()) -> Materials:
    """Every bad file is named in one error. `outputs` are files to be written, which an earlier run may have left."""
    reader = _MaterialsReader(str(paths[0]) if len(paths) == 1 and _holds_files(as_path(paths[0])) else "", outputs)
    for path in dict.fromkeys(map(as_path, paths)):
        reader.add(path)
    return reader.read(wording)


def _holds_files(path: Path) -> bool:
    return path.is_dir() or path.suffix.casefold() == ".zip"


class _MaterialsReader:
    def __init__(self, source: str, outputs: Collection[Path]) -> None:
        self._defects = Defects(source)
        self._outputs = {path.resolve() for path in outputs}
        self._found = Materials()
        self._pictures: list[tuple[Category, _File]] = []
        self._drawings: list[Drawing] = []
        self._others: dict[str, _File] = {}
        self._old_names: set[str] = set()

    def add(self, path: Path) -> None:
        if not os.path.lexists(path):
            raise InputError(f"no such {'file' if path.suffix else 'folder'}", source=str(path))
        if not _holds_files(path):
            with self._defects.at(""):
                self._add_pages(read_bytes(path), readable_name(str(path)))
            return
        listed = folder_files(path) if path.is_dir() else zip_files(path, str(path))
        files = {name: _File(str(path), name, file) for name, file in listed.items()}
        roles = sort_files({name: file.listed.changed for name, file in files.items()})
        typed = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps the name that was typed
        title = roles.name or game_name(readable_name(typed.name if path.is_dir() else typed.stem))
        self._found.name = self._found.name or title
        self._found.wording = self._found.wording.over(Wording(roles.language))
        self._add_sorted(files, roles)

    def _add_sorted(self, files: dict[str, _File], roles: Sorted) -> None:
        self._pictures += [(category, files[name]) for name, category in roles.pictures.items()]
        self._check_count()
        for name, cause in roles.passed_over.items():
            files[name].note(f"passed over; {cause}")
        for role, name in roles.others.items():
            if (first := self._others.setdefault(role, files[name])) is not files[name]:
                files[name].note(f"passed over; {first.source} is used instead")
        strays: dict[PurePosixPath, list[str]] = {}
        for name in roles.loose:
            if self._is_old_output(files[name].listed.on_disk):
                continue
            if len(roles.loose) > MAX_PICTURES or not self._try_pages(files[name]):
                path = PurePosixPath(files[name].source)
                strays.setdefault(path.parent, []).append(path.name)
        for folder, names in strays.items():
            listing = ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
                len(names) > _MOST_NAMED
            )
            remedy = f"did you mean {quote(near)}?" if (near := nearest(folder.name, _FOLDERS)) else _SORTING
            message = f"{folder}: passed over, as neither in a category nor a drawing page: {listing}; {remedy}"
            warnings.warn(message, InputWarning, stacklevel=2)

    def _is_old_output(self, path: Path | None) -> bool:
        """An earlier run's PDF or plot is no input. A drawing page is, and must not be written over."""
        if path is None or path.resolve() not in self._outputs:
            return False
        with suppress(NoPageError, OSError):
            read_pages(path.read_bytes(), str(path))
            raise InputError("this drawing page would be written over; choose another name", source=str(path))
        return True

    def _try_pages(self, file: _File) -> bool:
        """Whether a loose file shows a drawing page. One that can't be read as one is no reason to refuse a folder."""
        if file.name.casefold().endswith(".svg"):
            return False
        try:
            self._add_pages(file.listed.read(), file.source)
        except NoPageError:
            return False
        except InputError as error:
            self._check_count()
            file.note(f"passed over. {' '.join(error.defects)}")
        return True

    def _add_pages(self, content: bytes, source: str) -> None:
        drawings = read_pages(content, source)
        if not drawings:
            warnings.warn(f"{source}: all the boxes of this drawing page are empty", InputWarning, stacklevel=2)
        self._drawings += drawings
        self._check_count()

    def _check_count(self) -> None:
        with blame(self._defects.source):
            within_limit(len(self._pictures) + len(self._drawings), MAX_PICTURES, "pictures in a game")

    @contextmanager
    def _reading(self, file: _File) -> Iterator[None]:
        """Errors are listed under the folder's name, so they drop that."""
        with self._defects.at(""):
            try:
                yield
            except InputError as error:
                if self._defects.source:
                    error.source = (error.source or file.source).replace(file.source, file.name, 1)
                raise

    def read(self, wording: Wording) -> Materials:
        found = self._found
        if file := self._others.get("words"):
            with self._reading(file):
                wording = wording.over(Wording.from_text(decode(file.listed.read(), file.source), file.source))
        found.has_pages = bool(self._drawings)
        found.wording = wording.over(Wording(self._drawings[0].language) if self._drawings else found.wording)
        self._cut_pictures()
        self._cut_drawings()
        # With a picture that failed, the cards and words that name it would be blamed too.
        if not self._defects.found:
            self._check_words()
            if file := self._others.get("cards"):
                with self._reading(file):
                    kinds = [one.cut.kind for one in found.cuts]
                    found.deck = parse_deck(
                        file.listed.read(), file.source, kinds=[*kinds, *found.wording.category_words]
                    )
        for side, file in self._others.items():
            if side in ("front", "back"):
                with self._reading(file):
                    found.backgrounds[side] = parse_background(file.listed.read(), file.source)
        if not (found.cuts or found.deck or found.backgrounds or self._defects.found):
            self._defects.add(
                "", f"no pictures or drawings were found; photograph a filled drawing page, or {_SORTING}"
            )
        self._defects.raise_any()
        return found

    def _cut_pictures(self) -> None:
        taken: dict[str, tuple[Category, _File]] = {}
        # Of two pictures with one name, the one that lies less deep is kept.
        for category, file in sorted(self._pictures, key=lambda picture: picture[1].name.count("/")):
            with self._reading(file):
                name, value = kind_named(file.name)
                first_category, first = taken.setdefault(name.removesuffix(KEEP_TILE), (category, file))
                if first is file:
                    self._cut_picture(file, name, category, value)
                elif first_category == category:
                    file.note(f"passed over; {first.name} has the same name. To use both, rename one")
                else:
                    raise InputError(f"{first.name} is the kind {quote(name)} too; rename one")

    def _cut_picture(self, file: _File, name: str, category: Category, value: int | None) -> None:
        if value and category in FRONT_CATEGORIES:
            file.note(f"a {category} has no value, so ={value} was not used")
            value = None
        bare = name.removesuffix(KEEP_TILE)
        new_name = self._found.wording.for_kind(bare)[0] + name[len(bare) :]
        cut = cut_kind(new_name, category, file.listed.read(), file.source, value=value)
        self._keep(bare, Cut(cut, file.source, file.listed.read))

    def _cut_drawings(self) -> None:
        wording = self._found.wording
        with using_language(wording.language):
            names = Names(wording.language, wording.category_words)
            drawings = named(self._drawings, taken=[one.cut.kind.name for one in self._found.cuts], names=names)
        for drawing in drawings:
            source = f"{drawing.source}: {drawing.name}"
            renamed = replace(drawing, name=wording.for_kind(drawing.name)[0], source=source)
            with self._defects.at(""):
                try:
                    self._keep(drawing.name, Cut(renamed.cut(), source, renamed.as_file))
                except BlankPictureError:
                    warnings.warn(f"{source}: passed over, as it is too faint", InputWarning, stacklevel=2)

    def _keep(self, old_name: str, new: Cut) -> None:
        kind = replace(new.cut.kind, plural=fold(self._found.wording.for_kind(old_name)[1]))
        if twin := next((one for one in self._found.cuts if one.cut.kind.name == kind.name), None):
            raise InputError(f"{twin.source} is the kind {quote(kind.name)} too; rename one", source=new.source)
        new.cut.warn(new.source)
        self._old_names.add(old_name)
        self._found.cuts.append(replace(new, cut=replace(new.cut, kind=kind)))

    def _check_words(self) -> None:
        for key in self._found.wording.words:
            if key not in self._old_names and not category_named(key):
                known = [*sorted(self._old_names), "weapon", "monster", "boss", "treasure", "curse"]
                self._defects.add("", f"a word is given for {quote(key)}, which is no kind; {suggest(key, known)}")
