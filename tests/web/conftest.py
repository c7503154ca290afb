"""Real servers, for the tests of the table and the editor."""

import pytest

from tearsim.web.server import BackgroundServer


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
