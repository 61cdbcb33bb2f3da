"""The prose in an HTML tree, block by block. Web pages and Markdown both come through here."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree, html

from gistgraph.errors import InputError
from gistgraph.text.readers.blocks import PROSE_CELL, Block, ends_sentence, superscript, tidy
from gistgraph.text.readers.streams import check_length

MAX_DEPTH = 250

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
# fmt: off
_BLOCKS = {
    "address", "article", "blockquote", "body", "center", "dd", "details", "dir", "div", "dl", "dt",
    "fieldset", "form", "header", "hgroup", "hr", "li", "main", "ol", "p", "section", "summary",
    "table", "td", "th", "tr", "ul", *_HEADINGS,
}
_NOT_PROSE_BLOCKS = {
    "aside", "caption", "dialog", "figcaption", "figure", "footer", "menu", "nav", "pre", "xmp",
}
_NOT_PROSE = {
    "annotation", "audio", "button", "canvas", "del", "iframe", "label", "noscript", "object", "rp",
    "rt", "s", "select", "svg", "template", "textarea", "title", "video", *_NOT_PROSE_BLOCKS,
}
_NOT_PROSE_ROLES = {
    "alertdialog", "banner", "complementary", "contentinfo", "dialog", "doc-backlink",
    "doc-bibliography", "doc-endnotes", "doc-footnote", "doc-noteref", "doc-pagebreak", "doc-toc",
    "menu", "menubar", "navigation", "search",
}
# fmt: on
# Whole class names or ids: a part of one, such as "has-toc", may well describe the article.
_NOT_PROSE_NAME = re.compile(
    r"toc|footer|breadcrumbs?|nav(bar|header|footer|igation)?|footnotes?(-ref(erence)?)?|references"
    r"|headerlink|mw-editsection|sr-only|visually-hidden|admonition-title|pagenum"
    r"|(\w+[-_])?(cookies?|consent|gdpr)[-_]?(banner|bar|consent|notice|popup)"
)
_HIDDEN_STYLE = re.compile(r"display:\s*none")


class Passage(NamedTuple):
    """A block, the element that holds it, and its first text node as (element, attribute)."""

    block: Block
    holder: Any
    first: tuple[Any, str]


def parse_tree(source: str) -> Any:
    """Parse HTML whole, or refuse it."""
    # Without `huge_tree` the parser stops, silently, at a long text or an inline picture.
    parser = html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # It also drops whatever follows these tags, which browsers show.
    source = re.sub(r"(?i)</(body|html)\s*>", "", source)
    tree: Any = etree.fromstring(f"{source}<p>".encode(), parser)
    if tree is None:  # All in a comment.
        return html.Element("html")
    if tree.xpath("/*" * (MAX_DEPTH + 1)):
        raise InputError(
            f"elements are nested more than {MAX_DEPTH} deep, which is the limit; "
            "close the open tags or save the page as text"
        )
    etree.strip_elements(tree, "script", "style", with_tail=False)
    check_length(int(tree.xpath("string-length(normalize-space())")))
    return tree


def passages(tree: Any) -> list[Passage]:
    """The headings, paragraphs and list items, without those that are only links."""
    found = []
    for holder, pieces in _runs(tree):
        text = tidy("".join(piece.text for piece in pieces))
        level = _HEADINGS.get(holder.tag, 0)
        linked = sum(len(piece.text.strip()) for piece in pieces if piece.linked)
        if text and (level or linked < (0.95 if ends_sentence(text) else 0.7) * len(text)):
            first = next(piece.node for piece in pieces if piece.text.strip())
            found.append(Passage(Block(text, level), holder, first))
    return found


class _Piece(NamedTuple):
    text: str
    linked: bool
    node: tuple[Any, str]


def _runs(tree: Any) -> Iterator[tuple[Any, list[_Piece]]]:
    """The text between one block boundary and the next, with the element that holds it."""
    holders, links = [tree], 0
    pieces: list[_Piece] = []
    walk = etree.iterwalk(tree, events=("start", "end"))
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        if tag in _BLOCKS or tag in _NOT_PROSE_BLOCKS or (tag == "br" and _ends_line(element)):
            if pieces and (tag != "br" or holders[-1].tag not in _HEADINGS):
                yield holders[-1], pieces
                pieces = []
            if tag != "br":
                holders.append(element) if opens else holders.pop()
        if tag == "a" and element.get("href"):
            links += 1 if opens else -1
        text = element.text if opens else element.tail
        if opens and _is_not_prose(element):
            walk.skip_subtree()
            continue
        if opens and tag == "sup":
            walk.skip_subtree()
            before = pieces[-1].text if pieces and element.find(".//a") is None else ""
            text = superscript(before, element.text_content())
        elif opens and tag == "br":
            text = "\n"
        if text:
            pieces.append(_Piece(text, links > 0, (element, "text" if opens else "tail")))


def _ends_line(br: Any) -> bool:
    """Whether a `<br>` parts two units, as in a transcript, or only wraps a sentence."""
    return not (br.tail or "").lstrip()[:1].islower()


def _is_not_prose(element: Any) -> bool:
    if element.tag in _NOT_PROSE or (element.tag == "table" and _holds_data(element)):
        return True
    if element.tag == "a" and element.text in ("¶", "§", "#", "↩"):
        return True
    if not element.attrib or element.tag in ("html", "body", "main", "article", *_HEADINGS):
        return False
    names = f"{element.get('class', '')} {element.get('id', '') * (element.tag != 'section')}"
    return bool(
        element.get("role") in _NOT_PROSE_ROLES
        or element.get("hidden") in ("", "hidden")
        or _HIDDEN_STYLE.search(element.get("style", ""))
        or any(map(_NOT_PROSE_NAME.fullmatch, names.lower().split()))
    )


def _holds_data(table: Any) -> bool:
    """Tell a table of data from one that lays out an old page or an email."""
    if table.find("thead") is not None:
        return True
    return not (
        table.get("role") == "presentation"
        or table.xpath("count(tr/*|tbody/tr/*) = 1")
        or table.xpath(".//h1|.//h2|.//td[count(p) > 2]")
        or table.xpath(f".//td[string-length(normalize-space()) > {PROSE_CELL}]")
    )
