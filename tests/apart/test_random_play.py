"""What holds whatever the players do."""

from contextlib import suppress
from itertools import islice, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.apart import moments
from tearsim.addons.apart import Play, Settings, choose_move, load_campaign, new_campaign, save_campaign
from tearsim.addons.apart.cards import OWNED
from tearsim.errors import RuleError

campaigns = st.builds(
    new_campaign,
    seed=st.integers(0, 2**128 - 1),
    settings=st.builds(Settings, scatter=st.sampled_from([0, 60, 10_000])),
)
bots = st.sampled_from(["random", "greedy", "careful"])


@settings(max_examples=12)
@given(campaigns, bots)
def test_no_card_is_made_or_lost_and_none_is_mended(start, bot):
    for before, now in pairwise(moments(start, bot)):
        for was, player, owned in zip(before.players, now.players, OWNED, strict=True):
            whole = [*player.hand, *player.deck, *player.discards, *(card for card, _ in player.tableau.placed)]
            assert sorted(whole * 2 + [half.card for half in player.halves]) == sorted(owned * 2)
            assert {*was.torn} <= {*player.torn}


@settings(max_examples=12)
@given(campaigns, bots)
def test_every_game_ends(start, bot):
    """Each turn but the last two burns some of a finite supply."""
    turns = (now for now in moments(start, bot) if now.phase == "action")
    for before, now in pairwise(turns):
        if now.turn > 1 and now.last_turn is None:
            assert supply(now) < supply(before)
        assert now.last_turn in (None, now.turn)


def supply(campaign):
    return sum(
        5 * len(player.deck) + 4 * len(player.hand) + 3 * len(player.tableau.cards) + len(player.reserve)
        for player in campaign.players
    )


@settings(max_examples=5)
@given(campaigns, bots)
def test_every_listed_move_is_legal(start, bot):
    for now in islice(moments(start, bot), 0, 90, 6):
        moves = now.legal_moves()
        assert len(set(moves)) == len(moves)
        assert all(now.apply(move) != now for move in moves)


@settings(max_examples=3)
@given(start=campaigns, bot=bots)
def test_a_campaign_resumed_after_every_move_equals_an_unbroken_one(tmp_path, start, bot):
    resumed = start
    for unbroken in islice(moments(start, bot), 1, 90):
        save_campaign(resumed.apply(choose_move(resumed, bot=bot)), tmp_path / "campaign.json")
        resumed = load_campaign(tmp_path / "campaign.json")
        assert resumed == unbroken


@pytest.mark.parametrize("seed", range(2))
def test_bots_take_over_a_table_that_was_strewn_at_random(tmp_path, seed):
    chance, campaign = Random(seed), new_campaign(seed=seed)
    for _ in range(150):
        with suppress(RuleError):
            if len(campaign.player.deck) > 3:
                spot = chance.uniform(0, 700), chance.uniform(0, 450)
                campaign = campaign.apply(Play(campaign.player.hand[0], at=spot))
    save_campaign(campaign, tmp_path / "campaign.json")
    assert load_campaign(tmp_path / "campaign.json") == campaign
    *_, end = moments(campaign, "careful")
    assert end.outcome.totals == end.totals
