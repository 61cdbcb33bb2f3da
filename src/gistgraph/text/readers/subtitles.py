"""SubRip (.srt) and WebVTT (.vtt), joined across cues into one block a speaker's turn."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from gistgraph.errors import InputError
from gistgraph.files import decode
from gistgraph.text.document import Document
from gistgraph.text.readers.blocks import Block, assemble, space_between, tidy
from gistgraph.text.readers.streams import check_length

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d+)?"
# A cue's number, even with no blank line above it, belongs to its timing.
_TIMING = re.compile(rf"^(?:\d+ *\n)? *({_TIME}) *--> *({_TIME}).*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)? ([^<>]+)>")
# Tags, position codes and sounds.
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]|\([A-Z ]+\)|[♪♫]")
_NAME = r"[A-Z][\w.'’-]*(?: [A-Z\d][\w.'’-]*){0,2}"
_TURN = re.compile(rf"(?P<mark>>>+ ?|[-–—] ?(?!\d))?(?:(?P<name>{_NAME}): )?")
# Rolling captions follow each other at once; words said twice have a pause between.
_PAUSE = 0.05


class _Line(NamedTuple):
    text: str
    seconds: float
    speaker: str = ""


def parse(data: bytes) -> Document:
    source = decode(data)
    head, *cues = _TIMING.split(source)
    if not cues and head.strip() and not head.startswith("WEBVTT"):
        raise InputError(
            "no cue has a timing such as 00:00:01,000 --> 00:00:04,000; rename plain text to .txt"
        )
    check_length(sum(map(len, cues[2::3])))
    return assemble(_turns(_lines(cues)), "times")


def _lines(cues: list[str]) -> Iterator[_Line]:
    """Each line once, with the time at which it first shows."""
    shown: list[_Line] = []
    until = 0.0
    for start, end, payload in zip(cues[::3], cues[1::3], cues[2::3], strict=True):
        seconds, lines, speaker = _seconds(start), [], ""
        # After a blank line come the next cue's name, notes and styles.
        for line in payload.split("\n\n")[0].split("\n") if payload.strip() else ():
            if voice := _VOICE.search(line):
                speaker = tidy(unescape(voice[1]))
            if text := tidy(unescape(_MARKUP.sub("", line))):
                lines.append(_Line(text, seconds, speaker))
        yield from _new(lines, shown[-4:] if seconds <= until + _PAUSE else [])
        shown, until = lines, _seconds(end)


def _new(lines: list[_Line], shown: list[_Line]) -> list[_Line]:
    """What is left of a cue once it has repeated the last lines shown, the last perhaps longer."""
    for count in range(min(len(shown), len(lines)), 0, -1):
        *whole, (old, new) = zip(shown[-count:], lines, strict=False)
        if (
            all(before.text == after.text for before, after in whole)
            and old.speaker == new.speaker
            and f"{new.text} ".startswith(f"{old.text} ")
        ):
            return [new._replace(text=new.text[len(old.text) + 1 :]), *lines[count:]]
    return lines


def _turns(lines: Iterator[_Line]) -> Iterator[Block]:
    parts: list[str] = []
    marks: list[tuple[int, float]] = []
    speaker, length = "", 0
    for text, seconds, voice in lines:
        turn = _TURN.match(text)
        assert turn  # Every part of the pattern is optional.
        name = voice or turn["name"]
        text = text.removeprefix(turn["mark"] or "") if voice else text[turn.end() :]
        if not text:
            continue
        if name != speaker if name else turn["mark"]:
            yield Block("".join(parts), marks=tuple(marks))
            parts, marks, speaker, length = [], [], name or "", 0
            text = f"{name}: {text}" if name else text
        space = space_between(parts[-1] if parts else "", text)
        marks.append((length + len(space), seconds))
        parts.append(space + text)
        length += len(parts[-1])
    yield Block("".join(parts), marks=tuple(marks))


def _seconds(time: str) -> float:
    units = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(unit) * 60**power for power, unit in enumerate(units)), 3)
