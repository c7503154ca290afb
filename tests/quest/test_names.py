"""Counts, verdicts and card tables in the players' language and the maker's words."""
# ruff: noqa: RUF001

import json

import pytest
from PIL import Image, ImageDraw

import tearsim
from support.plain import across, card, icon, row, score, sheet
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.language import language_codes, using_language
from tearsim.quest.grammar import plural
from tearsim.quest.names import USUAL_NAMES, category_named, title
from tearsim.quest.words import goal_text

TRIANGLE = [{"polygon": [[0, 0], [9, 0], [0, 9]], "fill": "#808080"}]
FARM = {
    "size": [100, 100],
    "language": "ES-mx",
    "author": "Ana <b>",
    "rules": "Uno.\n{dos}",
    "words": {"weapon": "herramienta", "monster": {"name": "animal", "plural": "animales"}},
    "kinds": {
        "pez": {"category": "monster", "plural": "peces", "art": TRIANGLE},
        "ratón": {"category": "monster", "art": TRIANGLE},
        "pala": {"category": "weapon", "art": TRIANGLE},
    },
    "front": [icon("pez", 10, 10), icon("ratón", 30, 10), icon("pala", 10, 60)],
}


def farm(**changes):
    return tearsim.load_sheet(FARM | changes)


@pytest.mark.parametrize(
    ("written", "read", "expected"),
    [
        ("es", "es", "2 peces, 2 × ratón, 2 × pala, 2 espadas, 2 animales, 2 × herramienta"),
        ("es", "en", "2 peces, 2 × ratón, 2 × pala, 2 swords, 2 animales, 2 × herramienta"),
        ("en", "de", "2 peces, 2 × ratón, 2 × pala, 2 Schwerter, 2 animales, 2 × herramienta"),
        ("de", "de", "2 Peces, 2 × Ratón, 2 × Pala, 2 Schwerter, 2 animales, 2 × herramienta"),
        (None, "en", "2 peces, 2 × ratón, 2 palas, 2 swords, 2 animales, 2 herramientas"),
    ],
)
def test_an_english_plural_goes_only_on_an_english_name_for_an_english_reader(written, read, expected):
    names = farm(language=written).names
    with using_language(read):
        slots = ("pez", "ratón", "pala", "sword", "any-monster", "any-weapon")
        assert ", ".join(names.counted(2, slot) for slot in slots) == expected


@pytest.mark.parametrize("noun", ["crabs", "bananas", "dinos", "kiwis", "mice", "children", "snowmen", "monster 1"])
def test_a_plural_gets_no_second_one(noun):
    assert plural(noun) == noun


def test_a_makers_own_picture_keeps_its_name_though_a_built_in_kind_has_it(tmp_path):
    image = Image.new("RGBA", (60, 60))
    ImageDraw.Draw(image).ellipse((10, 5, 50, 55), "red")
    image.save(tmp_path / "tome.png")
    own = tearsim.load_kind("tome", "weapon", tmp_path / "tome.png")
    data = {"size": [50, 50], "language": "fr", "front": [icon("tome", 10, 10)]}
    with using_language("fr"):
        shown = [tearsim.load_sheet(data, kinds=kinds).names.one("tome") for kinds in ([own], [])]
    assert shown == ["tome", "grimoire"]


def test_a_german_name_keeps_its_sharp_s_through_a_saved_file(tmp_path):
    kinds = {"Gießkanne": {"category": "weapon", "art": TRIANGLE}}
    tearsim.save_sheet(farm(language="de", kinds=kinds, front=[icon("GIESSKANNE", 10, 10)]), tmp_path / "a.json")
    page = tearsim.load_sheet(tmp_path / "a.json")
    assert (page.front[0].id, page.names.icons(page.front)) == ("giesskanne-1", "1 Gießkanne")


