import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistgraph import Document
from gistgraph.text.sentences import find_sentences


def sentences(text):
    spans = find_sentences(Document(text))
    return [" ".join(text[span.start : span.end].split()) for span in spans if not span.heading]


@pytest.mark.parametrize(
    "expected",
    [
        ["The pump needs care (e.g. a monthly rinse).", "Dr. Osei checks it at 9 a.m. daily."],
        ["See Fig. 3 and Smith et al. (2004) for details.", "It costs $4.50 at example.com."],
        ['"I think she\'ll find it hard," added Lee.', '"She can win, but not seven times."'],
        ["the u.s. team left at noon.", "mr. lee stayed behind."],
        ["Плотину откроют завтра.", "Жителей уже предупредили."],
        ["बाँध कल खोला गया।", "गाँवों को सूचना दी गई।"],
        ["هل فُتح السد؟", "تم إبلاغ القرى."],
        ["The gate 😀 is open.", "İzmir is far away."],
    ],
)
def test_running_prose(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_script_without_spaces():
    expected = ["水库昨天开始放水。", "下游村庄已经得到通知。"]
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
def test_hard_wrapping_changes_nothing(article, width, case, line_end):
    text = case(article.partition("\n\n")[2])
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))
    assert sentences(wrapped.replace("\n", line_end)) == sentences(text)


@pytest.mark.parametrize("width", range(30, 90, 7))
def test_wrapping_without_blank_lines_or_with_indents(article, width):
    body = article.strip().split("\n\n")[1:]
    wrapped = "\n".join(textwrap.fill(part, width, initial_indent="    ") for part in body)
    assert sentences(wrapped) == sentences("\n\n".join(body))


@pytest.mark.parametrize("width", range(24, 60))
def test_a_wrap_may_fall_anywhere(width):
    text = (
        "The pump was fitted by Dr. Osei and Mr. Lee on March 12. They left one warning on the "
        "lid. Note: never open it - not even at 9:30 a.m. daily - unless the Water Board agrees."
    )
    assert sentences(textwrap.fill(text, width)) == sentences(text)


LINES = [
    "The north gate was repainted by the night crew",
    "Two pumps are waiting for their spare bearings",
    "Dr. Osei wants the spillway cleared this month",
    "Nobody has seen the keys to the old valve house",
]


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("marker", ["", "- ", "• ", "\uf0b7\t", "➢ ", "1. ", "a) ", "  * "])
def test_lines_without_stops_are_units(marker, gap, case):
    lines = [case(line) for line in LINES]
    assert sentences(gap.join(marker + line for line in lines)) == lines


def test_lines_with_few_stops_are_units():
    lines = [*LINES, "That is all for today."]
    assert sentences("\n".join(lines)) == lines


def test_notes_above_a_closing_sentence_are_not_headings():
    lines = [*LINES[:2], "We meet again on Friday."]
    assert sentences("\n\n".join(lines)) == lines


@pytest.mark.parametrize("ending", ["", ";", "; and", ","])
def test_a_wrapped_clause_without_a_stop_stays_whole(ending):
    clause = (
        "You must give everyone who receives the pump a copy of its manual and its keys" + ending
    )
    assert sentences(textwrap.fill(f"(a) {clause}", 45, subsequent_indent="    ")) == [clause]


def test_speaker_turns_are_units():
    turns = [f"{name}: {line.lower()}" for name, line in zip("ABAB", LINES, strict=True)]
    turns.append("Ann Lee: thanks, everyone.")
    assert sentences("\n".join(turns)) == turns


def test_wrapped_list_items_stay_whole():
    items = [f"{line} and nobody has told the office about it." for line in LINES]
    text = "\n".join(
        textwrap.fill(i, 50, initial_indent="- ", subsequent_indent="  ") for i in items
    )
    assert sentences(text) == items


@pytest.mark.parametrize("ending", ["", "."])
def test_an_unpunctuated_transcript_is_cut_to_sentence_length(ending):
    text = " ".join(LINES * 60).lower().replace(".", "") + ending
    found = sentences(text)
    assert " ".join(found) == text
    assert all(5 <= len(sentence.split()) <= 45 for sentence in found)
    hours = " ".join([text.rstrip(".")] * 9)
    assert " ".join(sentences(hours)) == hours


def test_a_book_on_one_line_has_the_same_sentences():
    expected = [
        f'{line}, "{number}. All is well," said Mr. Lee.' for number, line in enumerate(LINES * 400)
    ]
    assert sentences(" ".join(expected)) == expected
    assert sentences((" " * 50_000).join(expected[:3])) == expected[:3]


def test_a_long_real_sentence_stays_whole():
    text = ", and ".join(line.lower() for line in LINES * 3).replace("dr. ", "") + "."
    assert sentences(text) == [text]


def test_only_prose_is_offered():
    text = (
        "Annual report\n\n1. Summary\n\nThe dam held.\n\n## Costs\nRepairs were cheap.\n\n"
        "| year | cost |\n|---|---|\n| 2020 | 4 |\n\n```\nrun(pump). Twice.\n```\n\n. . .\n...\n\n"
        "The board was pleased with all of it, and will meet again in the spring of next year.\n\n"
        "References\n\nOsei, A. (2020). Dams. Harwick Press.\n"
    )
    assert [sentence.split()[1] for sentence in sentences(text)] == ["dam", "were", "board"]


def test_a_document_of_nothing_but_a_heading_or_table_still_has_sentences():
    assert sentences("# Annual report") == ["# Annual report"]
    assert sentences("| a | b |") == ["| a | b |"]


def test_a_readers_headings_are_not_offered():
    document = Document("Why now?\n\nThe dam is old.", headings=((0, 8),))
    assert [span.heading for span in find_sentences(document)] == [True, False]


PIECES = [
    *"aZ9 .?!\"'(),:-#|>*\n\r\t\0水。İ😀\ud800\ufeff\u2028\xa0\u0301",
    "```",
    "Dr. ",
    "\n\n",
    "1. ",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_spans_are_ordered_trimmed_and_hold_a_word(text):
    end = 0
    for span in find_sentences(Document(text)):
        assert end <= span.start < span.end <= len(text)
        end = span.end
        piece = text[span.start : span.end]
        assert piece == piece.strip()
        assert any(map(str.isalnum, piece))
