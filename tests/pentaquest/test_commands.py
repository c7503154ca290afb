import json
import re
import sys
from pathlib import Path

import pexpect
import pytest

from support.pentaquest import played_out, table
from tearsim.addons.pentaquest import Card, load_deck, load_game, new_game, save_deck, save_game
from tearsim.addons.pentaquest.cards import Power
from tearsim.addons.pentaquest.session import read_move, split_line, write_move

SAVE = Path("pentaquest-game.json")
DECK = Path(__file__).parents[1] / "samples" / "pentaquest-deck.csv"
needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a POSIX terminal")


@pytest.fixture
def play(cli):
    """Types lines into a game that starts from a position."""

    def run(game, *lines):
        save_game(game, SAVE)
        result = cli("pentaquest", "play", input="".join(f"{line}\n" for line in lines))
        assert result.exit_code == 0
        return result.stdout, load_game(SAVE)

    return run


def terminal(folder, *flags):
    arguments = ["-m", "tearsim", "pentaquest", "play", *map(str, flags)]
    child = pexpect.spawn(sys.executable, arguments, cwd=folder, encoding="utf-8", timeout=60)
    child.delaybeforesend = None
    return child


def follow_hint(child):
    child.sendline("hint")
    child.expect(r"Hint: ([a-z0-9 ]+)")
    line = child.match[1]
    child.expect("Red> ")
    child.sendline(line)


def ends_cleanly(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus == 0


@needs_a_terminal
@pytest.mark.parametrize("seats", [["Red"], ["Red", "bot"]])
def test_a_game_at_a_real_terminal_survives_slips_and_breaks_and_ends_like_an_unbroken_one(tmp_path, seats):
    child = terminal(tmp_path, "--seed", 1, *(flag for seat in seats for flag in ("--player", seat)))
    for leave in (pexpect.spawn.sendintr, pexpect.spawn.sendeof):
        child.expect("Red> ")
        child.sendline("kep 1")
        child.expect("(?s)did you mean 'keep'.*Red> ")
        follow_hint(child)
        child.expect("Red> ")
        leave(child)
        child.expect("To resume")
        assert ends_cleanly(child)
        child = terminal(tmp_path)
    while child.expect(["Red> ", "Game over"]) == 0:
        follow_hint(child)
    assert ends_cleanly(child)
    game = load_game(tmp_path / SAVE)
    empty_handed = [type(each)(each.name, bot=each.bot) for each in game.players]
    assert game.outcome.winners
    assert game == played_out(new_game(load_deck(), players=empty_handed, seed=1))


@pytest.mark.parametrize("content", ["", '{"format": "tearsim-pentaquest-game", "seed": 1', '{"mine": 1}'])
@pytest.mark.parametrize("flags", [[], ["--new"]])
def test_a_damaged_save_is_refused_and_left_untouched(cli, content, flags):
    SAVE.write_text(content)
    result = cli("pentaquest", "play", *flags, input="hint\n")
    assert (result.exit_code, SAVE.read_text()) == (2, content)
    assert SAVE.name in result.stderr


def test_every_legal_move_can_be_typed():
    game = table("11346", zone=["6", "11", "55"], army=Power, others=1, free_reroll=False)
    for move in game.legal_moves():
        assert read_move(game, *split_line(write_move(game, move))) == move


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("k 6", "rerolls 1 3 3 4"),
        ("R1,3", "rerolls 1 3 "),
        ("keep none", "rerolls 1 3 3 4 6"),
        ("+3", "(either) to turn a 3 into a 4"),
        ("minus 3", "(minus) to turn a 3 into a 2"),
        ("either 4 to 3", "turn a 4 into a 3"),
        ("c2", "claims 33"),
        ("claim aa", "claims AA"),
        ("pass minus", "discards minus"),
    ],
)
def test_ways_to_type_a_move(play, line, told):
    text, _ = play(table("13346", zone=["AA", "33", "55"], army=["minus", "either"], others=1), line)
    assert told in text


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("3 3", "start with a word"),
        ("keep", "say which dice"),
        ("keep 7", "1 to 6"),
        ("keep 6 6", "only dice on the table"),
        ("keep all", "rerolls nothing"),
        ("claim", "claim 1 or claim 2"),
        ("claim 3", "needs 55"),
        ("claim 9", "1 to 3"),
        ("flip 3", "no flip card"),
        ("minus 1", "within 1 to 6"),
        ("minus 3 3", "name one die"),
        ("either 3", "a 2 or a 4"),
        ("give up", "give up either|minus"),
        ("?", "opposite"),
        ("", "hint, help"),
    ],
)
def test_a_slip_asks_again_and_changes_nothing(play, line, told):
    game = table("13346", zone=["AA", "33", "55"], army=["minus", "either"], others=1)
    text, after = play(game, line)
    assert told in text.split("Red> ")[1]
    assert (text.count("Red> "), after) == (2, game)


