"""Pentaquest positions for tests to start from."""

from dataclasses import replace

from tearsim.addons.pentaquest import Card, Player, choose_move, new_game


def table(dice, *, zone=("AAAAA",), army=(), deck=(), others=0, free_reroll=True):
    """Red's turn. Quests are named for their requirements, and army cards `plus`, `plus 2` and so on."""
    quests = [Card(need, need, "plus") for need in (*zone, *deck)]
    held = []
    for power in army:
        before = sum(card.power == power for card in held)
        held.append(Card(f"{power} {before + 1}" if before else power, "AA", power))
    game = new_game(quests, players=["Red", "Blue", "Green"][: others + 1])
    turn = 1 + len(held) * (others + 1)
    return replace(
        game,
        players=(Player("Red", army=tuple(held)), *game.players[1:]),
        zone=tuple(quests[: len(zone)]),
        deck=tuple(quests[len(zone) :]),
        dice=tuple(sorted(map(int, dice))),
        free_reroll=free_reroll,
        turn=turn,
        _rolls=turn,
    )


def played_out(game, bot="careful"):
    while not game.outcome:
        game = game.apply(choose_move(game, bot=bot))
    return game
