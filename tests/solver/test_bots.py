import csv
import json
import pickle
from dataclasses import replace

import pytest
import shapely

import tearsim
from support.plain import DECK, icon, row, sheet
from support.solver import game_sheet
from tearsim.play.bots import BOTS, bot_move
from tearsim.play.observation import observe
from tearsim.quest.cards import Goal, Quest
from tearsim.quest.settings import torn_length
from tearsim.quest.standings import goal_points

PAGE = game_sheet(4)
SETTINGS = tearsim.Settings(neck=3, meter=150, from_edge=True)


def new_game(page=PAGE, monsters=("skeleton", "slime", "bird")):
    return tearsim.new_game(page, DECK, ["Bot"], boss="greedy-dragon", monsters=monsters, settings=SETTINGS)


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_keeps_to_the_meter_and_starts_each_tear_at_an_edge(bot):
    game = new_game()
    for number in range(3):
        paper, move = game.paper("Bot"), bot_move(bot, observe(game, "Bot"), number)
        torn = [paper.edges]
        for tear in move.tears:
            start = shapely.Point(tear.points[0])
            assert not paper.shape.contains(start) or shapely.distance(start, torn).min() <= SETTINGS.snap
            torn.append(shapely.LineString(tear.points))
        assert sum(torn_length(paper, tear.points) for tear in move.tears) <= SETTINGS.meter
        game = game.play("Bot", move.tears, keep=move.keep)
    assert tearsim.replay(game).players[0].total > 0


def test_an_observation_holds_nothing_of_the_cards_to_come():
    first, second = (
        observe(new_game(monsters=("skeleton", *later)), "Bot") for later in [("slime", "bird"), ("goblin", "slime")]
    )
    assert vars(first) == vars(second)
    chances = {card.id: chance for card, chance in first.later}
    assert chances == {"greedy-dragon": 1, "bird": 2 / 3, "goblin": 2 / 3, "slime": 2 / 3}


def test_a_move_repeats_in_another_process_and_wobbles_with_the_seed():
    seen = observe(new_game(), "Bot")
    move = bot_move("regular", seen, 1)
    assert move == bot_move("regular", pickle.loads(pickle.dumps(seen)), 1)
    assert move.tears != bot_move("regular", seen, 2).tears


def test_the_novice_ignores_the_back():
    moves = [bot_move("novice", observe(new_game(page), "Bot"), 0) for page in (PAGE, replace(PAGE, back=()))]
    assert moves[0].tears
    assert moves[0] == moves[1]


@pytest.fixture(scope="module")
def simulation():
    return tearsim.simulate(PAGE, ["novice", "Expert", "novice"], deck=DECK, games=2, length=150, seed=1, workers=1)


def test_a_simulation_sums_up_its_games_goals_included(simulation):
    assert [player.name for player in simulation.players] == ["Novice", "Expert", "Novice 2"]
    standings = [tearsim.replay(game) for game in simulation.games()]
    for seat, player in enumerate(simulation.players):
        assert player.totals == tuple(each.players[seat].total for each in standings)
        assert sum(player.rounds) == pytest.approx(player.mean)
        assert player.win_rate == sum((player.name in each.winners) / len(each.winners) for each in standings) / 2
    assert simulation.players[1].mean > simulation.players[0].mean
    assert len(rows := simulation.rows()) == 2 * 3 * 3
    assert sum(row["goal_points"] for row in rows) > 0


