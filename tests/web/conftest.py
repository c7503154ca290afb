"""Real servers, for the tests of the table, the editor and the maker."""

import json
import os
from collections import defaultdict

import pytest

from support.site import BackgroundServer, Command, Served
from support.table import DECK, SHEET
from tearsim.language import EXTRA_FOLDER_VARIABLE
from tearsim.web.workers import Workers


@pytest.fixture
def run_app():
    """`run_app(app)` serves it on loopback from a thread until the test ends, and gives its address."""
    running = []

    def run(app, *, on_stop=None):
        running.append(BackgroundServer(app, on_stop=on_stop))
        return running[-1].url

    yield run
    for server in running:
        server.close()


@pytest.fixture(scope="session")
def workers():
    """`workers()` are shared by the tests, as starting one takes a second. Each knows the languages of its start."""
    pools = defaultdict(Workers)
    yield lambda: pools[os.environ.get(EXTRA_FOLDER_VARIABLE)]
    for pool in pools.values():
        pool.stop_idle(0)


@pytest.fixture
def started():
    """`started(server)` closes it when the test ends."""
    servers = []
    yield lambda server: servers.append(server) or server
    for server in servers:
        server.close()


@pytest.fixture
def serve(tmp_path, workers, started):
    """`serve(reach="play", ...)` gives a `Served`."""
    return lambda *, folder="games", **options: started(Served(tmp_path / folder, workers(), **options))


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def quick_presence(served):
    """A silent device counts as offline after two seconds."""
    served.site.timeouts.poll, served.site.timeouts.offline = 0.3, 2


@pytest.fixture
def play(tmp_path, started):
    """`play(*flags)` runs the real command on the strips sheet, and gives the process with its `url` and `key`."""
    (tmp_path / "strips.json").write_text(json.dumps(SHEET))
    (tmp_path / "deck.json").write_text(json.dumps(DECK))
    files = ["--no-browser", "--games", "games", "--sheet", "strips.json", "--deck", "deck.json"]
    return lambda *more, port=0: started(Command(tmp_path, "play", "--port", port, *files, *more))


@pytest.fixture
def site(tmp_path, started):
    """`site(*flags)` runs the real `tearsim serve`, and gives the process with its `url`."""
    return lambda *more, port=0: started(Command(tmp_path, "serve", "--port", port, "--data", "site", *more))
