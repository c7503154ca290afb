"""Pentaquest: games a second for each bot, the bots' results, and whether memory grows with the games played."""

import time
import tracemalloc

from tearsim.addons.pentaquest import load_deck, simulate

GAMES = 10_000
DECK = load_deck()


def solo(bot: str) -> None:
    """Timed from cold, so the bot's tables are worked out on the clock."""
    start = time.process_time()
    seat = simulate(DECK, games=GAMES, players=[bot]).players[0]
    seconds = time.process_time() - start
    target = " (target: 40% to 80%)" if bot == "careful" else ""
    print(f"{bot}: {GAMES:,} solo games in {seconds:.1f} CPU s (target: 60), {GAMES / seconds:.0f} games a second")
    print(f"  wins {seat.win_rate:.1%}{target}, scoring {seat.score:.1f}")


def duel(games: int = 500) -> None:
    for bots in (["careful", "greedy"], ["greedy", "careful"]):
        start = time.process_time()
        report = simulate(DECK, games=games, players=bots)
        speed = games / (time.process_time() - start)
        wins = ", ".join(f"{seat.bot} wins {seat.win_rate:.1%}" for seat in report.players)
        print(f"{games} games for two: {speed:.0f} games a second; {wins}; {report.capped} capped")


def peak_bytes(games: int) -> int:
    tracemalloc.start()
    simulate(DECK, games=games)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def memory(few: int = 100, many: int = 1000) -> None:
    small, large = peak_bytes(few), peak_bytes(many)
    print(f"peak memory beyond the bot's tables: {small / 1e3:.0f} kB for {few} games, ", end="")
    print(f"{large / 1e3:.0f} kB for {many:,}: ratio {large / small:.2f} (target: about 1)")


if __name__ == "__main__":
    solo("careful")
    solo("greedy")
    duel()
    memory()
