"""Saving a campaign's state, and opening one only if play could have led to it."""

from collections import Counter
from typing import Annotated, Any, Literal

import shapely
from pydantic import Field

from tearsim.addons.apart.campaign import Campaign, Game, Phase
from tearsim.addons.apart.cards import COLOURS, OWNED, Cards, as_card, in_order, spell
from tearsim.addons.apart.halves import Half, Throw
from tearsim.addons.apart.player import BOTS, HAND, SEATING, Player
from tearsim.addons.apart.settings import SettingsModel
from tearsim.addons.apart.tableau import HEIGHT, WIDTH, Tableau, as_point
from tearsim.addons.checks import MAX_SEED, instance
from tearsim.errors import InputError, blame
from tearsim.files.json_text import write_json
from tearsim.files.models import Defects, Document, Folded, Model, Whole, read_document
from tearsim.files.text import PathLike, read_text
from tearsim.paper.units import Ring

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


_STARTERS = tuple(colour.casefold() for colour in COLOURS)
_SLIVER = 1.0  # mm² of a card that rounding may lose


def save_campaign(campaign: Campaign, path: PathLike) -> None:
    """Write a campaign, whole or not at all."""
    instance(campaign, Campaign)
    state = {
        "seed": campaign.seed,
        "moves": campaign._moves,
        "settings": campaign.settings.to_dict(),
        "games": [{"starter": _STARTERS[game.starter], "scores": game.scores} for game in campaign.games],
        "phase": campaign.phase,
        "turn": campaign.turn,
        "last_turn": campaign.last_turn,
        "to_discard": campaign.to_discard,
        "players": [_player_to_dict(player) for player in campaign.players],
    }
    write_json(path, CampaignModel.header() | state)


def _player_to_dict(player: Player) -> dict[str, Any]:
    torn = [
        {"card": pair[0].card, "halves": [{"outline": half.outline, "thrown": half.thrown} for half in pair]}
        for pair in zip(player.halves[::2], player.halves[1::2], strict=True)
    ]
    return {
        "name": player.name,
        "bot": player.bot,
        "hand": player.hand,
        "deck": player.deck,
        "tableau": _tableau_to_list(player.tableau),
        "discards": player.discards,
        "torn": torn,
        "throw": player.throw and vars(player.throw) | {"taken": _tableau_to_list(player.throw.taken)},
    }


def _tableau_to_list(tableau: Tableau) -> list[dict[str, Any]]:
    return [{"card": card, "at": centre} for card, centre in tableau.placed]


def load_campaign(path: PathLike) -> Campaign:
    """A saved campaign, ready to go on as if it had never stopped."""
    saved, reader = read_document(CampaignModel, read_text(path), str(path)), _Reader(str(path))
    with blame(f"{path}: players"):
        seats = SEATING.players(Player(each.name, bot=each.bot) for each in saved.players)
    campaign = Campaign(
        players=tuple(reader.player(seats[seat], saved.players[seat], seat) for seat in (0, 1)),
        games=tuple(Game(_STARTERS.index(game.starter), tuple(game.scores)) for game in saved.games),
        settings=saved.settings.settings(),
        seed=saved.seed,
        phase=saved.phase,
        turn=saved.turn,
        last_turn=saved.last_turn,
        to_discard=saved.to_discard,
        _moves=saved.moves,
    )
    reader.raise_any()
    for seat in (0, 1):
        _check_cards(campaign, seat, reader)
    _check_games(campaign, reader)
    _check_phase(campaign, reader)
    reader.raise_any()
    return campaign


