"""What a stranger may use of a site. The host of `play` or `design` has no allowances to run out of."""

import math
import time
from dataclasses import dataclass

from tearsim.language import N_, _, ngettext
from tearsim.table.refusal import Refusal

MINUTE, HOUR, DAY = 60, 3600, 86400
MB = 1_000_000


@dataclass(frozen=True)
class SiteLimits:
    """docs/hosting.md states these. Allowances are for one visitor, and refill evenly."""

    #: One network address gets this many visitors' allowances, since a class shares one.
    visitors_at_address: int = 20
    requests_a_minute: int = 1200
    wrong_codes_an_hour: int = 10
    rooms_an_hour: int = 20
    upload_mb_an_hour: int = 300
    #: Uploads that are kept, and new games, each of which holds its sheet.
    stored_mb_a_day: int = 500
    #: CPU seconds in workers, for tuning; for par and the coach; and for all else.
    tuning_seconds_an_hour: float = 900
    search_seconds_an_hour: float = 180
    work_seconds_an_hour: float = 600
    #: For one job.
    tuning_seconds: float = 300
    job_seconds: float = 60
    #: For a question that a page waits on, such as a preview or a tear in practice.
    quick_seconds: float = 15
    job_mb: int = 1000
    upload_mb: int = 20
    #: What one visitor may keep in their history; and again in uploads and shares.
    disk_mb: int = 100
    shares: int = 20
    #: For the whole site. The disk's last megabytes are left to the games under way.
    rooms: int = 10_000
    free_mb: int = 200
    #: For one server: the bodies of all requests under way, and the jobs of one kind. Past these, pages try again.
    held_mb: float = 300
    waiting_jobs: int = 200
    #: Things that nobody has used for so long are deleted.
    room_days: int = 7
    history_days: int = 90
    share_days: int = 365


@dataclass(frozen=True)
class Client:
    """Whom something is counted against."""

    id: str
    address: str
    is_limited: bool = True


class Allowance:
    """An amount that each visitor, and each address, may spend at once, and that refills over `seconds`."""

    def __init__(self, amount: float, seconds: float, visitors_at_address: int, message: str) -> None:
        self._amount, self._seconds, self._message = amount, seconds, message
        self._visitors_at_address = visitors_at_address
        #: When each allowance will be whole again.
        self._whole_at: dict[str, float] = {}

    def check(self, client: Client) -> None:
        """Refuse a client that has nothing left."""
        now = time.monotonic()
        for key, cost in self._costs(client):
            if (wait := self._whole_at.get(key, now) + min(cost, self._seconds / 2) - now - self._seconds) > 1e-6:
                if self._message == _REQUESTS:
                    raise Refusal("busy", _(_REQUESTS), retry_after=math.ceil(wait))
                minutes = math.ceil(wait / MINUTE)
                again = ngettext("Try again in {count} minute.", "Try again in {count} minutes.", minutes)
                raise Refusal("too-many", f"{_(self._message)} {again}", retry_after=math.ceil(wait))

    def spend(self, client: Client, amount: float = 1) -> None:
        now = time.monotonic()
        for key, cost in self._costs(client):
            whole_at = max(self._whole_at.get(key, now), now) + amount * cost
            self._whole_at[key] = min(whole_at, now + 2 * self._seconds)

    def take(self, client: Client, amount: float = 1) -> None:
        self.check(client)
        self.spend(client, amount)

    def forget_whole(self) -> None:
        now = time.monotonic()
        self._whole_at = {key: when for key, when in self._whole_at.items() if when > now}

    def _costs(self, client: Client) -> list[tuple[str, float]]:
        """Each key that the client is counted under, and the seconds in which one unit of it refills."""
        one = self._seconds / self._amount
        keys = [(client.id, one), (client.address, one / self._visitors_at_address)]
        return [(key, cost) for key, cost in keys if key and client.is_limited]


_REQUESTS = N_("Too many requests at once. Try again in a moment.")


def busy() -> Refusal:
    """Pages try again by themselves after this."""
    return Refusal("busy", _(_REQUESTS))


def allowances(limits: SiteLimits) -> dict[str, Allowance]:
    computing = N_("You have used up your computing time on this site.")
    rates = {
        "requests": (limits.requests_a_minute, MINUTE, _REQUESTS),
        "codes": (limits.wrong_codes_an_hour, HOUR, N_("Too many wrong codes have been tried.")),
        "rooms": (limits.rooms_an_hour, HOUR, N_("You have opened too many rooms.")),
        "uploads": (limits.upload_mb_an_hour, HOUR, N_("You have uploaded too much.")),
        "stored": (limits.stored_mb_a_day, DAY, N_("You have stored too much today.")),
        "tuning": (limits.tuning_seconds_an_hour, HOUR, computing),
        "search": (limits.search_seconds_an_hour, HOUR, computing),
        "work": (limits.work_seconds_an_hour, HOUR, computing),
    }
    return {
        name: Allowance(amount, seconds, limits.visitors_at_address, message)
        for name, (amount, seconds, message) in rates.items()
    }
