"""Documents with reference summaries, for training and evaluation."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gistgraph.errors import InputError
from gistgraph.text.document import Document
from gistgraph.text.query import check_query
from gistgraph.text.readers import Source, sources


class Example(NamedTuple):
    id: Any
    document: Document
    summary: str
    query: str | None = None


class Dataset(NamedTuple):
    """A corpus file whose records hold a text and its summary.

    A record may also have a `query` that its summary answers, or `queries`, a list of objects
    that each have a `query` and a `summary`.
    """

    path: Path
    text_field: str = "text"
    summary_field: str = "summary"

    def sources(self) -> Iterator[Source]:
        keep = (self.summary_field, "query", "queries")
        return sources(self.path, text_field=self.text_field, keep=keep)

    def examples(self, source: Source) -> list[Example]:
        """The record's own example, then one for each of its `queries`."""
        record = source.load()
        own = {"summary": record.kept.get(self.summary_field), "query": record.kept.get("query")}
        queries = record.kept.get("queries") or []
        if not (isinstance(queries, list) and all(isinstance(one, dict) for one in queries)):
            raise InputError(f"{source.id}: 'queries' must be a list of objects")
        examples = []
        for entry in [own, *queries] if own["summary"] is not None or not queries else queries:
            summary = entry.get("summary")
            if isinstance(summary, list) and all(isinstance(line, str) for line in summary):
                summary = "\n".join(summary)
            if not isinstance(summary, str):
                raise InputError(
                    f"{source.id}: no text in the field {self.summary_field!r}; "
                    "name the summary with --summary-field"
                )
            query = check_query(entry.get("query"))
            examples.append(Example(record.id, record.document, summary, query))
        return examples
