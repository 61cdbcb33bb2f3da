"""SubRip and WebVTT."""

import pytest

from gistgraph.errors import InputError
from gistgraph.text.readers.formats import parse_bytes

SUBRIP = """1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>The pump was checked</i>
on Monday,

2
00:00:03,500 --> 00:00:05,000
[door slams] and it had run for
12

3
01:00:06,250 --> 01:00:08,000
- Is that long?
- No, 3 < 12.
"""


@pytest.mark.parametrize(
    "data",
    [
        SUBRIP.encode(),
        SUBRIP.replace("\n", "\r\n").encode("utf-16"),
        SUBRIP.replace("\n\n", "\n").encode(),
        SUBRIP.replace("\n", " \n").encode(),
        SUBRIP.replace("\n", "\r\r\n").encode(),
    ],
)
def test_cues_are_joined_and_keep_their_times(data):
    document = parse_bytes(data, "subtitles")
    assert document.text == (
        "The pump was checked on Monday, and it had run for 12\n\nIs that long?\n\nNo, 3 < 12."
    )
    starts = [(document.text[at : at + 6], seconds) for at, seconds in document.times]
    assert starts == [("The pu", 1.0), ("and it", 3.5), ("Is tha", 3606.25)]


def vtt(*cues, pause=0):
    """A WebVTT file's text, with a name and a note around every cue."""
    source = "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n" + "".join(
        f"cue-{n}\n00:{2 * n:02}.000 --> 00:{2 * n + 2 - pause:02}.000 align:start\n{cue}\n\n"
        "NOTE not spoken\n\n"
        for n, cue in enumerate(cues)
    )
    return parse_bytes(source.encode(), "subtitles").text


def test_rolling_captions_are_said_once():
    assert (
        vtt(
            " \nso<00:00:00.500><c> the</c> pump",
            "so the pump\n ",
            "so the pump\nneeds a",
            "needs a rinse",
            "needs a rinse\nevery month",
        )
        == "so the pump needs a rinse every month"
    )


def test_words_repeated_after_a_pause_are_kept():
    assert vtt("Run.", "Run.", pause=1) == "Run. Run."


@pytest.mark.parametrize("form", ["<v {}>{}</v>", "{}: {}", ">> {}: {}"])
def test_a_speaker_is_named_once_a_turn(form):
    said = [("Ama Osei", "We need"), ("Ama Osei", "nuts &amp; bolts."), ("Ben", "Agreed.")]
    text = vtt(*(form.format(*cue) for cue in said))
    assert text == "Ama Osei: We need nuts & bolts.\n\nBen: Agreed."


def test_scripts_without_spaces_are_joined_without():
    assert vtt("水库昨天", "开始放水。") == "水库昨天开始放水。"


def test_a_file_without_cues():
    assert vtt() == ""
    with pytest.raises(InputError, match="no cue has a timing"):
        parse_bytes(b"Just words.", "subtitles")
