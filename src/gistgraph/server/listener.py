"""Where the server listens, and how it starts and stops."""

import asyncio
import os
import re
import signal
import socket
from collections.abc import Callable
from typing import Any, NamedTuple

import uvicorn
from starlette.types import ASGIApp

from gistgraph.errors import OptionError
from gistgraph.server.guard import TOKEN_VARIABLE, is_loopback
from gistgraph.server.lanes import Lanes

_TOKEN_CHARACTERS = 16
_MAKE_TOKEN = f"set {TOKEN_VARIABLE} to a secret, such as the output of `openssl rand -hex 16`"


class Address(NamedTuple):
    family: socket.AddressFamily
    place: tuple[Any, ...]


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: object) -> None:
        """Uvicorn's own would fail a clean stop, and log a traceback a request in a forced one."""
        if self.should_exit and sig == signal.SIGINT:
            os._exit(130)
        self.should_exit = True


def resolve(host: str, port: int, token: str | None) -> Address:
    """The address to listen on, provided that `token` protects it well enough."""
    if token is not None and not re.fullmatch(f"[!-~]{{{_TOKEN_CHARACTERS},}}", token):
        raise OptionError(
            f"the token must be at least {_TOKEN_CHARACTERS} ASCII characters with no spaces; "
            + _MAKE_TOKEN
        )
    try:
        family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise OptionError(f"the host {host!r} is unknown; give one such as 127.0.0.1") from None
    if token is None and not is_loopback(str(place[0])):
        raise OptionError(f"other machines could reach {host}, so it needs a token; {_MAKE_TOKEN}")
    return Address(family, place)


def run(app: ASGIApp, lanes: Lanes, address: Address, announce: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM, and then finish the requests in flight."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    server = _Server(config)

    async def serve(listener: socket.socket) -> None:
        host, port, *_ = listener.getsockname()
        try:
            await lanes.start()
            announce(f"serving at http://{f'[{host}]' if ':' in host else host}:{port}/")
            await server.serve([listener])
        finally:
            lanes.stop()

    for number in (signal.SIGINT, signal.SIGTERM):  # Uvicorn takes them only once it is serving.
        signal.signal(number, server.handle_exit)
    with _listen(address) as listener:
        asyncio.run(serve(listener))


def _listen(address: Address) -> socket.socket:
    try:
        listener = socket.create_server(address.place, family=address.family)
    except OSError as error:
        host, port, *_ = address.place
        raise OptionError(
            f"cannot listen on {host}, port {port} ({os.strerror(error.errno or 0)}); "
            "choose another --port or --host"
        ) from None
    # asyncio sets this only on sockets of its own making. Without it, a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
