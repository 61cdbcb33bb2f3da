"""PDFs, drawn line by line so that each test says where everything stands."""

import io
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from gistgraph.errors import InputError
from gistgraph.text.readers.formats import parse_bytes

WORDS = "the pump valve water river is checked by an engineer before every dry season and flood"


def prose(seed, sentences=5):
    choose = random.Random(seed)
    return " ".join(
        " ".join(choose.choices(WORDS.split(), k=choose.randint(8, 16))).capitalize() + "."
        for _ in range(sentences)
    )


def column(lines, x=72, y=700, font="Times-Roman", size=10):
    return [(x, y - 1.2 * size * n, line, font, size) for n, line in enumerate(lines)]


def drawn(*pages, turn=False, **options):
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        if turn:
            canvas.translate(595, 0)
            canvas.rotate(90)
            canvas.translate(0, -200)
        for x, y, text, font, size in page:
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def typeset(story, columns):
    """Flow a story through pages with a running head, a page number and a stamp in the margin."""

    def decorate(canvas, _):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, 400, "Journal of Pumps, volume 3")
        canvas.drawString(280, 25, f"Page {canvas.getPageNumber()}")
        canvas.rotate(90)
        canvas.drawString(100, -20, "A preprint that is not yet reviewed.")
        canvas.rotate(-90)

    width = 500 / columns
    frames = [Frame(45 + n * width, 50, width, 330) for n in range(columns)]
    template = PageTemplate(frames=frames, onPage=decorate)
    BaseDocTemplate(file := io.BytesIO(), pagesize=(595, 420), pageTemplates=template).build(story)
    return parse_bytes(file.getvalue(), "pdf")


def blocks(data):
    return parse_bytes(data, "pdf").text.split("\n\n")


BODY = ParagraphStyle("body", fontName="Times-Roman", alignment=4, firstLineIndent=12)
HEADING = ParagraphStyle("heading", fontName="Times-Bold", spaceBefore=10, spaceAfter=6)


@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(st.integers(0, 1000), st.integers(1, 3), st.booleans())
def test_no_word_is_lost_or_moved_and_no_sentence_is_split(seed, columns, ragged):
    style = ParagraphStyle("ragged", spaceAfter=8) if ragged else BODY
    paragraphs = [prose(seed + n) for n in range(20)]
    document = typeset([Paragraph(text, style) for text in paragraphs], columns)
    assert document.text.split() == " ".join(paragraphs).split()
    assert all(block.endswith(".") for block in document.text.split("\n\n"))
    assert [page for _, page in document.pages] == list(range(1, len(document.pages) + 1))


def test_a_two_column_paper_gives_its_body():
    paragraphs = [prose(n, 7) for n in range(12)]
    story = [
        Paragraph("Pumps in Drought", ParagraphStyle("title", fontSize=16, leading=24)),
        Paragraph("Ama Osei, Valley University", BODY),
        Paragraph("Abstract", HEADING),
        Paragraph("We drained 3 km<super size=7>2</super> of marsh.<super size=7>14</super>", BODY),
        Table([["Part", "Life", "Cost"], ["Seal", "Two years", "9"]], 70, spaceBefore=8),
        Paragraph("Table 1: The parts of a pump.", BODY),
        Paragraph("rinse --all pumps", ParagraphStyle("code", fontName="Courier", spaceBefore=8)),
        Paragraph("1 Method", HEADING),
        *(Paragraph(text, BODY) for text in paragraphs),
        Paragraph("References", HEADING),
        Paragraph("K. Osei. Pumps of the valley. Accra, 2019.", BODY),
    ]
    document = typeset(story, 2)
    headings = ["Pumps in Drought", "Abstract", "1 Method"]
    expected = [*headings[:2], "We drained 3 km² of marsh.", headings[2], *paragraphs]
    assert document.text.split("\n\n") == expected
    assert [document.text[start:end] for start, end in document.headings] == headings


@pytest.mark.parametrize("turn", [False, True])
def test_a_sentence_runs_past_a_footnote_and_over_a_page(turn):
    first = [
        *column(["The pump was taken apart in the spring by an engi-"], y=400),
        *column(["neer, who found that a well-known and very self-"], y=388),
        *column(["evident fault had spread through the whole reser-"], y=376),
        *column(["Her report has since been lost."], y=230, size=8),
    ]
    document = parse_bytes(drawn(first, column(["voir during the winter."]), turn=turn), "pdf")
    assert document.text == (
        "The pump was taken apart in the spring by an engineer, who found that a well-known and "
        "very self-evident fault had spread through the whole reservoir during the winter."
    )
    assert document.pages == ((0, 1), (document.text.index("voir"), 2))


def test_columns_drawn_row_by_row_are_read_column_by_column():
    lines = textwrap.wrap(text := prose(1, 10), 45)
    half = len(lines) // 2 + 1
    page = sorted(column(lines[:half]) + column(lines[half:], x=310), key=lambda line: -line[1])
    assert " ".join(blocks(drawn(page))) == text


def test_contents_are_left_out_and_list_items_stand_alone():
    contents = column(["Contents", "1 Rinsing . . . . . . . . 2", "2 Storage . . . . . . . . 3"])
    items = ["Do these things before the first frost of the year:", "• Close the valve", "• Dry it"]
    assert blocks(drawn(contents, column(items))) == [items[0], "Close the valve", "Dry it"]


def test_a_dash_that_happens_to_begin_a_line_is_no_bullet():
    lines = ["These are the rules that – though never written down", "– have kept the pump going."]
    assert blocks(drawn(column(lines))) == [" ".join(lines)]


def test_a_typescript_with_double_spacing_is_prose():
    lines = textwrap.wrap(text := prose(2), 60)
    page = [(72, 700 - 24 * n, line, "Courier", 12) for n, line in enumerate(lines)]
    assert blocks(drawn(page)) == [text]


def test_a_blank_page_is_an_empty_document():
    assert blocks(drawn([])) == [""]


def test_pages_that_are_scans_are_named(cli, tmp_path):
    canvas = Canvas(str(path := tmp_path / "mixed.pdf"))
    canvas.drawString(72, 700, "The pump is checked by an engineer.")
    canvas.showPage()
    canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 0, 0, 595, 842)
    canvas.save()
    done = cli("summarize", path)
    assert done.stdout == "The pump is checked by an engineer.\n"
    assert "no text layer on 1 of 2 pages (2)" in done.stderr


def test_unreadable_files_name_the_cause():
    canvas = Canvas(scan := io.BytesIO())
    canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 0, 0, 595, 842)
    canvas.drawString(20, 20, "Scanned with a phone")
    canvas.save()
    page = column(["A secret."])
    for data, cause in [
        (scan.getvalue(), "no text layer.*run OCR"),
        (drawn(page, encrypt="password"), "encrypted"),
        (drawn(page)[:300], "damaged"),
    ]:
        with pytest.raises(InputError, match=cause):
            blocks(data)


def test_a_marker_in_a_fonts_own_raised_digits_is_left_out():
    registerFont(TTFont("Vera", "Vera.ttf"))
    line = "The pump in bay B2 was checked at noon.² It drains 40 m² of floor."
    data = drawn(column([line], font="Vera"), pageCompression=0)
    assert b"<00B2>" in data
    assert blocks(data.replace(b"<00B2>", b"<0032>")) == [line.replace(".²", ".")]