def test_giving_up_a_solo_game_is_confirmed(play):
    assert not play(table("12345"), "give up", "no")[1].outcome
    assert "Red loses, with 1 card still to claim" in play(table("12345"), "give up", "y")[0]


def test_a_turn_with_nothing_left_to_try_ends_itself(play):
    text, after = play(table("12345", free_reroll=False))
    assert "nothing can change the dice" in text
    assert after.outcome


def test_a_finished_game_is_replaced_only_on_request(play):
    over = played_out(table("11111"))
    text, after = play(over, "no")
    assert "Red wins with a score of 1" in text
    assert after == over
    assert len(play(over, "yes")[1].deck) == 37


def test_flags_for_a_new_game_need_new_once_there_is_a_save(cli):
    cli("pentaquest", "play", "--seed", 1, input="quit\n")
    assert "--new" in cli("pentaquest", "play", "--seed", 2).stderr
    assert load_game(SAVE).seed == 1
    cli("pentaquest", "play", "--seed", 2, "--new")
    assert load_game(SAVE).seed == 2


def test_bots_alone_play_to_the_end(cli):
    result = cli("pentaquest", "play", "--deck", DECK, "--player", "Bot", "--player", "red:greedy", "--seed", 1)
    assert "Game over" in result.stdout
    assert [(each.name, each.bot) for each in load_game(SAVE).players] == [("Bot", "careful"), ("red", "greedy")]


def test_names_stay_text(cli):
    save_deck([Card("\x1b[2J[red]$x^$", "A", "plus")], "deck.json")
    for command, *flags in (["play"], ["deck"], ["simulate", "--games", 1, "--plot", "plot.svg"]):
        text = cli("pentaquest", command, "--deck", "deck.json", *flags, input="c\n").stdout
        assert r"\x1b[2J[red]$x^$" in text
        assert "\x1b" not in text
    assert "\ufffd[2J[red]$x^$" in Path("plot.svg").read_text(encoding="utf-8")


def test_odds_for_a_zone(cli):
    text = cli("pentaquest", "odds", "66aa", "--card", "paper dragon", "--dice", "1 2 2 5 6").stdout
    assert re.search(r"Paper Dragon \(AAAAA\) +0.5% +1/216 +2 2", text)
    assert re.search(r"any of them +30.6% +11/36 +2 2 6", text)


def test_odds_for_more_than_a_zone_are_given_as_a_whole(cli):
    assert re.search(r"Exactly\nany of them +100.0% +1/1\n", cli("pentaquest", "odds", *"123456").stdout)


def test_a_long_fraction_is_printed_in_one_piece(cli):
    exact = json.loads(cli("pentaquest", "odds", "AAAAA", "--rerolls", 30, "--json").stdout)["probability"]
    assert exact in cli("pentaquest", "odds", "AAAAA", "--rerolls", 30).stdout


def test_simulate_prints_one_json_document_and_draws(cli):
    result = cli("pentaquest", "simulate", "--deck", DECK, "--games", 20, "--compare", "--json", "--plot", "p.png")
    report = json.loads(result.stdout)
    assert list(report) == ["games", "seed", "max_turns", "capped", "turns", "players", "cards", "greedy"]
    assert list(report["players"][0]) == ["name", "bot", "win_rate", "score", "score_counts"]
    assert list(report["cards"][0]) == ["name", "requirement", "power", "odds", "claimed", "turns", "spent"]
    assert list(report["turns"]) == ["value", "low", "high"]
    assert report["greedy"]["players"][0]["bot"] == "greedy"
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_simulate_tells_how_many_games_hit_the_cap(cli):
    text = cli("pentaquest", "simulate", "--games", 3, "--player", "bot", "--player", "bot", "--max-turns", 2).stdout
    assert "3 games hit the cap of 2 turns" in text


def test_the_built_in_deck_can_be_copied(cli):
    assert "Paper Dragon" in cli("pentaquest", "deck", "--out", "mine.json").stdout
    assert load_deck("mine.json") == load_deck()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("odds", "at least one requirement"),
        ("odds AAAAAA", "one to five symbols"),
        ("odds --card dragn", "no card 'dragn'"),
        ("odds AA --army flop", "did you mean 'flip'"),
        ("simulate --player Red", "only bots"),
        ("simulate --games 0", "number of games"),
        ("simulate --plot plot.gif", "must end in .png"),
        ("play --player Red:clever", "unknown bot"),
        ("play --deck none.csv", "no such file"),
        ("play --save nowhere/game.json", "folder does not exist"),
        ("play" + " --player bot" * 9, "1 to 8 players"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(cli, arguments, cause):
    result = cli("pentaquest", *arguments.split())
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (2, "", [])
    assert cause in result.stderr
