"""The JSON Schemas of the main game's files, made from the readers' own models. `make schemas` rewrites them."""

from pydantic.json_schema import GenerateJsonSchema

from tearsim.formats.builtin import DATA
from tearsim.formats.deck_json import DeckModel
from tearsim.formats.game_json import GameModel
from tearsim.formats.sheet_json import SheetModel
from tearsim.formats.tears import TearsModel

MODELS = {"sheet": SheetModel, "deck": DeckModel, "tears": TearsModel, "game": GameModel}


class _ForPeople(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False

    def model_schema(self, schema):
        described, model = super().model_schema(schema), schema["cls"]
        described["title"] = model.__name__.removesuffix("Model")
        if model in MODELS.values():
            described["properties"]["format"] = {"const": model.FORMAT}
            described["properties"]["version"] = {"type": "integer", "minimum": 1, "maximum": model.VERSION}
        if model is SheetModel:
            described |= {"required": ["front"], "oneOf": [{"required": ["size"]}, {"required": ["outline"]}]}
        return described


def _with_references(value, definitions):
    """Pydantic inlines a model or refers to it by which models have been used so far. This always refers."""
    if isinstance(value, list):
        return [_with_references(item, definitions) for item in value]
    if not isinstance(value, dict):
        return value
    value = {key: _with_references(item, definitions) for key, item in value.items()}
    if "title" not in value or value.get("additionalProperties") is not False:
        return value
    definitions.setdefault(name := f"{value['title']}Model", value)
    return {"$ref": f"#/$defs/{name}"}


def schema(name):
    described = MODELS[name].model_json_schema(schema_generator=_ForPeople)
    definitions = {}
    _with_references(described.pop("$defs", {}), definitions)
    described["properties"] = _with_references(described["properties"], definitions)
    if name == "tears":
        described = {"anyOf": [described, described["properties"]["tears"]]}
    return {"$schema": _ForPeople.schema_dialect, "$defs": dict(sorted(definitions.items())), **described}


def schema_file(name):
    return DATA / "schemas" / f"{name}.schema.json"


if __name__ == "__main__":
    from tearsim.files.json_text import write_json

    for name in MODELS:
        write_json(schema_file(name), schema(name))
