"""From a folder of pictures to a game."""

import shutil
import warnings
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import tearsim
from support.drawing import page_texts
from support.svg import noted, svg
from tearsim.design.create import create, lay_out_game, untuned_game
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.materials import Cut, Materials
from tearsim.formats.own_kinds import CutKind
from tearsim.formats.pictures.coding import encoded
from tearsim.formats.pictures.cutout import Cutout

GARDEN = Path(__file__).parents[2] / "examples" / "garden"
CLEAN = "No errors and no warnings."

pytestmark = pytest.mark.filterwarnings("ignore:there is no picture of")


def kinds_of(**counts):
    art = built_in_kinds()["slime"]
    return [replace(art, name=f"{role} {n}", category=role) for role, count in counts.items() for n in range(count)]


def drawing(path, colour="teal"):
    path.parent.mkdir(parents=True, exist_ok=True)
    paper = Image.new("RGB", (120, 90), "white")
    ImageDraw.Draw(paper).polygon([(20, 70), (60, 15), (100, 70)], fill=colour)
    paper.save(path)
    return path


def test_one_command_makes_a_game_that_can_be_played_and_its_pdf(cli):
    made = cli("create", GARDEN, "--out", "g.json", "--pdf", "g.pdf", "--size", "quarter-page", "--effort", 0)
    assert made.exit_code == 0, made.output
    sheet = tearsim.load_sheet("g.json")
    assert {icon.kind.name for icon in sheet.icons} == {path.stem.split("=")[0] for path in GARDEN.glob("*/*")}
    assert (sheet.name, sheet.scenery, cli("check", "g.json").stdout) == ("Garden", "meadow", CLEAN + "\n")
    assert all(card.suits(sheet) for card in sheet.deck.cards)
    assert "4 copies, 4 to a page" in made.stdout
    text = " ".join(page_texts(Path("g.pdf").read_bytes()))
    for words in (
        "Garden How to play",
        "pumpkin treasure +2",
        "Score sheet",
        *(card.name for card in sheet.deck.cards),
    ):
        assert words in text


def test_a_folders_cards_and_background_are_kept_and_what_a_game_lacks_is_added(tmp_path):
    folder = tmp_path / "haunted_house"
    drawing(folder / "Monsters" / "ghost.jpg")
    drawing(folder / "front.png", "navy")
    (folder / "cards.csv").write_text("card,type,needs,points\nOld Wyrm,boss,dragon + 2 ghosts,11\n")
    sheet, notes = noted(create, folder, size="a6", effort=0)
    assert "the deck also gets" in notes
    assert "no picture of a boss, so the game uses the built-in dragon" in notes
    assert "no picture of a monster" not in notes
    assert (sheet.name, sheet.scenery, sheet.deck["old-wyrm"].quests[0].points) == ("Haunted House", "den", 11)
    assert (sheet.front_picture is None, sheet.back_picture is None) == (False, True)
    assert {kind.name for kind in sheet.supply if kind.category != "weapon"} == {"ghost", "dragon"}
    assert [kind.name for kind in sheet.own_kinds] == ["ghost"]


def test_a_game_is_the_same_for_a_seed_and_tuning_leaves_the_designers_points(tmp_path):
    drawing(tmp_path / "monsters" / "imp.png")
    rows = ["King,boss,cyclops,9", *(f"Imp {n},monster,imp + sword,{n}" for n in (1, 2, 3))]
    (tmp_path / "cards.csv").write_text("\n".join(["card,type,needs,points", *rows]))
    fractions = []
    untuned = create(tmp_path, size=(60, 60), effort=0)
    tuned = create(tmp_path, size=(60, 60), effort=0.02, workers=1, progress=lambda done, _: fractions.append(done))
    assert untuned == create(tmp_path, size=(60, 60), effort=0)
    assert (fractions[-1], tuned.deck, tuned.scenery) == (1, untuned.deck, untuned.scenery)
    assert not tearsim.check(tuned).errors


def test_many_kinds_get_more_paper_or_smaller_icons_or_a_refusal():
    kinds = kinds_of(weapon=4, monster=22, boss=2)
    assert lay_out_game(kinds).size == (190, 260)
    with pytest.warns(tearsim.InputWarning, match="% of their usual size"):
        small = lay_out_game(kinds, size=(80, 100))
    assert min(Counter(icon.kind for icon in small.front)[kind] for kind in kinds) >= 1
    with pytest.raises(tearsim.InputError, match="a larger size of paper"):
        lay_out_game(kinds, size=(40, 40))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("nowhere --out a.json", "nowhere: no such folder"),
        ("empty --out a.json", "weapons"),
        ("broken --out a.json", "snail.png"),
        ("broken --out a.png", "must end in .json or .svg"),
        ("broken --out a.json --pdf a.png", "must end in .pdf"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, flags, words):
    Path("empty").mkdir()
    shutil.copytree(GARDEN / "curses", "broken/monsters")
    Path("broken/monsters/snail.png").write_text("not a picture")
    refused = cli("create", *flags.split())
    assert (refused.exit_code, Path("a.json").exists()) == (2, False)
    assert words in refused.stderr


