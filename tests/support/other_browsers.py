"""Firefox and WebKit, each driven by the protocol that Debian's package speaks, so that no other driver is needed."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress

import httpx
import psutil
import pytest

from support.table import eventually
from tearsim.web.server import listen


def program(*names):
    """The first of these that is installed. Without any the test is skipped, or fails where browsers are required."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    stop = pytest.fail if os.environ.get("TEARSIM_REQUIRE_BROWSER") else pytest.skip
    return stop(f"this test needs {' or '.join(names)} on PATH")


def free_port():
    with listen() as listener:
        return listener.getsockname()[1]


def connect(port):
    """A connection to a server that is starting on loopback."""

    def attempt():
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=120)

    return eventually(attempt, 120)


@contextmanager
def running(*command, home):
    """A program with its files under `home`. It is killed at the end, with all that it has started."""
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "TMPDIR"), str(home))
    process = psutil.Popen(command, env=os.environ | folders, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


class Browser:
    """`send(command, parameters)` takes the commands "go", "run" and "act", as WebDriver defines them."""

    def __init__(self, send):
        self._send = send

    def go(self, url):
        self._send("go", {"url": url})

    def run(self, script, *arguments):
        return self._send("run", {"script": script, "args": arguments})

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def click(self, label):
        middle = """const button = [...document.querySelectorAll("button:not(:disabled, [aria-disabled])")]
            .find((button) => button.textContent === arguments[0]);
        button?.scrollIntoView({ block: "nearest" });
        const box = button?.getBoundingClientRect();
        return box && [box.x + box.width / 2, box.y + box.height / 2];"""
        self._press([eventually(lambda: self.run(middle, label), 60)])

    def drag(self, points):
        """Along points of the sheet, once it may be torn."""
        on_screen = """const matrix = document.querySelector(".board.live svg")?.getScreenCTM();
        return matrix && arguments[0].map(([x, y]) => [matrix.a * x + matrix.e, matrix.d * y + matrix.f]);"""
        self._press(eventually(lambda: self.run(on_screen, points), 60))

    def _press(self, pixels):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 30} for x, y in pixels)
        steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}
        self._send("act", {"actions": [mouse]})


@contextmanager
def firefox(home):
    """Through Marionette, whose messages are a length, a colon and JSON."""
    path, port = program("firefox-esr", "firefox"), free_port()
    preferences = {"marionette.port": port, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
    (home / "user.js").write_text("".join(f'user_pref("{key}", {value});\n' for key, value in preferences.items()))
    with ExitStack() as stack:
        stack.enter_context(running(path, "--headless", "--marionette", "--no-remote", "--profile", home, home=home))
        stream = stack.enter_context(stack.enter_context(connect(port)).makefile("rwb"))

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def send(command, parameters):
            names = {"new": "NewSession", "go": "Navigate", "run": "ExecuteScript", "act": "PerformActions"}
            message = json.dumps([0, 0, f"WebDriver:{names[command]}", parameters]).encode()
            stream.write(b"%d:%s" % (len(message), message))
            stream.flush()
            *_, error, result = receive()
            assert not error
            return result.get("value")

        receive()
        send("new", {})
        yield Browser(send)


@contextmanager
def webkit(home):
    """WebKitGTK's own browser has no headless mode, so it gets a virtual screen."""
    port = free_port()
    screen = program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1280x900x24"
    with (
        running(*screen, program("WebKitWebDriver"), f"--port={port}", home=home),
        closing(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)) as http,
    ):

        def post(path, parameters):
            response = http.post(path, json=parameters)
            assert response.is_success, response.text
            return response.json()["value"]

        connect(port).close()
        session = post("/session", {"capabilities": {}})["sessionId"]
        paths = {"go": "url", "run": "execute/sync", "act": "actions"}
        yield Browser(lambda command, parameters: post(f"/session/{session}/{paths[command]}", parameters))