class _Reader(Defects):
    """Turns models into values, noting and leaving out what is unsound."""

    def player(self, player: Player, saved: PlayerModel, seat: int) -> Player:
        place = f"players[{seat}]"
        return Player(
            player.name,
            bot=player.bot,
            hand=in_order(self._pile(saved.hand, f"{place}.hand")),
            deck=self._pile(saved.deck, f"{place}.deck"),
            tableau=self._tableau(saved.tableau, f"{place}.tableau"),
            discards=self._pile(saved.discards, f"{place}.discards"),
            halves=tuple(h for n, torn in enumerate(saved.torn) for h in self._halves(torn, f"{place}.torn[{n}]")),
            throw=self._throw(saved.throw, f"{place}.throw") if saved.throw else None,
        )

    def _pile(self, names: list[str], place: str) -> Cards:
        cards = []
        for number, name in enumerate(names):
            with self.at(f"{place}[{number}]"):
                cards.append(as_card(name))
        return tuple(cards)

    def _tableau(self, saved: list[PlacedModel], place: str) -> Tableau:
        tableau = Tableau()
        for number, each in enumerate(saved):
            with self.at(f"{place}[{number}]"):
                tableau = tableau.with_card(as_card(each.card), as_point(each.at))
        return tableau

    def _halves(self, saved: TornModel, place: str) -> list[Half]:
        with self.at(place):
            halves = [Half(as_card(saved.card), _outline(half.outline), half.thrown) for half in saved.halves]
            one, other = (shapely.Polygon(half.outline) for half in halves)
            if ((one | other) ^ shapely.box(0, 0, WIDTH, HEIGHT)).area + (one & other).area > _SLIVER:
                raise InputError("the two halves do not fit together into a card")
            return halves
        return []

    def _throw(self, saved: ThrowModel, place: str) -> Throw | None:
        touched, taken = self._pile(saved.touched, f"{place}.touched"), self._tableau(saved.taken, f"{place}.taken")
        with self.at(place):
            return Throw(as_card(saved.card), as_point(saved.aim), _outline(saved.outline), touched, taken)
        return None


def _outline(points: list[list[float]]) -> Ring:
    if not shapely.Polygon(points).is_valid:
        raise InputError("an outline crosses itself or encloses nothing")
    return tuple((x, y) for x, y in points)


def _check_cards(campaign: Campaign, seat: int, defects: Defects) -> None:
    player, place = campaign.players[seat], f"players[{seat}]"
    laid, torn = (card for card, _ in player.tableau.placed), (half.card for half in player.halves[::2])
    found = Counter([*player.hand, *player.deck, *laid, *player.discards, *torn])
    if foreign := [card for card in found if card not in OWNED[seat]]:
        defects.add(place, f"this seat owns the {_STARTERS[seat]} cards, so not {spell(foreign)}")
    for card in OWNED[seat]:
        if found[card] != 1:
            defects.add(place, f"{card} must lie in one place, but lies in {found[card]}")
    held = len(player.hand) - (campaign.to_discard if seat == campaign.seat else 0)
    if not 0 <= held <= HAND or (held < HAND and player.deck):
        defects.add(f"{place}.hand", f"a hand holds five cards until the deck runs out, not {held}")
    if throw := player.throw:
        if not any(half.thrown and half.card == throw.card for half in player.halves):
            defects.add(f"{place}.throw", f"this player has thrown no half of {throw.card}")
        if not {*throw.touched, *throw.taken.cards} <= {*OWNED[1 - seat]}:
            defects.add(f"{place}.throw", "a throw can only touch the other player's cards")


def _check_games(campaign: Campaign, defects: Defects) -> None:
    totals = [0, 0]
    for number, game in enumerate(campaign.games):
        if totals[game.starter] > totals[1 - game.starter]:
            defects.add(f"games[{number}]", "the player with the lower total starts")
        if not any(game.scores) and number + 1 < len(campaign.games):
            defects.add(f"games[{number}]", "a scoreless game closes the campaign, but another follows this one")
        totals = [total + score for total, score in zip(totals, game.scores, strict=True)]


def _check_phase(campaign: Campaign, defects: Defects) -> None:
    phase, turn, throw = campaign.phase, campaign.turn, campaign.player.throw
    if campaign.last_turn not in (None, turn, turn + 1 if phase == "discard" else None):
        defects.add("last_turn", f"the last turn follows a failed draw at once, and this is turn {turn}")
    if bool(campaign.to_discard) != (phase == "discard"):
        defects.add("to_discard", "cards are owed in the discard phase, and only then")
    if phase == "claim" and not (throw and throw.touched and {*throw.touched} <= {*campaign.opponent.tableau.cards}):
        defects.add("phase", "a claim needs a throw that touched cards in the other player's tableau")
    if phase in ("deal", "over") and campaign.last_turn != turn:
        defects.add("phase", "a game ends only with its last turn")
    if phase == ("over" if any(campaign.games[-1].scores) else "deal"):
        defects.add("phase", "a scoreless game closes the campaign, and no other does")
