"""Many campaigns between bots, summed up as they are played, so that memory stays constant."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from tearsim.addons.apart.bots import choose_move
from tearsim.addons.apart.campaign import Campaign, new_campaign
from tearsim.addons.apart.cards import COLOURS
from tearsim.addons.apart.moves import Replace, Tear
from tearsim.addons.apart.player import Player, as_seats
from tearsim.addons.apart.settings import HOUSE, Settings
from tearsim.addons.checks import as_count, as_seed, check_progress, instance, several
from tearsim.addons.intervals import Estimate, RunningMean, rate
from tearsim.errors import InputError, quote

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_CAMPAIGNS = 200
DEFAULT_MAX_GAMES = 100


@dataclass(frozen=True)
class SeatReport:
    name: str
    bot: str
    #: A shared win counts for both, and a capped campaign for neither.
    win_rate: Estimate
    total: Estimate | None
    #: The share of throws that touched a card.
    hit_rate: Estimate | None


@dataclass(frozen=True)
class FirstPlayer:
    """How the winner of the first toss fared. Later games would mislead: whoever trails starts them."""

    #: Of the campaigns that had a single winner. One half is no edge.
    win_rate: Estimate | None
    #: Their points less the other player's, in the first game and over the campaign.
    first_game_lead: Estimate | None
    final_lead: Estimate | None


@dataclass(frozen=True)
class Report:
    """What a simulation found. A capped campaign counts as it stood at the cap."""

    campaigns: int
    seed: int
    settings: Settings
    max_games: int
    capped: int
    shared: int
    #: For a campaign.
    games: Estimate | None
    turns: Estimate | None
    #: How many campaigns lasted each number of games, from 0 up.
    game_counts: list[int]
    players: list[SeatReport]
    first_player: FirstPlayer

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"settings": self.settings.to_dict()}

    def figure(self) -> "Figure":
        """The campaigns' lengths, the totals and the win rates."""
        from tearsim.addons.apart.pictures import report_figure

        return report_figure(self)


class _Tally:
    def __init__(self) -> None:
        self.capped = self.shared = self.starter_wins = 0
        self.lengths: Counter[int] = Counter()
        self.games, self.turns = RunningMean(), RunningMean()
        self.first_lead, self.final_lead = RunningMean(signed=True), RunningMean(signed=True)
        self.totals = (RunningMean(), RunningMean())
        self.wins: Counter[str] = Counter()
        self.throws, self.hits = [0, 0], [0, 0]

    def play(self, campaign: Campaign, max_games: int) -> None:
        turns = 0
        while campaign.phase != "over" and (campaign.phase != "deal" or len(campaign.games) < max_games):
            seat, move = campaign.seat, choose_move(campaign, bot=str(campaign.player.bot))
            turns += campaign.phase == "action"
            campaign = campaign.apply(move)
            if isinstance(move, Tear | Replace):
                self.throws[seat] += 1
                self.hits[seat] += campaign.phase == "claim"
        self.turns.add(turns)
        self._count_end(campaign)

    def _count_end(self, campaign: Campaign) -> None:
        first, totals = campaign.games[0], campaign.totals
        self.games.add(len(campaign.games))
        self.lengths[len(campaign.games)] += 1
        self.first_lead.add(first.scores[first.starter] - first.scores[1 - first.starter])
        self.final_lead.add(totals[first.starter] - totals[1 - first.starter])
        for mean, total in zip(self.totals, totals, strict=True):
            mean.add(total)
        winners = campaign.outcome.winners if campaign.outcome else ()
        self.wins.update(winners)
        self.capped += not winners
        self.shared += len(winners) == 2
        self.starter_wins += winners == (campaign.players[first.starter].name,)

    def seat(self, seat: int, player: Player) -> SeatReport:
        win_rate, hit_rate = rate(self.wins[player.name], self.games.count), _share(self.hits[seat], self.throws[seat])
        return SeatReport(player.name, str(player.bot), win_rate, self.totals[seat].estimate(), hit_rate)

    def first_player(self) -> FirstPlayer:
        win_rate = _share(self.starter_wins, self.games.count - self.capped - self.shared)
        return FirstPlayer(win_rate, self.first_lead.estimate(), self.final_lead.estimate())


def _share(hits: int, tries: int) -> Estimate | None:
    return rate(hits, tries) if tries else None


def _seat_bots(players: object) -> tuple[Player, ...]:
    given = enumerate(several(players, "bots"))
    seats = as_seats(Player(COLOURS[seat % 2], bot=each) if isinstance(each, str) else each for seat, each in given)
    if person := next((seat for seat in seats if seat.bot is None), None):
        raise InputError(f"a simulation seats only careful, greedy or random bots, not {quote(person.name)}")
    return seats


def simulate(
    *,
    campaigns: int = DEFAULT_CAMPAIGNS,
    players: Iterable[Player | str] = ("careful", "careful"),
    settings: Settings = HOUSE,
    seed: int = 0,
    max_games: int = DEFAULT_MAX_GAMES,
    progress: Callable[[float], object] | None = None,
) -> Report:
    """Play campaigns between two bots, stopping any that is still open after `max_games` games."""
    seats, seed, settings = _seat_bots(players), as_seed(seed), instance(settings, Settings)
    campaigns = as_count(campaigns, "the number of campaigns")
    max_games = as_count(max_games, "the cap on games")
    check_progress(progress)
    tally, seeds = _Tally(), Random(seed)
    for done in range(1, campaigns + 1):
        tally.play(new_campaign(players=seats, settings=settings, seed=seeds.getrandbits(64)), max_games)
        if progress:
            progress(done / campaigns)
    return Report(
        campaigns=campaigns,
        seed=seed,
        settings=settings,
        max_games=max_games,
        capped=tally.capped,
        shared=tally.shared,
        games=tally.games.estimate(),
        turns=tally.turns.estimate(),
        game_counts=[tally.lengths[games] for games in range(max(tally.lengths) + 1)],
        players=[tally.seat(seat, player) for seat, player in enumerate(seats)],
        first_player=tally.first_player(),
    )
