"""The work that `gistgraph summarize` hands to each core: from unparsed sources to output."""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

from gistgraph.cli.output import json_line, printable
from gistgraph.text.length import Length
from gistgraph.text.readers import Record, Source, SourceError
from gistgraph.text.summarizer import Summarizer
from gistgraph.text.summary import Summary

_OWN_FIELDS = ("id", "summary", "sentences", "error")


class Written(NamedTuple):
    output: bytes
    documents: int
    errors: list[str]


@dataclass(frozen=True)
class BatchWriter:
    summarizer: Summarizer
    length: Length
    query: str | None
    format: str
    several: bool  # Text output then heads each summary with its id.

    def opening(self) -> bytes:
        if self.format != "html":
            return b""
        from gistgraph.pages.page import opening

        return opening("Summaries" if self.several else "Summary").encode()

    def __call__(self, batch: list[Source]) -> Written:
        parts, errors = [], []
        for source in batch:
            try:
                record = source.load()
            except SourceError as error:
                errors.append(str(error))
                if self.format == "json":
                    parts.append(json_line({"id": error.id, "error": str(error)}))
            else:
                summary = self.summarizer.apply(record.document, self.length, self.query)
                parts.append(self._render(source, record, summary))
        return Written(b"".join(parts), len(batch), errors)

    def _render(self, source: Source, record: Record, summary: Summary) -> bytes:
        if self.format == "json":
            # A kept field never displaces one of ours: `--keep summary` gives `input_summary`.
            kept = {
                f"input_{name}" if name in _OWN_FIELDS else name: value
                for name, value in record.kept.items()
            }
            return json_line({"id": record.id, **summary.to_dict(), **kept})
        if self.format == "html":
            from gistgraph.pages.summary import article

            anchor = f"d{zlib.crc32(source.id.encode()):x}"
            return article(str(record.id), summary, self.query, anchor).encode(errors="replace")
        text = summary.text + "\n" if summary.sentences else ""
        return printable(f"==> {record.id} <==\n{text}\n" if self.several else text).encode()