def test_a_game_has_a_boss_even_if_monsters_have_taken_both_built_in_names(tmp_path):
    drawing(tmp_path / "monsters" / "dragon.png")
    drawing(tmp_path / "monsters" / "cyclops.png")
    tearsim.save_sheet(create(tmp_path, effort=0), tmp_path / "game.json")
    game = tearsim.load_sheet(tmp_path / "game.json")
    assert len(game.deck.suited("boss", game)) == 3


def test_a_picture_past_the_limit_is_named(tmp_path):
    (tmp_path / "bosses").mkdir()
    Image.new("1", (9000, 9000)).save(tmp_path / "bosses" / "giant.png")
    with pytest.raises(tearsim.InputError, match=r"bosses/giant\.png: 9,000 × 9,000 is over the limit"):
        create(tmp_path, effort=0)


def test_a_maker_gives_words_plurals_and_an_author_in_a_file_and_by_flags(cli):
    for name in ("Armas/red", "monstruos/pez", "jefes/IMG_7"):
        drawing(Path(f"granja/{name}.png"))
    Path("granja/words.txt").write_text("# ours\nauthor = Ana, Luis\npez = pez, peces\nweapon = arma\n")
    Path("granja/cards.csv").write_text("card,type,needs,points\nRey,boss,2 peces + león,5\n", "utf-8")
    words = ("--word", "img_7=León,leones", "--word", "weapon=herramienta,herramientas")
    made = cli("create", "granja", "--out", "g.json", "--effort", 0, "--size", "a6", *words)
    assert made.exit_code == 0, made.output
    sheet = tearsim.load_sheet("g.json")
    assert (sheet.language, sheet.author) == ("es", "Ana, Luis")
    assert dict(sheet.deck["rey"].quests[0].front) == {"pez": 2, "león": 1}
    assert [sheet.names.many(slot) for slot in ("pez", "león", "any-weapon")] == ["peces", "leones", "herramientas"]
    refused = cli("create", "granja", "--out", "g.json", "--word", "pes=pez")
    assert (refused.exit_code, "did you mean 'pez'" in refused.stderr) == (2, True)


def test_the_drawings_of_a_class_are_made_smaller_to_appear_more_than_once():
    sheet, notes = noted(lay_out_game, kinds_of(weapon=4, monster=16, boss=2), preset="kids")
    assert (len(sheet.front) >= 44, "70% of their usual size" in notes) == (True, True)


def test_an_outline_shapes_the_sheet(cli):
    Path("disc.svg").write_text(svg('<circle cx="50" cy="40" r="35"/>'))
    drawing(Path("art/monsters/imp.png"))
    assert cli("create", "art", "--outline", "disc.svg", "--effort", 0, "--out", "g.json").exit_code == 0
    assert tearsim.load_sheet("g.json").paper.shape.area == pytest.approx(3.1416 * 74**2, rel=0.02)


def test_cut_outs_are_named_and_drawn_before_tuning_and_ctrl_c_replaces_no_game(cli, monkeypatch):
    @contextmanager
    def interrupting(_title):
        def progress(_fraction, _remark):
            raise KeyboardInterrupt

        yield progress

    monkeypatch.setattr("tearsim.cli.create.progress_bar", interrupting)
    drawing(Path("art/monsters/imp.png"))
    Image.effect_noise((12, 12), 90).resize((200, 200), Image.BICUBIC).save("art/monsters/fog.png")
    Path("g.json").write_text("edited since")
    for _ in range(2):  # the second run finds the first one's plot in the folder
        stopped = cli("create", "art", "--out", "g.json", "--pdf", "g.pdf", "--plot", "art/cuts.png", "--size", "a6")
        assert (stopped.exit_code, Path("g.json").read_text(), Path("g.pdf").exists()) == (130, "edited since", False)
    assert "Doubtful cut-outs: fog." in stopped.stderr
    assert Image.open("art/cuts.png").width > 500
    assert "imp" in {kind.name for kind in tearsim.load_sheet("g-unfinished.json").supply}


def test_many_photographs_are_scaled_to_fit_the_games_file():
    [kind] = kinds_of(monster=1)
    grain = encoded(Image.merge("RGB", [Image.effect_noise((1000, 1000), 90) for _ in range(3)]))
    kinds = [replace(kind, name=f"imp {n}", picture=grain) for n in range(19_000_000 // len(grain.data))]
    materials = Materials(cuts=[Cut(CutKind(kind, Cutout()), "", bytes) for kind in kinds])
    with warnings.catch_warnings(action="ignore"):
        sheet = untuned_game(materials, preset=None, name="Imps")
    assert sum(len(kind.picture.uri) for kind in sheet.own_kinds) < 18_000_000