def test_a_verdict_uses_the_makers_words_in_each_readers_language():
    quest = card({"front": {"any-weapon": 1, "pez": 3}, "points": 5})
    piece = score(farm(), [across(30)], quest).pieces[1]
    assert piece.message.endswith("it still needs 1 herramienta and 2 peces and has 1 ratón too many.")
    with using_language("es"):
        assert piece.message.endswith("aún faltan 1 herramienta y 2 peces y sobra 1 ratón.")


def test_a_sheets_words_survive_json_svg_and_a_record(tmp_path):
    before = farm()
    assert (before.language, before.author, before.rules) == ("es", "Ana <b>", "Uno.\n{dos}")
    for name in ("a.json", "a.svg"):
        tearsim.save_sheet(before, tmp_path / name)
        assert tearsim.load_sheet(tmp_path / name) == before
    saved = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert (saved["words"], saved["kinds"]["pez"]["plural"]) == (FARM["words"], "peces")
    monsters = ["skeleton", "slime", "bird"]
    record = {"sheet": saved, "boss": "b", "monsters": monsters, "players": [{"name": "A", "rounds": []}]}
    cards = [{"id": n, "type": "monster", "quests": [{"front": {"pez": 1}, "points": 1}]} for n in ("b", *monsters)]
    cards[0]["type"] = "boss"
    tearsim.save_game(tearsim.load_game(record | {"deck": {"cards": cards}}), tmp_path / "game.json")
    assert tearsim.load_game(tmp_path / "game.json").sheet == before


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"language": "klingon"}, r"language: unknown language 'klingon'; choose from en .*es \(Español\).*ja"),
        ({"words": {"wepon": "tool"}}, "did you mean 'weapon'"),
        ({"words": {"boss": " "}}, "words.boss.*blank"),
        ({"words": {"boss": 3}}, "words.boss"),
    ],
)
def test_bad_words_are_refused_with_their_place(changes, words):
    with pytest.raises(tearsim.InputError, match=words):
        farm(**changes)


def test_every_built_in_name_is_translated():
    english = [*built_in_kinds(), *(each.name for each in tearsim.load_deck().cards), "Meadow 7", "Den"]
    with using_language("ja"):
        shown = [USUAL_NAMES.one(name) if name in built_in_kinds() else title(name) for name in english]
    assert [name for name in shown if name.isascii()] == []
    assert [USUAL_NAMES.one(name) for name in built_in_kinds()] == list(built_in_kinds())


def test_keys_ids_codes_and_scores_are_the_same_in_every_language():
    page = sheet([*row("tome", "slime", y=10), *row("axe", "bow", y=35), icon("bird", 10, 50), icon("cyclops", 40, 75)])
    seen = {}
    for code in language_codes():
        with using_language(code):
            data = score(page, [across(y) for y in (20, 42, 50, 60)], "slime", "lonely-phantom", "duel").to_dict()
        seen[tuple(piece.pop("message") for piece in data["pieces"])] = data
    first, *others = seen.values()
    assert others == [first] * 4
    assert first["total"] > 0


@pytest.mark.parametrize(
    ("name", "category"),
    [("Armas", "weapon"), ("SCHÄTZE", "treasure"), ("maledictions", "curse"), ("ボス", "boss"), ("fotos", None)],
)
def test_a_folder_may_be_named_in_any_language(name, category):
    assert category_named(name) == category


def table(tmp_path, text, kinds=()):
    (tmp_path / "cards.csv").write_text(text, "utf-8")
    return tearsim.load_deck(tmp_path / "cards.csv", kinds=kinds)


ENGLISH_TABLE = """card,type,needs,points,corner,back,max area,goal
A,boss,2 swords + any boss,6,yes,2 coins,912.5,
B,monster,3 different weapons + axe,4,no,,,
C,bonus,,3,,,,most pieces
"""


@pytest.mark.parametrize(
    "text",
    [
        "Carta;Tipo;Necesita;Puntos;Esquina;Detrás;Área máxima;Objetivo\n"
        "A;jefe;dos espadas y cualquier jefe;6 puntos;sí;2 monedas;912,5;\n"
        "B;Monstruo;3 armas distintas + un hacha;4;no;;;\nC;extra;;3;;;;más trozos\n",
        "Karte;Typ;Braucht;Punkte;Ecke;Rückseite;größte Fläche;Ziel\n"
        "A;Boss;2 Schwerter und ein beliebiger Boss;6;ja;2 Münzen;912,5;\n"
        "B;Monster;3 verschiedene Waffen + Axt;4;nein;;;\nC;Bonus;;3;;;;die meisten Stücke\n",
        "carte;type;demande;points;coin;verso;surface maximale;objectif\n"
        "A;boss;2 épées et n’importe quel boss;6;oui;2 pièces;912,5;\n"
        "B;monstre;3 armes différentes + une hache;4;non;;;\nC;bonus;;3;;;;le plus de morceaux\n",
        "カード,種類,必要なもの,点数,角,うら,最大面積（mm²）,目標\n"
        "A,ｂｏｓｓ,剣２本＋ボス,６点,○,コイン×2,９１２．５,\n"
        "B,モンスター,ちがう武器3つ、オノ,4,×,,,\nC,ボーナス,,3,,,,ピース最多\n",
    ],
)
def test_a_card_table_may_be_in_any_language(tmp_path, text):
    assert table(tmp_path, text) == table(tmp_path, ENGLISH_TABLE)


@pytest.mark.parametrize("code", ["de", "es", "fr", "ja"])
def test_the_words_on_the_built_in_cards_read_back(tmp_path, code):
    cards = tearsim.load_deck().cards
    with using_language(code):
        rows = [(each.id, quest.needs, "") for each in cards for quest in each.quests]
        rows += [(each.id, "", goal_text(each.goal)) for each in cards if each.goal]
    read = table(tmp_path, "card;needs;goal;type;points\n" + "".join(";".join(cells) + ";bonus;1\n" for cells in rows))

    def asked(each):
        return [(q.front, q.same, q.different) for q in each.quests], each.goal and (each.goal.measure, each.goal.best)

    assert list(map(asked, read.cards)) == list(map(asked, cards))


def test_a_table_finds_the_makers_plurals_and_words(tmp_path):
    page = farm()
    text = "carta,tipo,pide,puntos\nA,animal,2 peces + 2 ratones + 2 × pala + cualquier herramienta,3\n"
    (read,) = table(tmp_path, text, [*page.own_kinds, *page.words]).cards
    assert (read.type, dict(read.quests[0].front)) == ("monster", {"pez": 2, "ratón": 2, "pala": 2, "any-weapon": 1})


def test_a_makers_kind_goes_before_a_translated_built_in_one(tmp_path):
    (read,) = table(tmp_path, "card,type,needs,points\nA,boss,2 Drachen,3\n", ["Drache"]).cards
    assert read.quests[0].front == (("drache", 2),)


def test_an_english_tables_own_column_is_not_taken_for_a_foreign_heading(tmp_path):
    with pytest.warns(tearsim.errors.InputWarning, match="passed over: 'coin'"):
        (read,) = table(tmp_path, "card,type,needs,points,coin\nA,boss,axe,3,yes\n").cards
    assert not read.quests[0].corner


def test_a_numbered_kind_that_does_not_exist_is_not_taken_for_a_count(tmp_path):
    with pytest.raises(tearsim.InputError, match="unknown kind 'monstruo 3'"):
        table(tmp_path, "card,type,needs,points\nA,boss,monstruo 1 + monstruo 3,3\n", ["monstruo 1"])


def test_a_deck_is_saved_in_english_whatever_the_language(tmp_path):
    tearsim.save_deck(tearsim.load_deck(), tmp_path / "en.csv")
    with using_language("de"):
        tearsim.save_deck(tearsim.load_deck(), tmp_path / "de.csv")
    assert (tmp_path / "de.csv").read_bytes() == (tmp_path / "en.csv").read_bytes()
