"""Many campaigns between bots, summed up as they are played, so that memory stays constant."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from tearsim.addons.apart.bots import choose_move
from tearsim.addons.apart.campaign import Campaign, new_campaign
from tearsim.addons.apart.moves import Replace, Tear
from tearsim.addons.apart.player import SEATING, Player
from tearsim.addons.apart.settings import HOUSE, Settings
from tearsim.addons.charts import as_shares, bars, label_rows
from tearsim.addons.checks import as_seed, check_progress, instance
from tearsim.addons.intervals import Estimate, RunningMean, rate, share
from tearsim.draw.saving import own_style
from tearsim.errors import as_count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GREY = "#999999"
_SEAT_COLOURS = ["#c8453b", "#555555"]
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
        return _report_figure(self)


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
        win_rate, hit_rate = rate(self.wins[player.name], self.games.count), share(self.hits[seat], self.throws[seat])
        return SeatReport(player.name, str(player.bot), win_rate, self.totals[seat].estimate(), hit_rate)

    def first_player(self) -> FirstPlayer:
        win_rate = share(self.starter_wins, self.games.count - self.capped - self.shared)
        return FirstPlayer(win_rate, self.first_lead.estimate(), self.final_lead.estimate())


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
    seats, seed, settings = SEATING.only_bots(players), as_seed(seed), instance(settings, Settings)
    campaigns = as_count("the number of campaigns", campaigns, least=1)
    max_games = as_count("the cap on games", max_games, least=1)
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


@own_style()
def _report_figure(report: Report) -> "Figure":
    from tearsim.draw.notebook import NotebookFigure  # late: matplotlib is slow to import

    figure = NotebookFigure(figsize=(12, 3.8), layout="constrained")
    figure.suptitle(f"You're Tearing Me Apart: {report.campaigns:,} campaigns, with 95% intervals", fontweight="bold")
    lengths, totals, wins = figure.subplots(1, 3)
    lengths.bar(range(1, len(report.game_counts)), report.game_counts[1:], color=_GREY)
    lengths.set(title="Length", xlabel="games", ylabel="campaigns")
    lengths.locator_params(integer=True)
    names = [(seat.name, seat.bot) for seat in report.players]
    bars(totals, "Mean total", [seat.total for seat in report.players], _SEAT_COLOURS)
    label_rows(totals, names)
    rates = [*(seat.win_rate for seat in report.players), report.first_player.win_rate]
    bars(wins, "Campaigns won", rates, [*_SEAT_COLOURS, _GREY])
    label_rows(wins, [*names, ("First player", "either")])
    wins.axvline(0.5, color=_GREY, linestyle=":")
    as_shares(wins)
    return figure