def test_the_command_writes_records_and_rows_and_workers_change_nothing(cli, tmp_path):
    tearsim.save_sheet(replace(PAGE, deck=DECK), tmp_path / "sheet.json")
    flags = ["--player", "novice", "--games", 2, "--length", 100, "--workers", 2]
    printed = json.loads(cli("simulate", "sheet.json", *flags, "--out", "a/b", "--csv", "rows.csv", "--json").stdout)
    page = tearsim.load_sheet(tmp_path / "sheet.json")
    assert printed == tearsim.simulate(page, ["novice"], games=2, length=100, workers=1).to_dict()
    records = [tearsim.replay(path) for path in sorted((tmp_path / "a" / "b").iterdir())]
    assert [record.players[0].total for record in records] == printed["players"][0]["totals"]
    assert records[0].game.deck == DECK
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        assert sum(int(row["score"]) for row in csv.DictReader(file)) == 2 * printed["players"][0]["mean"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": ["export"]}, "did you mean 'expert'"),
        ({"players": "expert"}, "must be a list of bots"),
        ({"players": []}, "at least one player"),
        ({"games": 0}, "games must be"),
        ({"games": 10_001}, "limit of 10,000 games"),
        ({"boss": "tough-cyclops"}, "does not suit this sheet"),
        ({"hand": "wobbly"}, "unknown hand"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(tearsim.InputError, match=message):
        tearsim.simulate(PAGE, **{"players": ["novice"], **options})


def goal_game(measure, best, points, players=("Ann", "Bob")):
    """Axes and skeletons that make two small pieces or one large, and the goal in every round."""
    goals = [card_with_goal(f"goal-{n}", measure, best, points) for n in range(3)]
    deck = tearsim.Deck((*DECK.cards, *goals))
    front = [*row("axe", "skeleton", "skeleton", "skeleton"), icon("axe", 50, 10), icon("dragon", 50, 50)]
    front += [*row("tome", "slime", y=90), icon("bow", 90, 90), icon("bird", 90, 70)]
    deal = {"boss": "cursed-dragon", "monsters": ["slime", "bird", "skeleton"], "bonuses": goals}
    game = tearsim.new_game(sheet(front), deck, players, **deal, settings=tearsim.Settings(meter=600, neck=3))
    return game.play("Ann", []).play("Ann", [])


def card_with_goal(name, measure, best, points):
    return tearsim.Card(name, "bonus", name, goal=Goal(measure, best, points))


def scoring(result):
    return [piece for piece in result.pieces if piece.points]


def test_advice_and_bots_give_up_points_for_a_goal_only_if_it_is_worth_more():
    for points, pieces in [(0, 1), (9, 2)]:
        game = goal_game("pieces", "most", points)
        assert len(scoring(tearsim.advise(game, "Ann", effort=1).result)) == pieces
        assert len(scoring(game.preview("Ann", bot_move("regular", observe(game, "Ann"), 0).tears))) == pieces


@pytest.mark.parametrize(
    ("measure", "best"),
    [
        ("piece-area", "least"),
        ("piece-area", "most"),
        ("piece-length", "least"),
        ("piece-icons", "least"),
        ("paper-left", "most"),
    ],
)
def test_advice_does_better_at_a_goal_than_it_would_without_one(measure, best):
    plain, aimed = (tearsim.advise(goal_game(measure, best, points), "Ann", effort=1).result for points in (0, 9))
    assert goal_points(Goal(measure, best, 9), [plain, aimed]) == [0, 9]


def test_the_expert_saves_icons_that_later_cards_pay_more_for_and_the_regular_does_not():
    def monster(name, points):
        return tearsim.Card(name, "monster", name, (Quest((("slime", 1),), points),))

    deck = tearsim.Deck((DECK["cursed-dragon"], monster("poor", 1), monster("rich", 9), monster("richer", 10)))
    page = sheet([icon("slime", 10, 10), icon("slime", 90, 10), icon("slime", 10, 90), icon("dragon", 60, 60)])
    totals = {}
    for bot in ("regular", "expert"):
        game = tearsim.new_game(page, deck, ["Bot"], monsters=["poor", "rich", "richer"])
        for number in range(3):
            move = bot_move(bot, observe(game, "Bot"), number)
            game = game.play("Bot", move.tears, keep=move.keep)
        totals[bot] = tearsim.replay(game).players[0].total
    assert totals["regular"] == 3
    assert totals["expert"] >= 27
