"""The routes of the make-a-game page. The page keeps the work, and sends what each step needs."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.draw.print.printer import default_page
from tearsim.quest.icons import CATEGORIES
from tearsim.quest.names import USUAL_NAMES
from tearsim.web.app import download, drawing, reply
from tearsim.web.maker import work
from tearsim.web.site import read_upload, run_job, start_job


def maker_routes() -> list[Route]:
    return [
        Route("/api/choices", _choices),
        Route("/api/drawing-page", _drawing_page),
        Route("/api/photograph", _photograph, methods=["POST"]),
        Route("/api/cut", _cut, methods=["POST"]),
        Route("/api/game", _game, methods=["POST"]),
        Route("/api/game-pdf", _game_pdf, methods=["POST"]),
    ]


async def _choices(request: Request) -> Response:
    """The browser's `locale` gives the paper, as the page's language has no country."""
    names = {name: [USUAL_NAMES.category(name, many=many) for many in (False, True)] for name in CATEGORIES}
    return reply({"paper": default_page(request.query_params.get("locale")), "categories": names})


async def _drawing_page(request: Request) -> Response:
    pdf = await run_job(request, "upload", work.blank_page, request.query_params.get("page"))
    return download(pdf, "drawing-page.pdf", "application/pdf")


async def _photograph(request: Request) -> Response:
    read = work.read_picture if "plain" in request.query_params else work.read_photograph
    return drawing(await run_job(request, "upload", read, await read_upload(request)))


async def _cut(request: Request) -> Response:
    return drawing(await run_job(request, "upload", work.cut_again, await read_upload(request)))


async def _game(request: Request) -> Response:
    return reply({"job": start_job(request, "tuning", work.make_game, await read_upload(request))})


async def _game_pdf(request: Request) -> Response:
    pdf = await run_job(request, "upload", work.game_pdf, await read_upload(request), request.query_params.get("page"))
    return download(pdf, "game.pdf", "application/pdf")
