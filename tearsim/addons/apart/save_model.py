"""The shape of a saved campaign. It holds the state itself, so opening one replays nothing."""

from typing import Annotated, Literal

from pydantic import Field

from tearsim.addons.apart.campaign import Phase
from tearsim.addons.apart.player import BOTS, HAND
from tearsim.addons.apart.settings import SettingsModel
from tearsim.addons.checks import MAX_SEED
from tearsim.files.models import Document, Folded, Model, Whole

_MOST = 10**15

_Card = Annotated[str, Field(examples=["7H", "10S"])]
_Pile = Annotated[list[_Card], Field(max_length=26)]
_Count = Annotated[int, Field(ge=0, le=_MOST), Whole]
_Turn = Annotated[int, Field(ge=1, le=_MOST), Whole]
_Point = Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=2, max_length=2)]
_Outline = Annotated[list[_Point], Field(min_length=3, max_length=1000)]


class PlacedModel(Model):
    """A card in a tableau, with its centre in mm."""

    card: _Card
    at: _Point


_Tableau = Annotated[list[PlacedModel], Field(max_length=26)]


class HalfModel(Model):
    """Half of a card, in mm from the whole card's top left corner."""

    outline: _Outline
    thrown: Annotated[bool, Field(description="Whether it has flown in this game.")]


class TornModel(Model):
    """A torn card, with its larger half first."""

    card: _Card
    halves: Annotated[list[HalfModel], Field(min_length=2, max_length=2)]


class ThrowModel(Model):
    """What a player threw in their latest turn, in the other player's area."""

    card: _Card
    aim: _Point
    outline: _Outline
    touched: _Pile
    taken: Annotated[_Tableau, Field(description="The cards claimed after it, where they lay.")]


class PlayerModel(Model):
    """A seat, and where its 26 cards are."""

    name: str
    bot: Annotated[str | None, Field(description="Null for a person.", examples=list(BOTS))] = None
    hand: _Pile
    deck: Annotated[_Pile, Field(description="From the top down.")]
    tableau: _Tableau
    discards: _Pile
    torn: Annotated[list[TornModel], Field(max_length=26)]
    throw: ThrowModel | None = None


class GameModel(Model):
    """One game: who started it, and the points of red and of black."""

    starter: Annotated[Literal["red", "black"], Folded]
    scores: Annotated[list[_Count], Field(min_length=2, max_length=2)]


class CampaignModel(Document):
    """A saved campaign of You're Tearing Me Apart."""

    FORMAT = "tearsim-apart-campaign"

    seed: Annotated[int, Field(ge=0, le=MAX_SEED), Whole]
    moves: Annotated[_Count, Field(description="Moves made so far; with the seed, it settles the next one's luck.")]
    settings: SettingsModel
    games: Annotated[list[GameModel], Field(min_length=1, description="The last is the one on the table.")]
    phase: Annotated[Phase, Folded]
    turn: _Turn
    last_turn: Annotated[_Turn | None, Field(description="Null until a draw fails.")] = None
    to_discard: Annotated[int, Field(ge=0, le=HAND), Whole]
    players: Annotated[list[PlayerModel], Field(min_length=2, max_length=2, description="Red, then black.")]
