"""Neural summaries of documents and source code on an ordinary CPU, offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gistgraph.errors import GistgraphError, InputError, ModelError, OptionError

if TYPE_CHECKING:
    from gistgraph.code.findings import Finding
    from gistgraph.code.suggester import (
        MethodDoc,
        MethodNames,
        Suggester,
        Suggestion,
        add_docs,
        check_names,
        suggest_docs,
        suggest_names,
    )
    from gistgraph.text.document import Document
    from gistgraph.text.readers import read, read_many
    from gistgraph.text.summarizer import Summarizer, summarize
    from gistgraph.text.summary import Sentence, Summary

__all__ = [
    "Document",
    "Finding",
    "GistgraphError",
    "InputError",
    "MethodDoc",
    "MethodNames",
    "ModelError",
    "OptionError",
    "Sentence",
    "Suggester",
    "Suggestion",
    "Summarizer",
    "Summary",
    "add_docs",
    "check_names",
    "read",
    "read_many",
    "suggest_docs",
    "suggest_names",
    "summarize",
]

# A name's module is imported on first use, so that each command pays only for what it needs.
_MODULES = {
    "Document": "text.document",
    "Finding": "code.findings",
    "MethodDoc": "code.suggester",
    "MethodNames": "code.suggester",
    "Sentence": "text.summary",
    "Suggester": "code.suggester",
    "Suggestion": "code.suggester",
    "Summarizer": "text.summarizer",
    "Summary": "text.summary",
    "add_docs": "code.suggester",
    "check_names": "code.suggester",
    "read": "text.readers",
    "read_many": "text.readers",
    "suggest_docs": "code.suggester",
    "suggest_names": "code.suggester",
    "summarize": "text.summarizer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
