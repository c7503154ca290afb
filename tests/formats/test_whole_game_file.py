"""A sheet carries its deck, pictures and backgrounds."""

import json

import pytest

import tearsim
from support.svg import SAMPLES
from tearsim.formats.loading import deck_for

SAMPLE = SAMPLES / "sheet-v2.json"
EXTRA = {
    "cards": [{"id": name, "type": "boss", "quests": [{"front": {"fish": 1}, "points": 9}]} for name in ("a", "shoal")]
}


def test_the_deck_is_the_one_given_or_the_sheets_or_the_built_in_one(tmp_path):
    sheet = tearsim.load_sheet(SAMPLE)
    assert deck_for(tearsim.load_sheet("meadow")) == tearsim.load_deck()
    assert deck_for(sheet) is sheet.deck
    assert list(deck_for(sheet, EXTRA)) == ["a", "shoal"]
    (tmp_path / "more.csv").write_text("card,type,needs,points\nA,boss,2 fish,4\n")
    added = deck_for(sheet, add=[EXTRA, tmp_path / "more.csv"])
    assert {card.id: card.quests[0].points for card in added.values()} == {
        "shoal": 9,
        "slime": 2,
        "bird": 2,
        "bones": 2,
        "a": 4,
    }


def test_a_deck_saved_as_csv_comes_back(tmp_path):
    deck = tearsim.load_sheet(SAMPLE).deck
    tearsim.save_deck(deck, tmp_path / "cards.csv")
    assert tearsim.load_deck(tmp_path / "cards.csv") == deck


def test_a_record_holds_pictures_but_not_scans_and_uses_its_sheets_deck():
    record = json.loads((SAMPLES / "game-v2.json").read_text("utf-8"))
    del record["deck"]
    game, sheet = tearsim.load_game(record), tearsim.load_sheet(SAMPLE)
    assert (game.deck, game.sheet.front, game.sheet.front_picture) == (sheet.deck, sheet.front, sheet.front_picture)
    assert (game.sheet.back_scan, tearsim.replay(game).players[0].total) == (None, 6)


def test_a_background_covers_the_paper_in_its_own_proportions():
    sheet = tearsim.load_sheet(SAMPLE)
    assert (sheet.background("front").box, sheet.background("back")) == ((0, -20, 120, 100), None)


def test_a_moved_icon_takes_its_picture_along():
    icon = tearsim.load_sheet(SAMPLE).front[-1].moved(1, 2)
    assert icon.pictured.box == icon.silhouette.bounds == (91, 52, 111, 72)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": "fish.png"}, "expected a picture as"),
        ({"data": "data:image/png;base64,iVBORw0KGgoAAAANSUhE"}, "damaged or cut short"),
        ({"data": "data:image/svg+xml;base64,PHN2Zy8+"}, "must be a PNG, JPEG, WebP"),
        ({"box": [0, 0, 0, 9]}, "can't be empty"),
    ],
)
def test_a_bad_picture_in_a_sheet_is_named(change, cause):
    data = json.loads(SAMPLE.read_text("utf-8"))
    data["kinds"]["fish"]["picture"] |= change
    with pytest.raises(tearsim.InputError, match=rf"kinds\.fish\.picture: .*{cause}"):
        tearsim.load_sheet(data)


def test_new_art_replaces_a_kinds_picture_and_a_new_value_keeps_it(tmp_path):
    (tmp_path / "disc.svg").write_text('<svg><circle r="5"/></svg>')
    for path, has_picture in ((tmp_path / "disc.svg", False), (None, True)):
        sheet = tearsim.load_sheet(SAMPLE, kinds=[tearsim.load_kind("fish", "boss", path)])
        assert bool(sheet.front[0].pictured) == has_picture
