"""Routes that the table, the editor and the maker all have: the site's facts, jobs, uploaded sheets and shares."""

import asyncio
from dataclasses import asdict
from io import BytesIO

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.language import _
from tearsim.paper.wobble import HANDS
from tearsim.play.bots import BOTS
from tearsim.quest.cards import Deck
from tearsim.quest.settings import LONGEST_MINUTES, NECK, SPEED
from tearsim.quest.sheet import Sheet
from tearsim.table.views import player_title
from tearsim.web.app import download, encoded, reply
from tearsim.web.library import Library
from tearsim.web.shares import SHARED
from tearsim.web.site import read_upload, run_job, share_sheet, share_view, site_of, store, visitor_of


async def _site(request: Request) -> Response:
    site, visitor = site_of(request), visitor_of(request)
    limits = asdict(site.limits)
    return reply(
        {
            "reach": site.reach,
            "files": visitor.has_files,
            "sharing": site.reach == "serve",
            "sheets": visitor.library.sheet_labels,
            "decks": visitor.library.deck_labels,
            "added": list(site.offer.added) if visitor.device.may_host else [],
            "offered": site.offer.setup.model_dump(include={"sheet", "deck"}),
            "hands": [asdict(hand) for hand in HANDS.values()],
            "bots": [
                {"name": name, "title": player_title(name.title(), name), "description": _(bot.description)}
                for name, bot in BOTS.items()
            ],
            "paper": {"neck": NECK, "speed": SPEED, "longest": LONGEST_MINUTES},
            "limits": {key: limits[key] for key in ("upload_mb", "room_days", "history_days", "share_days")},
        }
    )


async def _poll(request: Request) -> Response:
    return encoded(await site_of(request).jobs.poll(visitor_of(request).client, request.path_params["job"]))


async def _stop(request: Request) -> Response:
    site_of(request).jobs.stop(visitor_of(request).client, request.path_params["job"])
    return reply({})


def upload_name(request: Request) -> str:
    """It only labels the file."""
    return request.query_params.get("name", "upload")[:200]


async def _upload_sheet(request: Request) -> Response:
    content, library = await read_upload(request), visitor_of(request).library
    return reply(await store(request, len(content), library.add_sheet, upload_name(request), content))


async def _shares(request: Request) -> Response:
    if request.method == "POST":
        return reply(await share_sheet(request, await read_upload(request)))
    own = site_of(request).shares.of_maker(visitor_of(request).library.folder)
    return reply({"shares": await asyncio.to_thread(lambda: [share_view(request, share) for share in own])})


async def _share(request: Request) -> Response:
    return reply(share_view(request, request.path_params["share"]))


async def _take_down(request: Request) -> Response:
    maker = visitor_of(request).library.folder
    await asyncio.to_thread(site_of(request).shares.remove, maker, request.path_params["share"])
    return reply({})


async def _shared_file(request: Request) -> Response:
    shares, share = site_of(request).shares, request.path_params["share"]
    return download(
        await asyncio.to_thread(shares.sheet_path(share).read_bytes), f"{shares.name(share) or 'game'}.json"
    )


async def _shared_pdf(request: Request) -> Response:
    share, library = request.path_params["share"], visitor_of(request).library
    name = site_of(request).shares.name(share)
    pdf = await run_job(request, "upload", _pdf_of_label, library, SHARED + share, request.query_params.get("page"))
    return download(pdf, f"{name or 'game'}.pdf", "application/pdf")


def _pdf_of_label(library: Library, label: str, page: str | None) -> bytes:
    sheet = library.sheet(label)
    return game_pdf(sheet, library.deck(sheet, None), page)


def game_pdf(sheet: Sheet, deck: Deck, page: str | None) -> bytes:
    from tearsim.draw.print.document import print_sheet  # late: matplotlib is slow to import

    print_sheet(sheet, file := BytesIO(), page=page, cards=deck, score_sheet=True, rules=True, fill=True)
    return file.getvalue()


ROUTES = [
    Route("/api/site", _site),
    Route("/api/jobs/{job}", _poll),
    Route("/api/jobs/{job}/stop", _stop, methods=["POST"]),
    Route("/api/upload/sheet", _upload_sheet, methods=["POST"]),
    Route("/api/shares", _shares, methods=["GET", "POST"]),
    Route("/api/shares/{share}", _share),
    Route("/api/shares/{share}/remove", _take_down, methods=["POST"]),
    Route("/api/shares/{share}/file", _shared_file),
    Route("/api/shares/{share}/pdf", _shared_pdf),
]
