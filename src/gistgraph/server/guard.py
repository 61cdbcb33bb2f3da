"""Who may ask, and how much they may send."""

import asyncio
import hmac
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_VARIABLE = "GISTGRAPH_TOKEN"
_SILENCE_SECONDS = 30.0
# Bodies in memory may add up to this many of the largest. Small ones are let in regardless.
_FULL_BODIES = 16
_SMALL_BYTES = 100_000
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status, _HEADERS.get(status))


def too_large(what: str, limit: int) -> HTTPException:
    return HTTPException(
        413, f"{what} over {limit:,} bytes, the limit; split it, or raise --max-megabytes"
    )


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ip_address(host or "").is_loopback
    return False


class Guard:
    """Checks a request's headers before any of its body is read, and its body as it arrives."""

    def __init__(self, app: ASGIApp, token: str | None, max_bytes: int) -> None:
        self.app, self.token, self.max_bytes = app, token, max_bytes
        self.held = 0  # Bytes, over all the requests in flight.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        size, whole = 0, False

        async def counted() -> Message:
            nonlocal size, whole
            if whole:
                return await receive()
            try:
                async with asyncio.timeout(_SILENCE_SECONDS):
                    message = await receive()
            except TimeoutError:
                whole = True
                raise HTTPException(
                    408, f"the body stopped arriving for {_SILENCE_SECONDS:g} s; send it again"
                ) from None
            size += (more := len(message.get("body", b"")))
            self.held += more
            whole = not message.get("more_body")
            self._check_size(size)  # A chunked body declares no length.
            return message

        async def patient(message: Message) -> None:
            await (send(message) if whole else _send_early(message, receive, send))

        try:
            if self.token is None:
                _check_local(headers)
            elif scope["method"] not in ("GET", "HEAD"):  # Those give only what anyone may see.
                _check_token(headers, self.token)
            self._check_size(int(headers.get("content-length", 0)))
        except HTTPException as error:
            return await refusal(error.status_code, error.detail)(scope, receive, patient)
        try:
            await self.app(scope, counted, patient)
        finally:
            self.held -= size

    def _check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise too_large("the body is", self.max_bytes)
        if size > _SMALL_BYTES and self.held > _FULL_BODIES * self.max_bytes:
            raise HTTPException(503, "the queue is full of large requests; try again shortly")


async def _send_early(message: Message, receive: Receive, send: Send) -> None:
    """Answer before the body has all arrived, and throw the rest away before ending the answer.

    Many clients read nothing until they have sent everything, and would see only a broken pipe.
    """
    if message["type"] != "http.response.body" or message.get("more_body"):
        return await send(message)
    await send({**message, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_SILENCE_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})


def _check_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise HTTPException(401, "this server needs its token; send Authorization: Bearer TOKEN")
    if not hmac.compare_digest(given.strip().encode(), token.encode()):
        raise HTTPException(401, f"the token is wrong; use the server's {TOKEN_VARIABLE}")


def _check_local(headers: Headers) -> None:
    """Keep out other sites, which a browser on this machine would let reach loopback.

    A site can post a form here, which `Origin` shows, or point its own name at 127.0.0.1 and read
    the replies, which `Host` shows. It can do neither with a token that it does not know.
    """
    host = headers.get("host", "localhost")
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        name = None
    if not is_loopback(name):
        raise HTTPException(
            403, f"the host {host!r} is not loopback; use localhost, or set {TOKEN_VARIABLE}"
        )
    if (origin := headers.get("origin")) and origin.partition("://")[2] != host:
        raise HTTPException(403, f"a page from {origin!r} may not call this server; use its own")
