"""Running a web application until Ctrl+C."""

import asyncio
import errno
import gc
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress

import uvicorn
from starlette.types import ASGIApp

from tearsim.errors import InputError

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


def listen(port: int | None = None, *, address: str = LOOPBACK) -> socket.socket:
    """With no port, or 0, it takes a free one."""
    try:
        made = socket.create_server((address, port or 0), backlog=512)
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(f"can't listen on port {port or 0}: {cause}; choose another with --port") from None
    # asyncio turns off Nagle's algorithm, which delays replies by 40 ms, only if the protocol is named.
    return socket.socket(made.family, made.type, socket.IPPROTO_TCP, made.detach())


def listen_usually(port: int | None, usual: int, *, address: str = LOOPBACK) -> socket.socket:
    """On `port` if the user chose one; otherwise on the usual port, or a free one if that is taken."""
    if port is None:
        with suppress(InputError):
            return listen(usual, address=address)
    return listen(port, address=address)


def local_url(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}/"


class Server(uvicorn.Server):
    """`on_stop` is called as it shuts down, to end replies that would stream for ever."""

    def __init__(self, app: ASGIApp, *, on_stop: Callable[[], None] | None = None) -> None:
        config = uvicorn.Config(
            app,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            date_header=False,
            ws="none",
            timeout_graceful_shutdown=3,
            timeout_keep_alive=30,
        )
        super().__init__(config)
        self._on_stop = on_stop

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._on_stop:
            self._on_stop()
        await super().shutdown(sockets)


class _SecondServer(Server):
    """The first one starts and stops the application, and hears Ctrl+C."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


@asynccontextmanager
async def serving_also(app: ASGIApp, listener: socket.socket) -> AsyncIterator[None]:
    """Serve a running application on one more socket."""
    server = _SecondServer(app)
    server.config.lifespan = "off"
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = server.force_exit = True
        await task


def serve(
    app: ASGIApp, listener: socket.socket, *, browse: str | None = None, on_stop: Callable[[], None] | None = None
) -> None:
    """Serve until interrupted. `browse` is an address to open in the user's browser."""
    if browse:
        # Opening a text-mode browser blocks. The socket already listens, so the page can't come too early.
        threading.Thread(target=webbrowser.open, args=(browse,), daemon=True).start()
    # A reply holds thousands of short-lived points. Each would hasten a collection, which stalls every player.
    gc.freeze()
    gc.set_threshold(50_000)
    # A stroke gives up the interpreter's lock in each geometry call. By default a busy thread then keeps it for 5 ms.
    sys.setswitchinterval(0.0005)
    if sys.platform != "win32":
        import resource

        # Each player holds two connections, and the usual limit is 1,024 open files, or 256 on macOS.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_000)), hard))
    # uvicorn raises the signal again once it has stopped. By default that would skip the workers' clean-up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        Server(app, on_stop=on_stop).run([listener])
