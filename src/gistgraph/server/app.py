"""The routes. Each checks a request, weighs it, and hands it to a lane."""

import asyncio
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from typing import TypeVar

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from gistgraph.errors import GistgraphError, InputError, OptionError
from gistgraph.server import schema, work
from gistgraph.server.bodies import FORM, JSON, read_form, read_json
from gistgraph.server.guard import Guard, refusal, too_large
from gistgraph.server.lanes import SHORT, Lanes
from gistgraph.server.uploads import Upload
from gistgraph.server.worker import Job

Source = TypeVar("Source")

_DOCUMENT_WEIGHT = 1000  # What even an empty document costs.
_ABSTRACT_WEIGHT = 10  # A character of a text whose summary is rewritten.
_CODE_WEIGHT = 10  # A character of code.
_WORD_MARKUP = 4  # Bytes in a Word file for each character's worth of work.
_ASSETS = {
    "/": ("server/page/index.html", "text/html"),
    "/app.js": ("server/page/app.js", "text/javascript"),
    "/app.css": ("server/page/app.css", "text/css"),
    "/page.css": ("pages/page.css", "text/css"),
}
_ASSET_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(lanes: Lanes, token: str | None, max_bytes: int, abstractive: bool) -> FastAPI:
    """`abstractive` is whether the model writes abstracts unless it is told not to."""
    # FastAPI's own pages for the API load their scripts from another site.
    app = FastAPI(title="gistgraph", version=version("gistgraph"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, max_bytes=max_bytes)
    for kind in (HTTPException, GistgraphError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)

    async def answer(request: Request, job: Job, weight: int) -> Response:
        if weight <= SHORT:
            return Response(await lanes.run(job, weight), media_type=JSON)
        # A client that gives up frees its place, and its worker.
        done = asyncio.create_task(lanes.run(job, weight))
        gone = asyncio.ensure_future(request.receive())
        await asyncio.wait((done, gone), return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        if done.cancel():
            raise ClientDisconnect
        return Response(done.result(), media_type=JSON)

    bodies: dict[str, type[schema.Body]] = {JSON: schema.TextRequest, FORM: schema.FileRequest}

    @app.post("/v1/summarize", **schema.described(schema.Summary | schema.Summaries, bodies))
    async def summarize(request: Request) -> Response:
        """Summarize a text or a file. `texts` and `files` give `results`, in the same order."""
        body: schema.SummaryRequest
        items: list[work.Item]
        if request.headers.get("content-type", "").lower().startswith(FORM):
            body = form = await read_form(request)
            uploads, batch = _either("file", form.file, form.files), form.files is not None
            items = [(upload.name, upload) for upload in uploads]
            weight = await asyncio.to_thread(_weigh_files, uploads, max_bytes)
        else:
            body = json = await read_json(request, schema.TextRequest)
            texts, batch = _either("text", json.text, json.texts), json.texts is not None
            items = list(enumerate(texts)) if batch else [(None, texts[0])]
            weight = sum(map(len, texts))
        if body.id is not None:
            if batch:
                raise OptionError("id names one document; a batch's results come in its order")
            items = [(body.id, items[0][1])]
        options = {name: getattr(body, name) for name in schema.Options.model_fields}
        job = work.Summarize(items, batch, body.candidates, options)
        weight += _DOCUMENT_WEIGHT * len(items)
        writes = abstractive if body.abstractive is None else body.abstractive
        return await answer(request, job, weight * (_ABSTRACT_WEIGHT if writes else 1))

    @app.post("/v1/names", **schema.described(schema.Names, {JSON: schema.CodeRequest}))
    async def names(request: Request) -> Response:
        """Suggest names for every method that has a body."""
        code = await read_json(request, schema.CodeRequest)
        job = partial(work.names, code.source, code.language)
        return await answer(request, job, _CODE_WEIGHT * len(code.source))

    @app.post("/v1/docs", **schema.described(schema.Docs, {JSON: schema.CodeRequest}))
    async def docs(request: Request) -> Response:
        """Suggest a doc comment for every method that has none."""
        code = await read_json(request, schema.CodeRequest)
        job = partial(work.docs, code.source, code.language)
        return await answer(request, job, _CODE_WEIGHT * len(code.source))

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> schema.Health:
        """Answers once the models are loaded, however long the queues are."""
        return schema.Health(status="ok", version=app.version)

    for path, (name, media_type) in _ASSETS.items():
        _add_asset(app, path, files("gistgraph").joinpath(name).read_bytes(), media_type)

    if token is not None:
        document = app.openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return app


def _add_asset(app: FastAPI, path: str, content: bytes, media_type: str) -> None:
    async def asset(request: Request) -> Response:
        return Response(content, headers=_ASSET_HEADERS, media_type=media_type)

    app.add_route(path, asset)


def _either(name: str, one: Source | None, several: list[Source] | None) -> list[Source]:
    if one is None and several is not None:
        return several
    if one is not None and several is None:
        return [one]
    problem = f"{name} is missing" if one is None else f"{name} and {name}s conflict"
    raise OptionError(f"{problem}; give {name} for one document, or {name}s for a batch")


def _weigh_files(uploads: list[Upload], max_bytes: int) -> int:
    """No file counts as short, because a small PDF can hold any number of pages."""
    weight, left = SHORT, max_bytes
    for upload in uploads:
        left -= (size := upload.unpacked_size(left))
        if left < 0:
            raise too_large(f"with {upload.name} unpacked, the request is", max_bytes)
        weight += size // _WORD_MARKUP if upload.data.startswith(b"PK") else size
    return weight


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        message = error.detail
        if error.status_code in (404, 405):
            message = f"there is no {request.method} {request.scope['path']}; see /openapi.json"
        response = refusal(error.status_code, message)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, ClientDisconnect):
        return refusal(400, "the client has gone")
    return refusal(422 if isinstance(error, InputError | OptionError) else 500, str(error))
