"""A site: the rooms, stores, workers and limits of one server, and the visitor who makes each request.

`serve` has many rooms, and strangers. `play` and `design` have one room, whose host owns the folder.
"""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeVar

import segno
from starlette.requests import Request

from tearsim.errors import InputError
from tearsim.language import _
from tearsim.table.events import Setup
from tearsim.table.moves import Device
from tearsim.table.party import Party
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.addresses import is_loopback, lan_addresses
from tearsim.web.app import FILE_BODY, read_body
from tearsim.web.expiry import delete_expired
from tearsim.web.guard import host_name
from tearsim.web.jobs import MARK_SECONDS, JobKind, Jobs
from tearsim.web.library import Library, Offer
from tearsim.web.limits import HOUR, MB, Client, SiteLimits, allowances
from tearsim.web.rooms.directory import RoomDirectory, new_code
from tearsim.web.rooms.files import HomeTable, RoomFiles
from tearsim.web.rooms.journal import disk_refusal
from tearsim.web.rooms.room import Room, Timeouts
from tearsim.web.rooms.session import RunningTime, SessionServices
from tearsim.web.shares import SHARED, Shares
from tearsim.web.workers import Workers

T = TypeVar("T")
Reach = Literal["play", "design", "serve"]

_CLOCK_SECONDS = 0.2
_SWEEP_SECONDS = HOUR / 6
#: Most of them wait for the disk.
_THREADS = 32


@dataclass(frozen=True)
class Visitor:
    """Who makes a request, and the room that they have been let into."""

    #: A digest of their token.
    id: str
    client: Client
    library: Library
    room: Room | None
    device: Device
    #: Whether they host `play` or `design`, at that machine.
    has_files: bool

    def must_have_files(self) -> None:
        if not self.has_files:
            raise Refusal("no-files", "Only the host, at the machine that runs tearsim, reaches its files.")


class Site:
    """Friends come either to the addresses `lan`, or through a proxy at `url`.

    `seconds` is the clock of all games. Several sites in one process may share `workers`.
    """

    def __init__(
        self,
        folder: Path,
        *,
        reach: Reach,
        offer: Offer | None = None,
        url: str | None = None,
        limits: SiteLimits | None = None,
        workers: Workers | None = None,
        seconds: Callable[[], float] | None = None,
    ) -> None:
        self.folder, self.reach, self.url = folder.absolute(), reach, url
        self.offer, self.limits, self.timeouts = offer or Offer(), limits or SiteLimits(), Timeouts()
        self.lan: Sequence[str] = ()
        self.find_lan_addresses: Callable[[], list[str]] = lan_addresses
        self.allowances, self.shares = allowances(self.limits), Shares(self.folder / "shares")
        self.parts = self.folder / "parts"
        #: The views of the sheets at the tables, by sheet and language.
        self.sheet_views: dict[tuple[str, str], asyncio.Future[bytes]] = {}
        self._workers, self._owns_workers = workers or Workers(), workers is None
        self.jobs = Jobs(self.folder / "jobs", self._workers, self.limits, self.allowances)
        self._services = SessionServices(self.jobs, seconds or RunningTime())
        #: Closed when the server stops.
        self.stack = AsyncExitStack()
        self.home_table: HomeTable | None = None
        self.home: Room | None = None
        self.directory: RoomDirectory | None = None
        #: On a LAN, the bare address leads to the home room until its host changes the code.
        self.needs_code = url is not None
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if reach == "serve":
                self.directory = RoomDirectory(self.folder, self.limits, self._open_room)
            else:
                self.home_table = HomeTable(self.folder)
                self.home = self._open_room(self.home_table.files, "")
                # An invitation ends with its server. Those who have seats need none.
                self.home.party = self.home.party.changed(code=new_code(), setup=self._first_setup(self.home))
        except OSError as error:
            flag = "--data" if reach == "serve" else "--games"
            cause = f"games can't be kept here: {error.strerror}; choose another folder with {flag}"
            raise InputError(cause, source=str(folder)) from None

    def _open_room(self, files: RoomFiles, code: str) -> Room:
        return Room(files, code, self._services, self.timeouts, self._history_folders)

    def _first_setup(self, room: Room) -> Setup | None:
        """The last one, unless the command line names other files."""
        table, offered = room.session.current, self.offer.setup
        last = room.party.setup or (table.header.setup if table else None)
        if (
            last
            and (self.offer.sheets or self.offer.decks)
            and (last.sheet, last.deck) != (offered.sheet, offered.deck)
        ):
            return self.offer.in_place_of(last)
        return last

    def _history_folders(self, party: Party, guests: set[str]) -> list[Path]:
        visitors = guests | {*party.hosts} if self.reach == "serve" else guests
        return [self.folder][: self.reach != "serve"] + [self.folder / "visitors" / each for each in sorted(visitors)]

    @property
    def rooms(self) -> list[Room]:
        """Those in memory."""
        return list(self.directory.loaded.values()) if self.directory else [self.home] if self.home else []

    @property
    def is_open(self) -> bool:
        """Whether friends can reach it."""
        return self.reach == "serve" or bool(self.url or self.lan)

    def roots(self, request: Request) -> list[str]:
        """The addresses at which others reach the site, likeliest first."""
        asked = f"http://{request.headers.get('host', '')}/"
        if self.url or self.reach != "serve":
            return [self.url] if self.url else list(self.lan)
        return list(self.lan) if self.lan and is_loopback(host_name(asked)) else [asked]

    async def change_code(self, room: Room) -> None:
        if self.directory:
            await self.directory.change_code(room)
        else:
            self.needs_code, code = True, new_code()
            await room.change_party(lambda party: party.changed(code=code))

    async def check_space(self, visitor: Visitor, adding: int, *, in_history: bool) -> None:
        """Before about that many bytes are kept for a visitor, in their history or among their uploads and shares."""

        def kept() -> int:
            self.check_free_space(adding)
            folder = visitor.library.folder
            if in_history:
                return sum(map(_size, folder.glob("game-*")))
            return sum(map(_size, folder.glob("*/*"))) + self.shares.bytes_of(folder)

        if visitor.client.is_limited:
            self.allowances["stored"].check(visitor.client)
            if await asyncio.to_thread(kept) + adding > self.limits.disk_mb * MB:
                message = _("You keep over {size} MB here. Remove some games first.", size=self.limits.disk_mb)
                raise Refusal("too-many", message)
            self.allowances["stored"].spend(visitor.client, adding / MB)

    def check_free_space(self, adding: int = 0) -> None:
        if shutil.disk_usage(self.folder).free - adding < self.limits.free_mb * MB:
            raise disk_refusal()

    def stop(self) -> None:
        """End the replies that would hold up the server's exit."""
        for room in self.rooms:
            room.session.announce()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS, "tearsim"))
        tasks = [
            asyncio.create_task(_every(_CLOCK_SECONDS, self._keep_time)),
            asyncio.create_task(_every(MARK_SECONDS, self.jobs.mark_alive)),
            asyncio.create_task(_every(_SWEEP_SECONDS, self.sweep)),
        ]
        starting = asyncio.create_task(asyncio.to_thread(self._workers.start_one))
        if self.home:
            self.home.session.play_rivals()
        try:
            async with self.stack:
                yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, starting, self.jobs.close(), return_exceptions=True)
            if self.directory:
                await self.directory.unload(everything=True)
            if self.home:
                await self.home.close()
            if self._owns_workers:
                await asyncio.to_thread(self._workers.stop_idle, 0)

    async def _keep_time(self) -> None:
        for room in (rooms := self.rooms):
            room.keep_time()
        if self.directory and rooms:
            await self.directory.unload()

    async def sweep(self) -> None:
        """Delete what has expired, and free what is idle."""
        self.sheet_views.clear()
        for allowance in self.allowances.values():
            allowance.forget_whole()
        await asyncio.to_thread(self._workers.stop_idle)
        await asyncio.to_thread(delete_expired, self.folder, self.limits)
        if self.directory:
            await asyncio.to_thread(self.directory.delete_expired)


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await work()
        except Exception:  # every room's clock depends on this loop
            logging.getLogger(__name__).exception("The server's upkeep failed")
        await asyncio.sleep(seconds)


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


