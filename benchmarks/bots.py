"""The three bots: their mean points in 12 games on each built-in sheet, and the cost of a round beside `solve`."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import tearsim
from tearsim.play.bots import BOTS, bot_move
from tearsim.play.coach import coach
from tearsim.play.observation import observe

GAMES = 12
LEAST_GAP, LEAST_EXPERT, MOST_COST = 8, 45, 2


def cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def strength(name: str, *, bonuses: bool) -> tuple[bool, tearsim.Simulation]:
    simulation = tearsim.simulate(tearsim.load_sheet(name), BOTS, games=GAMES, bonuses=bonuses)
    means = [player.mean for player in simulation.players]
    figures = ", ".join(f"{each.bot} {each.mean:.1f} ± {each.error:.1f}" for each in simulation.players)
    print(f"{name}, {'with' if bonuses else 'no'} bonus cards: {figures}", flush=True)
    return min(b - a for a, b in pairwise(means)) >= LEAST_GAP and means[-1] >= LEAST_EXPERT, simulation


def costs(simulations: list[tearsim.Simulation]) -> bool:
    """Each job takes its turn on the same deals. A bot's first round, on the whole sheet, is its longest."""
    ratios: dict[str, list[float]] = {name: [] for name in (*BOTS, "the coach")}
    for game in (game for simulation in simulations for game in list(simulation.games())[:2]):
        dealt = {"boss": game.boss, "monsters": game.monsters, "bonuses": game.bonuses, "settings": game.settings}
        seen = observe(tearsim.new_game(game.sheet, game.deck, game.names, **dealt), game.names[0])
        solving = cpu_seconds(partial(tearsim.solve, game.sheet, seen.cards, effort=1))
        for bot in BOTS:
            ratios[bot].append(cpu_seconds(partial(bot_move, bot, seen, 0)) / solving)
        ratios["the coach"].append(cpu_seconds(partial(coach, game.players[0].rounds[0].torn)) / solving)
    medians = {name: statistics.median(each) for name, each in ratios.items()}
    print("a first round, in solves of effort 1:", ", ".join(f"{name} {ratio:.2f}" for name, ratio in medians.items()))
    return all(medians[bot] <= MOST_COST for bot in BOTS)


def main() -> None:
    held, simulations = zip(
        *(strength(name, bonuses=bonuses) for name in ("meadow", "den") for bonuses in (True, False)), strict=True
    )
    if not (costs(list(simulations)) and all(held)):
        sys.exit(f"Missed: gaps of {LEAST_GAP}, an expert of {LEAST_EXPERT}, or a cost of {MOST_COST} solves.")


if __name__ == "__main__":
    main()
