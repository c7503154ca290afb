"""All that the editor's page needs and that no edit changes."""

from functools import cache

from tearsim.design.balance.rating import MARKS
from tearsim.design.generate.presets import PAGES, PRESETS, SIZES, size_of
from tearsim.draw.print import printer
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.folder import PICTURE_SUFFIXES
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.loading import load_deck
from tearsim.formats.pictures.cutout import DEFAULT_CUTOUT
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.language import ENGLISH, language_names, using_language
from tearsim.paper.wobble import HANDS
from tearsim.quest.conditions import BACK_WILDS, CONDITIONS
from tearsim.quest.icons import FRONT_CATEGORIES
from tearsim.quest.settings import NECK
from tearsim.quest.sheet import SCENERIES
from tearsim.quest.words import goal_choices
from tearsim.solver.limits import LENGTH
from tearsim.table.views import View, kind_view


@cache
@using_language(ENGLISH)
def stock() -> View:
    fields = ("key", "form", "label", "about", "default")
    return {
        "looks": {name: kind_view(kind) | {"size": size_of(kind, {})} for name, kind in built_in_kinds().items()},
        "deck": deck_to_dict(load_deck()),
        "conditions": [{field: getattr(condition, field) for field in fields} for condition in CONDITIONS.values()],
        "backWilds": list(BACK_WILDS),
        "goals": goal_choices(),
        "sizes": SIZES,
        "frontCategories": FRONT_CATEGORIES,
        "pages": PAGES,
        "presets": {name: {"gap": preset.gap} for name, preset in PRESETS.items()},
        "sceneries": SCENERIES,
        "pictures": ",".join(PICTURE_SUFFIXES),
        "cutout": DEFAULT_CUTOUT.to_json(),
        "languages": language_names(),
        "marks": {key: {"title": mark.title, "meaning": mark.meaning} for key, mark in MARKS.items()},
        "hands": list(HANDS),
        "length": LENGTH,
        "neck": NECK,
        "formats": SHEET_FORMATS,
        "printer": {"pages": list(printer.PAGES), "margin": printer.MARGIN},
    }
