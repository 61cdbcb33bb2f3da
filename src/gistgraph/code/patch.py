"""Insertions as a unified diff. They are known, so nothing has to be searched for."""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate, groupby

from gistgraph.code.edits import Insertion, inserted

_CONTEXT = 3
_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def unified_diff(path: str, data: bytes, additions: Sequence[Insertion]) -> bytes:
    """To Git a line ends at the byte 10, whatever the encoding, and so it does here."""
    lines = BytesIO(data).readlines()
    starts = [*accumulate(map(len, lines), initial=0)]
    replaced: dict[int, list[bytes]] = {}  # The new lines that stand for an old one.
    for row, group in groupby(additions, lambda each: bisect_right(starts, each.offset) - 1):
        within = [Insertion(offset - starts[row], new) for offset, new in group]
        replaced[row] = BytesIO(inserted(lines[row], within)).readlines()

    shown = sorted({r + d for r in replaced for d in range(-_CONTEXT, _CONTEXT + 1)})
    shown = [row for row in shown if 0 <= row < len(lines)]
    parts = [b"--- %b\n+++ %b\n" % (_quoted(f"a/{path}"), _quoted(f"b/{path}"))]
    growth = 0
    for _, run in groupby(enumerate(shown), lambda pair: pair[1] - pair[0]):
        rows = [row for _, row in run]
        body = []
        for row in rows:
            *added, last = replaced.get(row, [lines[row]])
            kept = last == lines[row]
            body += [] if kept else [b"-" + lines[row]]
            body += [*(b"+" + line for line in added), (b" " if kept else b"+") + last]
        size = sum(not line.startswith(b"-") for line in body)
        parts.append(
            b"@@ -%d,%d +%d,%d @@\n" % (rows[0] + 1, len(rows), rows[0] + 1 + growth, size)
        )
        parts += [line if line.endswith(b"\n") else line + _NO_NEWLINE for line in body]
        growth += size - len(rows)
    return b"".join(parts)


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = re.sub(rb'[\0-\37\177"\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%b"' % escaped if escaped != name else name + b"\t" * (b" " in name)
