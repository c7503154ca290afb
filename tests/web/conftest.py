"""Real servers, for the tests of the table and the editor."""

import threading

import pytest

from tearsim.web.server import Server, listen, local_url


@pytest.fixture
def run_app():
    """`run_app(app)` serves it on loopback from a thread until the test ends, and gives its address."""
    running = []

    def run(app, *, on_stop=None):
        listener, server = listen(), Server(app, on_stop=on_stop)
        url = local_url(listener)
        running.append((server, threading.Thread(target=server.run, args=([listener],), daemon=True)))
        running[-1][1].start()
        return url

    yield run
    for server, thread in running:
        server.should_exit = True
        thread.join()
