"""The fields of requests and replies, from which the OpenAPI document is made."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, WithJsonSchema

from gistgraph.server.uploads import Upload
from gistgraph.text.query import MAX_QUERY_CHARACTERS

MAX_BATCH = 1000

Count = Annotated[int, Field(ge=1, le=1_000_000_000)]
File = Annotated[InstanceOf[Upload], WithJsonSchema({"type": "string", "format": "binary"})]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Options(Body):
    """The keywords of `Summarizer.summarize`, which is given them as they are."""

    sentences: Count | None = Field(None, description="This many sentences.")
    words: Count | None = Field(None, description="As many sentences as fit in this many words.")
    ratio: float | None = Field(None, gt=0, le=1, description="This share of the sentences.")
    threshold: float | None = Field(None, ge=0, le=1, description="The least score to choose.")
    query: str | None = Field(
        None, max_length=MAX_QUERY_CHARACTERS, description="A question or topic to bear on."
    )
    abstractive: bool | None = Field(None, description="Rewrite the chosen sentences, shorter.")


class SummaryRequest(Options):
    id: str | int | None = Field(None, description="Given back with a single result.")
    candidates: bool = Field(False, description="Add the text and all its sentences to a result.")


class TextRequest(SummaryRequest):
    """Give `text` or `texts`, and one length at most."""

    text: str | None = None
    texts: list[str] | None = Field(None, max_length=MAX_BATCH)


class FileRequest(SummaryRequest):
    """Give `file` or `files`, and one length at most."""

    file: File | None = None
    files: list[File] | None = Field(None, max_length=MAX_BATCH)


class CodeRequest(Body):
    source: str = Field(description="The text of one source file.")
    language: str = Field(examples=["java", "csharp", "python"])


class Sentence(BaseModel):
    """`start` and `end` count Unicode code points."""

    text: str
    start: int
    end: int
    score: float
    page: int | None = None
    time: float | None = None


class Summary(BaseModel):
    id: str | int | None
    summary: str
    sentences: list[Sentence]
    candidates: list[Sentence] | None = None
    text: str | None = None


class Refusal(BaseModel):
    error: str


class Failure(Refusal):
    id: str | int


class Summaries(BaseModel):
    results: list[Summary | Failure]


class Suggestion(BaseModel):
    name: str
    score: float


class Method(BaseModel):
    line: int
    name: str


class MethodNames(Method):
    suggestions: list[Suggestion]


class MethodDoc(Method):
    doc: str
    score: float


class Names(BaseModel):
    methods: list[MethodNames]


class Docs(BaseModel):
    methods: list[MethodDoc]


class Health(BaseModel):
    status: str
    version: str


def described(reply: Any, bodies: dict[str, type[Body]]) -> dict[str, Any]:
    """The keywords that document a route which reads its own body. `bodies` is by media type."""
    content = {kind: {"schema": body.model_json_schema()} for kind, body in bodies.items()}
    refusal = {"model": Refusal, "description": "The request was not done; `error` says why."}
    return {
        "response_model": reply,
        "responses": {"4XX": refusal, "5XX": refusal},
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }
