"""The one web application of `play`, `design` and `serve`: its pages, its public routes, and where the rest are."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from typing import Any
from urllib.parse import quote, urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from tearsim.errors import TearsimError
from tearsim.language import page_catalogue
from tearsim.table.refusal import Refusal
from tearsim.web import site_routes
from tearsim.web.admission import admit, client_of, wrong_code
from tearsim.web.app import as_refusal, refuse, reply, status_of
from tearsim.web.editor.routes import editor_routes
from tearsim.web.editor.sheet_folder import SheetFolder
from tearsim.web.guard import RequestGuard
from tearsim.web.maker.routes import maker_routes
from tearsim.web.site import Site, site_of
from tearsim.web.static_files import page, sheet_part, static_file
from tearsim.web.table import game_routes, history_routes, practice_routes, room_routes, setup_routes

_TABLE = "table/index.html"

Endpoint = Callable[[Request], Awaitable[Response]]


def site_app(site: Site, editor_folder: SheetFolder | None = None) -> Starlette:
    """`editor_folder` is where the editor opens and saves files, for a visitor who may reach them."""
    table = [*game_routes.ROUTES, *practice_routes.ROUTES, *room_routes.ROUTES, *setup_routes.ROUTES]
    table += history_routes.ROUTES
    routes: list[BaseRoute] = [
        *_section("/r/{code}", _room_page, table),
        Route("/static/{path:path}", static_file),
        Route("/parts/{digest}", _part),
        Route("/healthz", _health),
        Route("/rooms", _new_room, methods=["POST"]),
        Route("/s/{share}", _add_slash),
        Route("/s/{share}/", _share_page),
        *_section("/play", _page(_TABLE), table),
        *_section("/editor", _page("editor/index.html"), editor_routes(editor_folder)),
        *_section("/make", _page("maker/index.html"), maker_routes()),
        *_section("", _to_editor if site.reach == "design" else _page(_TABLE), table),
    ]
    app = Starlette(
        routes=routes,
        middleware=[
            Middleware(RequestGuard, is_on_lan=lambda: bool(site.lan), url=site.url, held_mb=site.limits.held_mb),
            Middleware(GZipMiddleware, minimum_size=1000, compresslevel=1),
        ],
        exception_handlers=dict.fromkeys((TearsimError, HTTPException, ClientDisconnect, Exception), _on_error),
        lifespan=lambda _: site.running(),
    )
    app.state.site = site
    return app


def _section(base: str, its_page: Endpoint, routes: Sequence[Route]) -> list[BaseRoute]:
    """A page, and below it the routes that it calls. A visitor needs no invitation to read words or to show a key."""
    return [
        *([Route(base, _add_slash)] if base else []),
        Route(f"{base}/", its_page),
        Route(f"{base}/api/language", _language),
        Route(f"{base}/api/host", room_routes.become_host, methods=["POST"]),
        Mount(base, routes=[*routes, *site_routes.ROUTES], middleware=[Middleware(_admitting)]),
    ]


def _admitting(app: ASGIApp) -> ASGIApp:
    async def admitting(scope: Scope, receive: Receive, send: Send) -> None:
        if "/api/" not in scope["path"]:
            raise HTTPException(404)
        request = Request(scope)
        request.state.visitor = await admit(site_of(request), request)
        await app(scope, receive, send)

    return admitting


def _root(request: Request) -> str:
    """The way from a page to the site's root. Behind a proxy it is absolute, so that a lost final slash is harmless."""
    url = site_of(request).url
    return urlsplit(url).path if url else "../" * (request.scope["path"].count("/") - 1) or "./"


def _page(name: str) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return page(name, _root(request))

    return endpoint


async def _add_slash(request: Request) -> Response:
    return RedirectResponse(f"./{quote(request.scope['path'].rpartition('/')[2])}/")


async def _to_editor(_: Request) -> Response:
    return RedirectResponse("editor/")


async def _room_page(request: Request) -> Response:
    """The page loads whatever the status, and then says what is wrong, or follows a member's room to its new code."""
    site, code = site_of(request), request.path_params["code"].upper()
    client, status = client_of(request), 200
    try:
        site.allowances["codes"].check(client)
        if not (site.directory.exists(code) if site.directory else site.home and code == site.home.party.code):
            raise wrong_code(site, client)
    except Refusal as refusal:
        status = status_of(refusal)
    return page(_TABLE, _root(request), status=status)


async def _share_page(request: Request) -> Response:
    """It leads to the table's page. For a game that was taken down, that page says so."""
    share = request.path_params["share"]
    there = f"{_root(request)}play/#/shared/{quote(share)}"
    if site_of(request).shares.has(share):
        return RedirectResponse(there)
    return Response(status_code=404, content="\n", media_type="text/html", headers={"refresh": f"0; url={there}"})


async def _new_room(request: Request) -> Response:
    site = site_of(request)
    if site.directory is None:
        raise HTTPException(404)
    client = client_of(request)
    site.allowances["rooms"].take(client)
    site.check_free_space()
    code, key = await asyncio.to_thread(site.directory.create, client.id)
    url = f"{site.roots(request)[0]}r/{code}/"
    return reply({"code": code, "host_url": f"{url}#host={key}", "join_url": url}, status=201)


async def _health(request: Request) -> Response:
    return PlainTextResponse("ok") if os.access(site_of(request).folder, os.W_OK) else Response(status_code=503)


async def _language(_: Request) -> Response:
    return reply(await asyncio.to_thread(page_catalogue))


async def _part(request: Request) -> Response:
    return await sheet_part(request, site_of(request).parts)


async def _on_error(request: Any, error: Exception) -> Response:
    """A file of the site's own is named without the way to it."""
    refusal = as_refusal(error)
    refusal.message = refusal.message.replace(f"{site_of(request).folder}{os.sep}", "")
    return refuse(refusal)
