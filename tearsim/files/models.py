"""Checking parsed JSON against pydantic models, with every defect named and placed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, NoReturn, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from tearsim.errors import Defect, InputError, LimitError, quote, step, suggest
from tearsim.files.json_text import parse_json

MAX_DEFECTS = 500


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _folded(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


#: Lets `3.0` stand for 3, as spreadsheets and JSON Schema do. Put it after any Field in the annotation.
Whole = BeforeValidator(_whole)
#: Makes a name match whatever its letter case and outer spaces.
Folded = BeforeValidator(_folded)


class Model(BaseModel):
    """An object in a file. Strict: `true`, `"3"` and NaN are not numbers, and arrays must be typed as lists."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True, defer_build=True)

    notes: Annotated[str, Field(description="Free text.")] = ""


class Document(Model):
    """The top object of a file. A subclass sets FORMAT, and VERSION to the newest, which it writes."""

    FORMAT: ClassVar[str]
    VERSION: ClassVar[int] = 1

    schema_url: Annotated[str, Field(alias="$schema")] = ""
    format: Annotated[str, Folded] = ""
    version: Annotated[int, Field(ge=1), Whole] = 1

    @classmethod
    def header(cls) -> dict[str, Any]:
        return {"format": cls.FORMAT, "version": cls.VERSION}


M = TypeVar("M", bound=Model)


class Defects:
    """Collects all that is wrong with one file, so that the user can fix it in one go."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.found: list[Defect] = []

    def add(self, place: str, cause: str) -> None:
        if len(self.found) >= MAX_DEFECTS:
            raise InputError(*self.found, "... and more: reading stopped here", source=self.source)
        self.found.append(Defect(cause, place))

    def refuse(self) -> NoReturn:
        raise InputError(*self.found, source=self.source)

    def raise_any(self) -> None:
        if self.found:
            self.refuse()

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note an input error raised inside, and go on. A limit stops the reading at once."""
        try:
            yield
        except LimitError as error:
            # A file within a folder is named by its own error.
            within = error.source if error.source != self.source else ""
            causes = (": ".join(filter(None, (place, within, cause))) for cause in error.defects)
            raise LimitError(*self.found, *causes, source=self.source) from None
        except InputError as error:
            for cause in error.defects:
                self.add(place, f"{error.source}: {cause}" if error.source else cause)

    def parse(self, text: str) -> Any:
        data, repeated = parse_json(text, self.source)
        for defect in repeated:
            self.add("", defect)
        return data

    def read(self, model: type[M], data: object, place: str = "") -> M | None:
        """The object as a model. Bad optional keys are noted and left out, so that checking can go on."""
        if not isinstance(data, Mapping):
            self.add(place, f"expected an object {{...}}, got {quote(data)}")
            return None
        if issubclass(model, Document):
            self._check_header(model, data, place)
        try:
            return model.model_validate(dict(data))
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        for error in errors:
            self._note(model, error, place)
        bad = {error["loc"][0] for error in errors if error["loc"]}
        try:
            return model.model_validate({key: value for key, value in data.items() if key not in bad})
        except ValidationError:
            return None

    def _check_header(self, model: type[Document], data: Mapping[str, object], place: str) -> None:
        # Nothing else in a file of another format or version is worth reporting.
        name, version = _folded(data.get("format", model.FORMAT)), data.get("version", 1)
        if name != model.FORMAT:
            self.add(step(place, "format"), f"expected {model.FORMAT!r}, got {quote(name)}")
            self.refuse()
        if isinstance(version, int | float) and version > model.VERSION:
            cause = (
                f"version {quote(version)} is newer than this tearsim reads (up to {model.VERSION}); upgrade tearsim"
            )
            self.add(step(place, "version"), cause)
            self.refuse()

    def _note(self, model: type[Model], error: ErrorDetails, place: str) -> None:
        path = error["loc"]
        match error["type"]:
            case "extra_forbidden":
                *path_to_owner, key = path
                cause = f"unknown key {quote(key)}; {suggest(str(key), _keys(_owner(model, path_to_owner)))}"
                path = tuple(path_to_owner)
            case "missing":
                cause, path = f"the key {quote(path[-1])} is missing", path[:-1]
            case "too_long":
                cause = f"over the limit of {error['ctx']['max_length']:,} items"
            case "value_error":
                cause = str(error["ctx"]["error"])
            case "model_type":
                cause = f"expected an object {{...}}, got {quote(error['input'])}"
            case _:
                cause = f"{error['msg'].removeprefix('Input ')}, got {quote(error['input'])}"
        for key in path:
            place = step(place, key)
        self.add(place, cause)


def read_document(model: type[M], text: str, source: str) -> M:
    """A whole JSON file as one model, or an error that lists every defect."""
    defects = Defects(source)
    document = defects.read(model, defects.parse(text))
    if document is None or defects.found:
        defects.refuse()
    return document


def _keys(model: type[Model]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _owner(model: type[Model], path: Iterable[str | int]) -> type[Model]:
    """The model of the object that a path leads to."""
    for key in path:
        if field := model.model_fields.get(str(key)):
            model = next(_models_in(field.annotation), model)
    return model


def _models_in(annotation: object) -> Iterator[type[Model]]:
    if isinstance(annotation, type) and issubclass(annotation, Model):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
