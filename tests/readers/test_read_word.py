"""Word documents."""

import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from gistgraph.errors import InputError
from gistgraph.text.readers import streams
from gistgraph.text.readers.formats import parse_bytes


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_a_report_gives_its_prose():
    report = docx.Document()
    report.sections[0].header.paragraphs[0].text = "Confidential"
    for name in ["toc 1", "Source Code", "Chapter"]:
        report.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    report.styles["Chapter"].base_style = report.styles["Heading 1"]
    report.add_heading("Pump care", 0)
    report.add_paragraph("Rinsing\t2", "toc 1")
    report.add_paragraph("Rinsing", "Chapter")
    paragraph = report.add_paragraph("Rinse 2 m")
    for text, raised in [("3", True), (" each\nmonth.", False), ("12", True)]:
        paragraph.add_run(text).font.superscript = raised
    report.add_paragraph("Close the valve", "List Bullet")
    report.add_paragraph("•\tOpen the lid\nLift the clip")
    report.add_table(2, 2).cell(0, 0).text = "A cell."
    report.add_paragraph("Table 1: Parts.", "Caption")
    report.add_paragraph("rinse --all", "Source Code")
    report.add_paragraph().add_run("Storage").bold = True
    report.add_table(1, 1).cell(0, 0).text = "Keep it dry."
    report.add_heading("References", 1)
    report.add_paragraph("Osei, K. (2019). Pumps.")
    document = parse_bytes(saved(report), "word")
    assert document.text.split("\n\n") == [
        "Pump care",
        "Rinsing",
        "Rinse 2 m³ each month.",
        "Close the valve",
        "Open the lid",
        "Lift the clip",
        "Storage",
        "Keep it dry.",
    ]
    assert [document.text[a:b] for a, b in document.headings] == ["Pump care", "Rinsing", "Storage"]


def test_changes_are_accepted_and_fields_show_their_results():
    report = docx.Document()
    xml = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
      <w:r><w:t xml:space="preserve">It costs </w:t></w:r>
      <w:del><w:r><w:delText>five</w:delText></w:r></w:del>
      <w:ins><w:r><w:t>nine</w:t></w:r></w:ins>
      <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
      <w:r><w:instrText>REF cost</w:instrText></w:r>
      <w:hyperlink><w:r><w:t xml:space="preserve"> pounds.</w:t></w:r></w:hyperlink>
      <w:r><w:footnoteReference w:id="1"/></w:r>
    </w:p></w:sdtContent></w:sdt>"""
    report.element.body.insert(0, parse_xml(xml))
    assert parse_bytes(saved(report), None).text == "It costs nine pounds."


def test_damaged_and_overgrown_files_are_refused(monkeypatch):
    data = saved(docx.Document())
    for damaged in [data[: len(data) // 2], b"Plain words."]:
        with pytest.raises(InputError, match="damaged"):
            parse_bytes(damaged, "word")
    monkeypatch.setattr(streams, "MAX_BYTES", 2 * len(data))
    with pytest.raises(InputError, match="expands to over"):
        parse_bytes(data, "word")