@lru_cache(maxsize=4096)
def qr_code(url: str) -> str:
    # Trying all eight masks would hold up every room for 10 ms.
    return segno.make(url, micro=False, mask=2).svg_data_uri(scale=6, light="#fff")


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def visitor_of(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


async def run_job(request: Request, kind: JobKind, function: Callable[..., T], *arguments: object) -> T:
    return await site_of(request).jobs.run(visitor_of(request).client, kind, function, *arguments)


def start_job(
    request: Request, kind: JobKind, function: Callable[..., object], *arguments: object, key: str = ""
) -> str:
    return site_of(request).jobs.start(visitor_of(request).client, kind, function, *arguments, key=key)


async def read_upload(request: Request, *, limit: int = FILE_BODY) -> bytes:
    """The request's body. A stranger's may be no larger than the site's limit, and counts against their allowance."""
    site, client = site_of(request), visitor_of(request).client
    site.allowances["uploads"].check(client)
    content = await read_body(request, limit=min(limit, site.limits.upload_mb * MB) if client.is_limited else limit)
    site.allowances["uploads"].spend(client, len(content) / MB)
    return content


async def store(request: Request, size: int, function: Callable[..., T], *arguments: object) -> T:
    """Run a job that reads an upload and keeps about `size` bytes for the visitor, if they have the space."""
    await site_of(request).check_space(visitor_of(request), size, in_history=False)
    return await run_job(request, "upload", function, *arguments)


async def keep_sheet(request: Request, name: str, content: bytes) -> str:
    """Put a sheet's file among the visitor's uploads, and give its label."""
    return str((await store(request, len(content), visitor_of(request).library.add_sheet, name, content))["label"])


async def share_sheet(request: Request, content: bytes) -> View:
    site, maker = site_of(request), visitor_of(request).library.folder
    if site.reach != "serve":
        raise Refusal("no-share", "Games are shared on a site that `tearsim serve` runs.")
    if len(site.shares.of_maker(maker)) >= site.limits.shares:
        raise Refusal("too-many", _("You share {limit} games already. Take one down first.", limit=site.limits.shares))
    return share_view(request, await store(request, len(content), site.shares.add, maker, content))


def share_view(request: Request, share: str) -> View:
    site = site_of(request)
    name, is_mine = site.shares.name(share), share in site.shares.of_maker(visitor_of(request).library.folder)
    url = f"{site.roots(request)[0]}s/{share}/"
    return {"id": share, "url": url, "qr": qr_code(url), "name": name, "label": SHARED + share, "mine": is_mine}
