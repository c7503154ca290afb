"""You're Tearing Me Apart: games a second for each bot, the bots' results, and whether memory grows."""

import gc
import time
import tracemalloc

from tearsim.addons.apart import simulate


def mirror(bot: str, campaigns: int) -> None:
    start = time.process_time()
    report = simulate(campaigns=campaigns, players=[bot, bot])
    speed = campaigns * report.games.value / (time.process_time() - start)
    print(f"{bot} against itself, {campaigns:,} campaigns: {speed:.0f} games a second; {report.capped} capped")
    print(f"  {report.games:.1f} games a campaign; red's total {report.players[0].total:.1f}")
    print(f"  the first player wins {report.first_player.win_rate:.1%}")


def duel(other: str, campaigns: int) -> None:
    seats = simulate(campaigns=campaigns, players=["careful", other]).players
    print(f"{campaigns} campaigns: " + ", ".join(f"{seat.bot} wins {seat.win_rate:.1%}" for seat in seats))


def memory(few: int = 20, many: int = 200) -> None:
    """What a simulation holds in mid-run. A peak would mostly count Python's free lists, which a collection empties."""
    held = []

    def measure(done: float) -> None:
        if round(done * many) in (few, many):
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    simulate(campaigns=many, players=["greedy", "greedy"], max_games=1, progress=measure)
    tracemalloc.stop()
    small, large = held
    print(f"memory held: {small / 1e3:.1f} kB after {few} one-game campaigns, ", end="")
    print(f"{large / 1e3:.1f} kB after {many}: ratio {large / small:.2f} (target: about 1)")


if __name__ == "__main__":
    simulate(campaigns=2)  # so that no bot is charged for imports
    mirror("careful", 100)
    mirror("greedy", 100)
    mirror("random", 500)
    duel("greedy", 150)
    duel("random", 30)
    memory()
