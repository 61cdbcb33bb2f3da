"""From a request's body to checked fields, or a refusal that names the field and the cause.

FastAPI would do this, but not for one route that takes both JSON and forms.
"""

import reprlib
from typing import Any, TypeVar

import orjson
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request

from gistgraph.errors import OptionError
from gistgraph.server.schema import MAX_BATCH, Body, FileRequest
from gistgraph.server.uploads import Upload

JSON, FORM = "application/json", "multipart/form-data"
Fields = TypeVar("Fields", bound=Body)


async def read_json(request: Request, kind: type[Fields]) -> Fields:
    """The body is taken as JSON whatever its stated type, so `curl -d` needs no header."""
    try:
        values = orjson.loads(await request.body())
    except orjson.JSONDecodeError as error:
        raise HTTPException(400, f"the body is not valid JSON in UTF-8 ({error})") from None
    if not isinstance(values, dict):
        raise OptionError(f"the body is {reprlib.repr(values)}; it must be a JSON object")
    return _checked(kind, values, strict=True)


async def read_form(request: Request) -> FileRequest:
    values: dict[str, Any] = {}
    async with request.form(max_files=MAX_BATCH) as form:
        for name, part in form.multi_items():
            value = (
                part if isinstance(part, str) else Upload(part.filename or "", await part.read())
            )
            if name == "files":
                values.setdefault(name, []).append(value)
            elif name in values:
                raise OptionError(f"{name} is given twice; only `files` may be repeated")
            elif value != "":  # A form sends the boxes that were left empty, too.
                values[name] = value
    return _checked(FileRequest, values, strict=False)


def _checked(kind: type[Fields], values: dict[str, Any], strict: bool) -> Fields:
    fields = kind.model_fields
    if (unknown := next((name for name in values if name not in fields), None)) is not None:
        raise OptionError(
            f"there is no field {reprlib.repr(unknown)}; choose from {', '.join(fields)}"
        )
    try:
        return kind.model_validate(values, strict=strict)
    except ValidationError as error:
        first = error.errors()[0]
    name, *within = first["loc"]
    place = f"{name}{''.join(f'[{step}]' for step in within if isinstance(step, int))}"
    if first["type"] == "missing":
        raise OptionError(f"{place} is missing; add it")
    cause = first["msg"][0].lower() + first["msg"][1:]
    if first["type"] == "is_instance_of":
        cause = "it must be an uploaded file, not text or a path"
    raise OptionError(f"{place} is {reprlib.repr(first['input'])}; {cause}")
