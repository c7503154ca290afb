"""What a player knows at the start of a round. Advice and bots work from this, so they can't see a face-down card."""

from dataclasses import dataclass

from tearsim.errors import RuleError
from tearsim.paper.paper import Paper
from tearsim.quest.cards import Card, CardType, Goal
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Observation:
    sheet: Sheet
    #: None if the player has none left.
    paper: Paper | None
    round: int
    cards: tuple[Card, ...]
    settings: Settings
    #: Each card that may be in play in a later round, with the chance that it will be.
    later: tuple[tuple[Card, float], ...]

    @property
    def goal(self) -> Goal | None:
        return next((card.goal for card in self.cards if card.goal), None)


def observe(game: Game, name: str) -> Observation:
    """What the player sees when their next round's cards are turned up."""
    number = len(game.player(name).rounds) + 1
    if game.finished:
        raise RuleError(f"the game is finished: all {ROUNDS} rounds have been played")
    if number > ROUNDS:
        raise RuleError(f"{name} has finished the game, having played all {ROUNDS} rounds")

    def to_come(card_type: CardType, dealt: tuple[Card, ...]) -> list[tuple[Card, float]]:
        seen = {card.id for card in dealt[:number]}
        pile = [card for card in game.deck.suited(card_type, game.sheet) if card.id not in seen]
        pile = [card for card in pile if not card.goal or len(game.players) > 1]
        return [(card, min((ROUNDS - number) / len(pile), 1)) for card in sorted(pile, key=lambda card: card.id)]

    later = [(game.boss, 1.0), *to_come("monster", game.monsters)]
    later += to_come("bonus", game.bonuses) if game.bonuses else []
    cards = game.cards(number)
    return Observation(game.sheet, game.paper(name), number, cards, game.settings, tuple(later) * (number < ROUNDS))
