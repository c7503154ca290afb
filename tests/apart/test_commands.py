import json
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import pytest

from support.apart import black, moments, position, red, row
from tearsim.addons.apart import (
    Claim,
    Decline,
    Discard,
    Draw,
    Play,
    Replace,
    Score,
    Settings,
    Tear,
    choose_move,
    load_campaign,
    new_campaign,
    save_campaign,
)
from tearsim.addons.apart.screen import tableau_lines
from tearsim.addons.apart.session import read_move, split_line, write_move

SAVE = Path("apart-campaign.json")
START = position(red(hand="2H 2D 3D 10H QH", table="7H 7D 8H", torn="3H"), black(table="9S 9C"))
HIT = START.apply(Tear("8H", at="9S"))


def typed(campaign, line):
    return read_move(campaign, *split_line(campaign, line))


@pytest.mark.parametrize(
    ("campaign", "line", "move"),
    [
        (START, "PLAY 10h", Play("10H")),
        (START, "p q", Play("QH")),
        (START, "play 2 next to 8", Play("2H", beside="8H")),
        (START, "play 2d right of 8h", Play("2D", beside="8H", side="right")),
        (START, "play 2d at 300, 99.5", Play("2D", at=(300, 99.5))),
        (START, "draw 3", Draw(3)),
        (START, "score 8", Score("8H")),
        (START, "score 7 7h", Score("7D", cards=("7D", "7H"))),
        (START, "tear 8h", Tear("8H")),
        (START, "tear 8h at 9", Tear("8H", at="9S")),
        (START, "tear 8h 9c", Tear("8H", at="9C")),
        (START, "replace 3 at 50 60", Replace("3H", at=(50, 60))),
        (START, "replace 3d smaller", Replace("3H", smaller=True)),
        (START.apply(Draw(2)), "2,2", Discard(("2H", "2D"))),
        (START.apply(Draw(2)), "discard 10 q", Discard(("10H", "QH"))),
        (HIT, "9s", Claim("9S")),
        (HIT, "no", Decline()),
    ],
)
def test_typed_moves(campaign, line, move):
    assert typed(campaign, line) == move


def test_a_hint_can_be_typed_back():
    for now in islice(moments(new_campaign(seed=8), "careful"), 200):
        if now.phase not in ("deal", "over"):
            hint = choose_move(now)
            assert now.apply(typed(now, write_move(hint))) == now.apply(hint)


def test_the_table_is_drawn_to_scale_with_sets_marked():
    assert [click.unstyle(line) for line in tableau_lines(row("10H 10D - KH"), "red", None)] == [
        "╔10H═╗╔10D═╗      ┌─KH─┐",
        "╚════╝╚════╝      └────┘",
    ]


def play(cli, campaign, *lines):
    save_campaign(campaign, SAVE)
    result = cli("apart", "play", input="".join(f"{line}\n" for line in lines))
    assert result.exit_code == 0
    return result.stdout


def test_slips_change_nothing(cli):
    slips = [
        "plya",
        "play",
        "play 5",
        "play 2 up",
        "play 2 at 1",
        "draw",
        "draw ²",
        "score",
        "tear",
        "tear 7 at",
        "claim",
    ]
    slips += ["replace 9", "decline", "picture x.gif", "picture a\0.png", "", "help", "hint", "table", "\x1b[2J"]
    shown = play(cli, START, "", *slips)
    assert (shown.count("Red>"), load_campaign(SAVE)) == (len(slips) + 1, START)
    assert "\x1b" not in shown


def test_a_hit_is_drawn_and_claimed(cli):
    shown = play(cli, START, "", "tear 8 at 9s", "claim 9s")
    assert "░" in shown
    assert "claim 9S: takes 9S 9C for 1 point" in shown
    assert load_campaign(SAVE).totals == (1, 0)


