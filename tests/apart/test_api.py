from xml.etree import ElementTree

import numpy as np
import pytest

from support.apart import after, black, position, red
from tearsim.addons import apart
from tearsim.addons.apart import Claim, Draw, Play, Player, Replace, Score, Settings, Tear
from tearsim.addons.apart.cards import RANKS
from tearsim.addons.apart.tableau import HEIGHT, WIDTH
from tearsim.draw.saving import figure_bytes
from tearsim.errors import InputError

START = position(red(hand="2H 3D", table="7H 7D", torn="3H"), black(table="9S 9C"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: START.apply("play 2h"),
        lambda: START.apply(Draw(True)),
        lambda: START.apply(Draw(1.5)),
        lambda: START.apply(Play(None)),
        lambda: START.apply(Play("2H", at=(1, 2, 3))),
        lambda: START.apply(Play("2H", at="xy")),
        lambda: START.apply(Play("2H", beside="7H", side=3)),
        lambda: START.apply(Tear("7H", at=(float("nan"), 1))),
        lambda: START.apply(Tear("7H", at=5)),
        lambda: START.apply(Replace("3H", smaller="no")),
        lambda: START.apply(Score("7H", cards="7H 7D")),
        lambda: apart.new_campaign(players="AB"),
        lambda: apart.new_campaign(players=["Red"]),
        lambda: apart.new_campaign(players=["Red", " red"]),
        lambda: apart.new_campaign(players=["Red", ""]),
        lambda: apart.new_campaign(players=START.players),
        lambda: apart.new_campaign(settings={"scatter": 3}),
        lambda: apart.new_campaign(seed=-1),
        lambda: apart.choose_move(None),
        lambda: apart.choose_move(START, bot="clever"),
        lambda: apart.save_campaign(None, "campaign.json"),
        lambda: apart.load_campaign(None),
        lambda: apart.simulate(campaigns=0),
        lambda: apart.simulate(players=["careful", Player("Blue")]),
        lambda: apart.simulate(progress=3),
        lambda: Settings(points=[]),
        lambda: Settings(points=[1.5]),
        lambda: Settings(scatter=float("nan")),
    ],
)
def test_bad_values_raise_our_own_error(call):
    with pytest.raises(InputError):
        call()


def test_the_picture_shows_the_cards_and_the_half_where_it_fell_but_no_hand():
    campaign = after(START, Tear("7H", at="9S"), Claim("9S"))
    (axes,) = campaign.figure().axes
    texts = {text.get_text(): text for text in axes.texts}
    assert not axes.axison
    assert texts.keys() & set(RANKS) == {"7", "9", "3"}  # the 3 is a half in the reserve
    assert "Half of 7♥ touched 9♠" in " ".join(texts)

    # The thrown half is drawn in its own card's frame, so that frame must put it on the outline that landed.
    frame = [text for text in axes.texts if text.get_text() == "7"][-2].get_transform()
    mat = next(text for text in axes.texts if text.get_text() == "9").get_transform()
    corner = np.subtract(START.opponent.tableau.centre("9S"), (WIDTH / 2, HEIGHT / 2))
    drawn = mat.inverted().transform(frame.transform(campaign.players[0].halves[-2].outline)) + corner
    assert drawn == pytest.approx(np.array(campaign.players[0].throw.outline), abs=0.01)


def test_a_name_stays_text_in_a_picture():
    seats = [Player("$\\frac{$ <b>\x1b", bot="random"), Player("$x^$", bot="random")]
    for figure in (apart.new_campaign(players=seats).figure(), apart.simulate(campaigns=1, players=seats).figure()):
        assert ElementTree.fromstring(figure_bytes(figure, "svg")).tag.endswith("svg")
