"""Telling a line break that ends a unit from one that only wraps a paragraph."""

import re
from itertools import pairwise

STOPS, CLOSERS = ".!?…。！？।؟", "\"'”’»)]」』"
# Word's own bullets are in the private use area, and stay there in a paste or a PDF.
BULLET_SIGN = "[•◦▪▫■□●○‣⁃∙·►▸➢✓❖\ue000-\uf8ff\x7f]"
BULLET = rf"(?:[-*+–]|{BULLET_SIGN}|\(?(?:\d{{1,3}}|[a-z])\)|\d{{1,3}}\.)[ \t]+"

# A stop may be followed by closing marks, emphasis and citations.
_STOP = rf"[{STOPS}](?:[{re.escape(CLOSERS)}*_]|\[[\d,\s–-]{{1,20}}\]){{0,4}}"
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_ENDS_WITH_STOP = re.compile(_STOP + r"\Z")
_HAS_STOP = re.compile(_STOP + r"(?:\s|\Z)|[。！？]")
_SPEAKER = r"(?:[A-Z][\w.'-]{0,20} ?){1,4}: "
_OPENS_UNIT = re.compile(rf"{BULLET}|{_SPEAKER}|\[?\d\d?:\d\d")
# What usually stands before a name: a comma, a short word, or another name.
_UNFINISHED = re.compile(r"(?:,| [a-z]{1,3}| (?:with|from|said|that)| [A-Z]\w*)\Z")
_CLAUSE_ENDS = (":", ";", ",", " and", " or")
_CAPITAL = re.compile(rf"(?:{BULLET})?\W*[A-Z]")
_MARKUP = ("#", "|", "```", "~~~", "---", "===")
_BREAKS = re.compile(r"\r(?!\n)|[\v\f\x85\u2028\u2029]")
_WIDTHS = range(20, 141)  # The columns at which people wrap.


def ends_with_stop(line: str) -> bool:
    return line[-1:] == "." or _ENDS_WITH_STOP.search(line[-40:]) is not None


def unwrap(text: str) -> str:
    """`text` at the same length, with "\\n" where a unit ends and a space where a line wraps."""
    if "\r" in text or not text.isascii() or "\f" in text or "\v" in text:
        text = _BREAKS.sub("\n", text).replace("\r", " ")
    return _PARAGRAPH.sub(_unwrap_paragraph, text)


def _unwrap_paragraph(match: re.Match[str]) -> str:
    paragraph = match[0]
    raw = paragraph.split("\n")
    if len(raw) == 1:
        return paragraph
    lines = [line.strip() for line in raw]
    widths = sorted(map(len, lines))
    width = widths[-1 - len(widths) // 10]  # A few lines, such as addresses, may stick out.
    cased = not paragraph.islower()
    if width not in _WIDTHS and not cased:
        return paragraph

    # A wrapped line may start with "12." or "Note:" by chance; a list is made of such lines.
    opens = [_OPENS_UNIT.match(line) is not None for line in lines]
    listed = sum(opens) > 1 and (opens[0] or lines[0].endswith(":") or 2 * sum(opens) >= len(lines))
    soft, votes, runs_on, unfinished = [], [], False, False
    for (line, following), opener in zip(pairwise(lines), opens[1:], strict=True):
        stopped = ends_with_stop(line)
        if (
            (opener and (listed or stopped or line.endswith(":")))
            or line.startswith(_MARKUP)
            or following.startswith(_MARKUP)
        ):
            soft.append(False)
            continue
        needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
        full = width in _WIDTHS and needed > 0.8 * width
        continues = cased and following[0].islower()
        soft.append(full or (continues and not stopped))
        if not stopped:
            votes.append(soft[-1])
            runs_on |= continues
            unfinished |= _UNFINISHED.search(line[-30:]) is not None
    if not votes:
        wrapped = len(lines) <= 3  # Only a stop such as the one in "Dr." is in doubt.
    elif len(votes) >= 3 and cased and not (runs_on or unfinished or paragraph.isupper()):
        wrapped = False  # Every line starts with a capital, as in a list.
    else:
        wrapped = sum(votes) >= 0.66 * len(votes)  # In prose, nearly every line is full or runs on.
    # Lines of one length may also be a list. Prose is punctuated, or runs on from a capital.
    ends = ends_with_stop(lines[-1]) or lines[-1].endswith(_CLAUSE_ENDS)
    starts = _CAPITAL.match(lines[0]) or _HAS_STOP.search(paragraph)
    if not (wrapped and (ends or (runs_on and starts))):
        return paragraph
    breaks = [" " if wraps else "\n" for wraps in soft]
    return "".join(line + end for line, end in zip(raw, [*breaks, ""], strict=True))
