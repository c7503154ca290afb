"""What each move does to a campaign, and the rules that forbid one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

from tearsim.addons.apart.cards import MATE, Card, Cards, as_card, as_cards, spell
from tearsim.addons.apart.halves import tear_card, throw_half
from tearsim.addons.apart.moves import Action, Aim, Draw, Play, Replace, Score, Tear
from tearsim.addons.apart.placing import best_place, place_beside
from tearsim.addons.apart.player import HAND, Player, drawing, hand_without, shuffled
from tearsim.addons.apart.tableau import MIDDLE, Tableau, as_point
from tearsim.addons.checks import instance, whole_number
from tearsim.errors import InputError, RuleError
from tearsim.paper.units import Point

if TYPE_CHECKING:
    from tearsim.addons.apart.campaign import Campaign


def act(campaign: Campaign, move: Action) -> Campaign:
    if campaign.player.throw:
        campaign = _with(campaign, throw=None)
    match move:
        case Draw():
            return _draw(campaign, move.count)
        case Play():
            return _play(campaign, move)
        case Tear():
            return _tear(campaign, as_card(move.card), move.at)
        case Replace():
            return _replace(campaign, as_card(move.card), move.at, smaller=instance(move.smaller, bool))
        case Score():
            return _score(campaign, as_card(move.card), move.cards)


def _draw(campaign: Campaign, count: int) -> Campaign:
    try:
        count = whole_number(count, "the number of cards in a Draw", 1, HAND)
    except InputError as error:
        raise RuleError(*error.defects) from None
    taken, after = min(count, len(campaign.player.deck)), _drawn(campaign, count)
    return replace(after, phase="discard", to_discard=taken) if taken else end_turn(after)


def discard(campaign: Campaign, cards: Cards) -> Campaign:
    if len(cards) != campaign.to_discard:
        raise RuleError(f"as many cards leave the hand as were drawn: {campaign.to_discard}, not {len(cards)}")
    hand = hand_without(campaign.player, cards, "after a Draw, the discards leave the hand")
    return end_turn(_with(campaign, hand=hand, discards=campaign.player.discards + cards))


def _play(campaign: Campaign, move: Play) -> Campaign:
    card, tableau = as_card(move.card), campaign.player.tableau
    hand = hand_without(campaign.player, (card,), "Play needs a hand card")
    after = _with(campaign, hand=hand, tableau=tableau.with_card(card, _place(tableau, card, move)))
    return end_turn(_drawn(after, 1))


def _place(tableau: Tableau, card: Card, move: Play) -> Point:
    if (move.side is not None and move.beside is None) or (move.at is not None and move.beside is not None):
        raise InputError("a card is placed either beside another, on a side if you like, or at a point")
    if move.beside is not None:
        return place_beside(tableau, card, as_card(move.beside), move.side)
    if place := best_place(tableau, card) if move.at is None else as_point(move.at):
        return place
    raise RuleError("cards may not overlap, and your area has no room for another")


def _tear(campaign: Campaign, card: Card, aim: Aim) -> Campaign:
    player = campaign.player
    if not player.tableau.sets_around(card):
        raise RuleError(f"Tear needs a set of your own, and {card} is in none")
    halves = player.halves + tear_card(card, campaign._chance("tear"))
    return _throw(_with(campaign, tableau=player.tableau.without((card,)), halves=halves), len(player.halves), aim)


def _replace(campaign: Campaign, card: Card, aim: Aim, *, smaller: bool) -> Campaign:
    player = campaign.player
    if card not in player.torn:
        raise RuleError(f"Replace needs a half in your reserve, and you have torn no {card}")
    ready = [number for number, half in enumerate(player.halves) if half.card == card and not half.thrown]
    if not ready:
        raise RuleError(f"no half flies twice in one game, and both halves of {card} have flown")
    hand = hand_without(player, (MATE[card],), "Replace needs a whole card of the half's rank")
    deck = shuffled((*player.deck, MATE[card]), campaign._chance("shuffle"))
    return _throw(_drawn(_with(campaign, hand=hand, deck=deck), 1), ready[-1 if smaller else 0], aim)


def _score(campaign: Campaign, card: Card, named: Sequence[Card] | None) -> Campaign:
    player = campaign.player
    if named is None and not player.tableau.sets_around(card):
        raise RuleError(f"Score needs a set of your own, and {card} is in none")
    cards = _set_around(campaign, player.tableau, card, named)
    after = _with(
        campaign,
        tableau=player.tableau.without(cards),
        discards=player.discards + tuple(other for other in cards if other != card),
        halves=player.halves + tear_card(card, campaign._chance("tear")),
    )
    return end_turn(_paid(after, campaign.settings.worth(cards)))


def _throw(campaign: Campaign, number: int, aim: Aim) -> Campaign:
    halves, target = list(campaign.player.halves), campaign.opponent.tableau
    throw = throw_half(
        halves[number], _aim(campaign, aim), target, campaign.settings.scatter, campaign._chance("throw")
    )
    halves[number] = replace(halves[number], thrown=True)
    after = _with(campaign, halves=tuple(halves), throw=throw)
    return replace(after, phase="claim") if throw.touched else end_turn(after)


def _aim(campaign: Campaign, aim: Aim) -> Point:
    target = campaign.opponent.tableau
    if aim is None:
        centres = [*map(target.centre, campaign.settings.best(target.sets) or target.cards[:1])] or [MIDDLE]
        return fmean(x for x, _ in centres), fmean(y for _, y in centres)
    if not isinstance(aim, str):
        return as_point(aim)
    if (card := as_card(aim)) not in target.cards:
        raise RuleError(f"the target is the other player's tableau, and {card} is not in it")
    return target.centre(card)


def touched(campaign: Campaign) -> Cards:
    return campaign.player.throw.touched if campaign.player.throw else ()


def claim(campaign: Campaign, card: Card, named: Sequence[Card] | None) -> Campaign:
    owner, throw = campaign.opponent, campaign.player.throw
    if throw is None or card not in throw.touched:
        raise RuleError(f"only a touched card can be named, and the half touched {spell(touched(campaign))}")
    named = None if named is None else as_cards(named)
    in_a_set = bool(owner.tableau.sets_around(card))
    if in_a_set and named == (card,):
        raise RuleError(f"only a card that is in no set may be discarded alone, and {card} is in one")
    cards = _set_around(campaign, owner.tableau, card, named) if in_a_set or named not in (None, (card,)) else (card,)
    thrower = replace(campaign.player, throw=replace(throw, taken=owner.tableau.only(cards)))
    owner = replace(owner, tableau=owner.tableau.without(cards), discards=owner.discards + cards)
    return end_turn(_paid(_seated(campaign, thrower, owner), campaign.settings.bounty(cards)))


def _set_around(campaign: Campaign, tableau: Tableau, card: Card, named: Sequence[Card] | None) -> Cards:
    if named is None:
        return campaign.settings.best(tableau.sets_around(card))
    cards = tableau.as_set(as_cards(named))
    if card not in cards:
        raise RuleError(f"the named card must be one of the set, and {card} is not among {spell(cards)}")
    return cards


def _drawn(campaign: Campaign, count: int) -> Campaign:
    after = _seated(campaign, drawing(campaign.player, count), campaign.opponent)
    failed = count > len(campaign.player.deck)
    return replace(after, last_turn=campaign.turn + 1) if failed and campaign.last_turn is None else after


def _paid(campaign: Campaign, points: int) -> Campaign:
    game = campaign.games[-1]
    scores = tuple(score + points * (seat == campaign.seat) for seat, score in enumerate(game.scores))
    return replace(campaign, games=(*campaign.games[:-1], replace(game, scores=scores)))


def end_turn(campaign: Campaign) -> Campaign:
    if campaign.turn == campaign.last_turn:
        return replace(campaign, phase="deal" if any(campaign.games[-1].scores) else "over", to_discard=0)
    return replace(campaign, phase="action", turn=campaign.turn + 1, to_discard=0)


def _with(campaign: Campaign, **changes: Any) -> Campaign:
    return _seated(campaign, replace(campaign.player, **changes), campaign.opponent)


def _seated(campaign: Campaign, player: Player, opponent: Player) -> Campaign:
    return replace(campaign, players=(opponent, player) if campaign.seat else (player, opponent))
