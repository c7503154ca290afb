"""Judge a game by whole games of it, without its rating: judge_game.py SHEET [--deck FILE] [--games N] [--seed N]

A novice and an expert bot play N games for each boss card, without bonus cards. Run it with a Python that has tearsim.
"""

import argparse
import json
import statistics
import warnings
from collections import defaultdict
from itertools import pairwise

import tearsim


def evenness(scores):
    """The lowest mean over the highest."""
    means = [statistics.mean(each) for each in scores.values()]
    return min(means) / max(means)


def falling_cards(deck):
    """Cards on which a quest with more icons pays less for each than a smaller one does."""
    falling = []
    for card in deck.values():
        sizes = sorted(
            (sum(count for _, count in quest.front), quest.points) for quest in card.quests if not quest.rules
        )
        if any(a < b and p / a > q / b for (a, p), (b, q) in pairwise(sizes)):
            falling.append(card.id)
    return falling


def judge(sheet, deck, games, seed):
    by_boss, by_monster, by_round = defaultdict(list), defaultdict(list), defaultdict(list)
    boss_points, late_boss, novice = defaultdict(int), [], []
    for boss in deck.suited("boss", sheet):
        played = tearsim.simulate(
            sheet, ["novice", "expert"], deck=deck, boss=boss.id, bonuses=False, games=games, seed=seed
        )
        for game in played.games():
            weak, strong = tearsim.replay(game).players
            novice.append(weak.total)
            by_boss[boss.id].append(strong.total)
            from_boss = []
            for number, (monster, each) in enumerate(zip(game.monsters, strong.rounds, strict=True)):
                by_round[number].append(each.score)
                by_monster[monster.id].append(each.score)
                from_boss.append(sum(piece.points for piece in each.result.pieces if piece.card == boss.id))
            boss_points[boss.id] += sum(from_boss)
            late_boss.append(any(from_boss[1:]))
    expert = statistics.mean(total for totals in by_boss.values() for total in totals)
    shares = [boss_points[boss] / sum(totals) for boss, totals in by_boss.items()]
    return {
        "expert": round(expert, 1),
        "skill": round(expert / statistics.mean(novice), 2),
        "even_bosses": round(evenness(by_boss), 2),
        "even_monsters": round(evenness(by_monster), 2),
        "even_rounds": round(evenness(by_round), 2),
        "least_boss_share": round(min(shares), 2),
        "most_boss_share": round(max(shares), 2),
        "boss_after_round_1": round(statistics.mean(late_boss), 2),
        "falling_cards": falling_cards(deck),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("sheet")
    parser.add_argument("--deck")
    parser.add_argument("--games", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    loaded = tearsim.load_sheet(options.sheet)
    cards = tearsim.load_deck(options.deck) if options.deck else loaded.deck or tearsim.load_deck()
    print(json.dumps(judge(loaded, cards, options.games, options.seed)))