def test_a_bots_hand_is_never_shown(cli):
    bot = replace(START.players[1], bot="greedy")
    shown = play(cli, replace(START, players=(START.players[0], bot)), "play 2", "hint", "table")
    assert "Black scores 9S 9C for 2 points" in shown
    assert not any(card in shown for card in bot.hand)


@pytest.mark.parametrize(
    ("words", "seats"),
    [
        ([], [("Red", None), ("Black", "careful")]),
        (["Black"], [("Black", None), ("Bot", "careful")]),
        (["Blue", "Green"], [("Blue", None), ("Green", None)]),
        (["Blue", "Tin:Greedy"], [("Blue", None), ("Tin", "greedy")]),
        (["random", "Blue"], [("Red", "random"), ("Blue", None)]),
    ],
)
def test_seats(cli, words, seats):
    cli("apart", "play", *(f"--player={word}" for word in words), input="")
    assert [(player.name, player.bot) for player in load_campaign(SAVE).players] == seats


def test_a_saved_campaign_keeps_its_settings_until_it_is_replaced(cli):
    Path("table.json").write_text('{"points": [5], "scatter": 1}')
    cli("apart", "play", "--settings", "table.json", "--scatter", 7, "--seed", 3, input="")
    assert "Add --new" in cli("apart", "play", "--scatter", 9, input="").stderr
    assert load_campaign(SAVE).settings == Settings(points=[5], scatter=7)
    cli("apart", "play", "--new", "--scatter", 9, input="")
    assert load_campaign(SAVE).settings == Settings(scatter=9)


def test_a_finished_campaign_is_replaced_only_on_request(cli):
    cli("apart", "play", "--player=random", "--player=random", "--seed", 1)
    finished = SAVE.read_bytes()
    assert "closes the campaign" in cli("apart", "play", input="maybe\nno\n").stdout
    assert SAVE.read_bytes() == finished
    cli("apart", "play", "--seed", 2, input="yes\n")
    assert load_campaign(SAVE).seed == 2


def test_bots_that_never_end_a_campaign_stop_and_can_go_on(cli, monkeypatch):
    monkeypatch.setattr("tearsim.addons.apart.session.DEFAULT_MAX_GAMES", 1)
    assert "To resume" in cli("apart", "play", "--player=bot", "--player=bot", "--seed", 1).stdout
    assert len(load_campaign(SAVE).games) == 1
    cli("apart", "play")
    assert len(load_campaign(SAVE).games) == 2


def test_pictures_of_the_table(cli):
    save_campaign(HIT, SAVE)
    cli("apart", "play", "--plot", "table.svg", input="\npicture my throw.png\n")
    assert "Half of 8♥ touched 9♠" in Path("table.svg").read_text(encoding="utf-8")
    assert Path("my throw.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "flags",
    [
        ["--plot", "table.gif"],
        ["--plot", "no/table.png"],
        ["--player=A", "--player=B", "--player=C"],
        ["--player=A:B"],
        ["--save", "no/c.json"],
        ["--save", "a.png", "--plot", "a.png"],
    ],
)
def test_bad_flags_start_no_campaign(cli, flags):
    assert cli("apart", "play", *flags, input="").exit_code == 2
    assert not list(Path().iterdir())


def test_simulate_reports_length_scores_and_the_first_players_edge(cli):
    flags = "apart", "simulate", "--campaigns", 3, "--player", "greedy", "--max-games", 4
    report = json.loads(cli(*flags, "--json", "--plot", "report.pdf").stdout)
    assert list(report) == [
        *("campaigns", "seed", "settings", "max_games", "capped", "shared", "games", "turns", "game_counts"),
        *("players", "first_player"),
    ]
    assert list(report["players"][0]) == ["name", "bot", "win_rate", "total", "hit_rate"]
    assert list(report["first_player"]) == ["win_rate", "first_game_lead", "final_lead"]
    assert Path("report.pdf").read_bytes().startswith(b"%PDF")
    text = cli(*flags).stdout
    assert f"{report['capped']} hit the cap of 4 games" in text
    assert f"{report['players'][1]['total']['value']:.1f} (" in text
