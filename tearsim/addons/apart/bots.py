"""The bots. They see what a person would: the table, the reserves, their own hand and the size of each deck."""

from collections.abc import Iterator
from statistics import NormalDist

from tearsim.addons.apart.campaign import Campaign
from tearsim.addons.apart.cards import MATE, OWNED, Card, Cards, rank_gap
from tearsim.addons.apart.moves import Claim, Deal, Discard, Draw, Move, Play, Replace, Score, Tear
from tearsim.addons.apart.player import BOTS, HAND, replaceable
from tearsim.addons.apart.tableau import Tableau, best_place, bounds, runs
from tearsim.addons.checks import as_bot, instance
from tearsim.errors import RuleError

_TURN = 0.3  # the points that a turn is worth
_DENIAL = 0.7  # the share of a set's points that its owner is out of pocket for losing it
_REACH = 34.0  # mm from a half's centroid to its rim, on average

#: What a move is reckoned to be worth, in points.
_Option = tuple[float, Move]


def choose_move(campaign: Campaign, *, bot: str = "careful") -> Move:
    """The move that the "careful", "greedy" or "random" bot would make."""
    bot = as_bot(bot, BOTS)
    if instance(campaign, Campaign).outcome:
        raise RuleError("there is no move to choose once the campaign is over")
    if bot == "random":
        return _any_move(campaign)
    match campaign.phase:
        case "deal":
            return Deal()
        case "discard":
            return _discard(campaign)
        case "claim":
            claims = [move for move in campaign.legal_moves() if isinstance(move, Claim)]
            return max(claims, key=lambda claim: campaign.settings.worth(tuple(claim.cards or ())))
    return _careful(campaign) if bot == "careful" else _greedy(campaign)


def _any_move(campaign: Campaign) -> Move:
    """Each kind of move is as likely as another, however many ways there are to make it."""
    chance, moves = campaign._chance("bot"), campaign.legal_moves()
    kind = chance.choice(list(dict.fromkeys(map(type, moves))))
    return chance.choice([move for move in moves if type(move) is kind])


def _greedy(campaign: Campaign) -> Move:
    """Score any set at once. Failing that, throw at a set for free; failing that, build."""
    if own := campaign.settings.best(campaign.player.tableau.sets):
        return Score(own[0], cards=own)
    if campaign.opponent.tableau.sets and (halves := replaceable(campaign.player)):
        return Replace(halves[0])
    return _build(campaign)


def _careful(campaign: Campaign) -> Move:
    """Weigh scoring now against growing a set under fire, and against a throw."""
    player = campaign.player
    final = campaign.last_turn is not None
    if final and not any(campaign.games[-1].scores) and campaign.totals[campaign.seat] > min(campaign.totals):
        return Draw(1)  # leaves the game scoreless, which wins the campaign
    safety = 0.0 if final else 1 - _danger(campaign)
    options = [*_scores(campaign), *_throws(campaign, safety, final=final)]
    if not final and _can_play(campaign):
        options += _plans(campaign, safety)
    worth, move = max(options, key=lambda option: option[0], default=(0, Draw(1)))
    if worth > 0:
        return move
    return _build(campaign) if player.deck else Draw(1)


def _scores(campaign: Campaign) -> Iterator[_Option]:
    if own := campaign.settings.best(campaign.player.tableau.sets):
        # A card whose mate is torn can never be in a pair again, so it is the one to lose.
        card = next((card for card in own if MATE[card] in campaign.player.torn), own[0])
        yield campaign.settings.worth(own), Score(card, cards=own)


def _throws(campaign: Campaign, safety: float, *, final: bool) -> Iterator[_Option]:
    settings, player, target = campaign.settings, campaign.player, campaign.opponent.tableau
    if not (theirs := settings.best(target.sets)):
        return
    denied = 0 if campaign.turn == campaign.last_turn else _DENIAL * settings.worth(theirs)
    gain = _hit_chance(target, theirs, settings.scatter) * (settings.bounty(theirs) + denied) - (0 if final else _TURN)
    sets = player.tableau.sets
    for card in replaceable(player)[:1]:
        yield gain + safety * settings.worth(settings.best(sets)), Replace(card)
    for card in dict.fromkeys(card for cards in sets for card in cards):
        left = settings.best(cards for cards in sets if card not in cards)
        yield gain + safety * settings.worth(left), Tear(card)


def _plans(campaign: Campaign, safety: float) -> Iterator[_Option]:
    """Each set that the hand could complete, less the turns and the risk that it takes."""
    player = campaign.player
    down = player.tableau.cards
    for run in runs(down + player.hand):
        needed = [card for card in run if card not in down]
        if 0 < len(needed) <= len(player.deck):
            # Single cards draw no fire, so they go down first, and the risk starts with the first pair.
            paired = [card for card in run if MATE[card] in run and MATE[card] in down]
            exposed = len(needed) if {*paired} & {*down} else sum(MATE[card] in run for card in run) // 2
            first = next((card for card in needed if card not in paired), needed[0])
            yield campaign.settings.worth(run) * safety**exposed - _TURN * len(needed), Play(first)


def _danger(campaign: Campaign) -> float:
    """The chance that the opponent's next turn costs this player a set."""
    opponent, own = campaign.opponent, campaign.player.tableau
    gone = {*opponent.torn, *opponent.tableau.cards}
    mates = {MATE[half.card] for half in opponent.reserve} - gone
    armed = min(len(mates) * HAND / (len(OWNED[0]) - len(opponent.torn)) + 0.5 * bool(opponent.tableau.sets), 1)
    cards = campaign.settings.best(own.sets) or own.cards[:2]
    return armed * (_hit_chance(own, cards, campaign.settings.scatter) if cards else 0.5)


def _hit_chance(tableau: Tableau, cards: Cards, scatter: float) -> float:
    """Roughly: the chance of landing within reach of the box around the cards."""
    lefts, tops, rights, bottoms = zip(*(bounds(tableau.centre(card)) for card in cards), strict=True)
    error = NormalDist(0, max(scatter, 1))
    across, down = ((max(high) - min(low)) / 2 + _REACH for low, high in ((lefts, rights), (tops, bottoms)))
    return (2 * error.cdf(across) - 1) * (2 * error.cdf(down) - 1)


def _can_play(campaign: Campaign) -> bool:
    player = campaign.player
    return bool(player.hand) and best_place(player.tableau, player.hand[0]) is not None


def _promise(campaign: Campaign, card: Card) -> float:
    """How near a hand card is to being part of a set."""
    player = campaign.player
    held = player.hand + player.tableau.cards
    lost = MATE[card] in player.discards or MATE[card] in player.torn
    pair = 3 if MATE[card] in held else 0 if lost else 1
    neighbours = sum(1 if MATE[other] in held else 0.3 for other in held if rank_gap(card, other) == 1)
    return pair + neighbours + 0.5 * (MATE[card] in player.tableau.cards)


def _build(campaign: Campaign) -> Move:
    """Play the most promising card, or trade in a hand that has none."""
    promise = {card: _promise(campaign, card) for card in campaign.player.hand}
    if _can_play(campaign) and max(promise.values()) >= 1:
        return Play(max(promise, key=promise.__getitem__))
    return Draw(max(min(len(promise), len(campaign.player.deck), 3), 1))


def _discard(campaign: Campaign) -> Discard:
    player = campaign.player
    ammunition = [MATE[card] for card in replaceable(player)][:1]
    by_promise = sorted(player.hand, key=lambda card: _promise(campaign, card) + (card in ammunition))
    return Discard(tuple(by_promise[: campaign.to_discard]))
