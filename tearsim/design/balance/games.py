"""The batch task that plays one whole game between an expert bot and a novice."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, TypedDict

import numpy as np

from tearsim.design.balance.piles import GameDeal, Piles
from tearsim.design.balance.tasks import Method, ScoredPiece, scored_pieces
from tearsim.play.batch import task
from tearsim.play.bots import bot_move
from tearsim.play.observation import Observation, observe
from tearsim.play.tasks import cards_text, read_cards_text, read_sheet_text, sheet_text
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, Game, Player
from tearsim.quest.scoring import Piece, Result, misprinted, score_paper
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.quest.standings import Standings
from tearsim.solver.limits import NECK

BOTS = EXPERT, NOVICE = "expert", "novice"
#: The games take turns to misprint the back in so many directions.
DIRECTIONS = 8
#: So many of a report's first games also try other plans.
_PROBED_GAMES = 6
#: Stands in where no boss or no monster suits the sheet.
_NO_CARD = Card("", "boss", "")


class BotGame(TypedDict):
    """One bot's part in a game. The lists have an entry for each round."""

    #: Goals included.
    points: list[int]
    #: The share of the sheet's area that the round began with.
    paper: list[float]
    #: Whether the paper still had the icons for one of the round's quests.
    playable: list[bool]
    pieces: list[list[ScoredPiece]]


class Misprint(TypedDict):
    """The expert's rounds, scored again with the back `offset` millimetres off."""

    offset: int
    #: By round, the change in points; and by back icon, the points lost to it.
    changes: list[int]
    losses: dict[str, int]


class PlayedGame(GameDeal):
    bots: dict[str, BotGame]
    misprints: list[Misprint]
    #: For the first round and the last, if they were probed: the expert's points without its better pieces' icons.
    others: list[int]


def game_tasks(
    sheet: Sheet,
    deck: Deck,
    method: Method,
    count: int,
    *,
    offsets: Sequence[int] = (),
    probe: bool = False,
    with_novice: float = math.inf,
) -> list[str]:
    """The novice plays only the first `with_novice` games."""
    piles = Piles(sheet, deck)
    given = {"sheet": sheet_text(sheet), "cards": cards_text(deck.cards), "method": asdict(method), "offsets": offsets}
    return [
        task(
            play_one,
            deal=piles.deal(method.seed, n),
            number=n,
            players=BOTS if n < with_novice else [EXPERT],
            probe=probe and n < _PROBED_GAMES,
            **given,
        )
        for n in range(count)
    ]


def play_one(
    *,
    sheet: str,
    cards: str,
    method: dict[str, Any],
    deal: GameDeal,
    number: int,
    players: list[str],
    offsets: list[int],
    probe: bool,
) -> PlayedGame:
    """A task. The expert has the method's steadiest hand, and the novice its shakiest."""
    how, page, deck = Method(**method), read_sheet_text(sheet), read_cards_text(cards)
    # Not `new_game`, so that a deck with too few cards can be judged, by dealing them again.
    game = Game(
        page,
        deck,
        deck[deal["boss"]] if deal["boss"] else _NO_CARD,
        tuple(deck[one] for one in deal["monsters"]) or (_NO_CARD,) * ROUNDS,
        tuple(deck[one] for one in deal["bonuses"]),
        Settings(neck=NECK, from_edge=True, meter=how.length),
        tuple(map(Player, players)),
    )
    seeds, others = iter(np.random.SeedSequence([how.seed, number]).generate_state(2 * ROUNDS).tolist()), []
    for n in range(ROUNDS):
        for bot, hand in zip(players, (how.hands[0], how.hands[-1]), strict=False):
            seen, seed = observe(game, bot), next(seeds)
            move = bot_move(bot, seen, seed, hand=hand)
            game = game.play(bot, move.tears, keep=move.keep)
            if probe and bot == EXPERT and n in (0, ROUNDS - 1):
                others.append(_other_plan(seen, game.player(bot).rounds[-1].result, seed, hand))
    bots = {}
    for player in Standings.of(game).players:
        results = [one.result for one in player.rounds]
        kept = [result.kept for result in results[:-1]]
        supplies = [page.supply, *(Counter(icon.kind for icon in piece.front.whole) if piece else {} for piece in kept)]
        bots[player.name] = BotGame(
            points=[one.score for one in player.rounds],
            paper=[1.0, *(round(piece.area / page.paper.shape.area, 3) if piece else 0.0 for piece in kept)],
            playable=[
                any(not quest.fit(supply).missing for card in result.cards for quest in card.quests)
                for result, supply in zip(results, supplies, strict=True)
            ],
            pieces=[scored_pieces(result, [piece.points for piece in result.pieces]) for result in results],
        )
    results = [one.result for one in game.player(EXPERT).rounds]
    misprints = [misprint(results, offset, number % DIRECTIONS) for offset in offsets]
    return PlayedGame(**deal, bots=bots, misprints=misprints, others=others)


def _other_plan(seen: Observation, result: Result, seed: int, hand: str) -> int:
    """The expert's points in the same round, with the icons of the better half of its pieces rubbed out."""
    pieces = sorted((piece for piece in result.pieces if piece.points), key=lambda piece: -piece.points)
    gone = {icon.id for piece in pieces[: math.ceil(len(pieces) / 2)] for icon in piece.front.whole}
    sheet = replace(seen.sheet, front=tuple(icon for icon in seen.sheet.front if icon.id not in gone))
    if not gone or not sheet.front:
        return 0
    tears = bot_move(EXPERT, replace(seen, sheet=sheet), seed, hand=hand).tears
    return score_paper(sheet, seen.paper, tears, seen.cards, seen.settings).total


def misprint(results: Sequence[Result], offset: int, direction: int) -> Misprint:
    slip = cmath.rect(offset, math.tau * direction / DIRECTIONS)
    printed, changes, losses = misprinted(results[0].sheet, (slip.real, slip.imag)), [], Counter[str]()
    for result in results:
        again = score_paper(printed, result.paper, result.tears, result.cards, result.settings)
        pairs = [(before, after) for before, after in zip(result.pieces, again.pieces, strict=True) if before.points]
        changes.append(sum(after.points - before.points for before, after in pairs))
        for before, after in pairs:
            losses.update(dict(_loss(before, after)))
    return Misprint(offset=offset, changes=changes, losses=dict(losses))


def _loss(before: Piece, after: Piece) -> Iterable[tuple[str, int]]:
    """A piece's lost points, counted against the back icon of highest value that moved on or off it."""
    whole, carried = {icon.id for icon in after.back.whole}, {icon.id for icon in before.back.icons}
    off = [icon for icon in before.back.whole if icon.id not in whole]
    on = [icon for icon in after.back.icons if icon.id not in carried]
    causes = [icon for icon in off if icon.kind.category == "treasure"]
    causes += [icon for icon in on if icon.kind.category == "curse"]
    worst = max(causes or off + on, key=lambda icon: icon.kind.value, default=None)
    return [(worst.id, before.points - after.points)] if worst and after.points < before.points else []
