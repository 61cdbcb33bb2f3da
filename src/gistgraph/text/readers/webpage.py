"""Web pages. trafilatura says where the article is; its words come from the page itself."""

import re
import warnings
from collections import Counter
from typing import Any

from charset_normalizer.utils import any_specified_encoding

from gistgraph.files import decode
from gistgraph.text.document import Document
from gistgraph.text.readers.blocks import Block, assemble, ends_sentence
from gistgraph.text.readers.markup import Passage, parse_tree, passages

# A larger page is a book or a manual, where trafilatura is slow and has little to find.
_MOST_BLOCKS, _MOST_ELEMENTS = 2000, 20_000
_CLUTTER = re.compile(
    r"(?i)\bads?\b|advert|author|banner|byline|caption|comment|consent|cookie|credit|footer|menu"
    r"|meta|modal|nav|newsletter|popup|promo|recommend|related|shar[ei]|sidebar|sign-?up|social"
    r"|sponsor|subscri|teaser|widget"
)


def parse(data: bytes) -> Document:
    # Browsers read these three labels as Windows-1252 or find that the page is Unicode anyway.
    declared = any_specified_encoding(data) or "ascii"
    western = declared.startswith(("ascii", "latin_1", "utf"))
    tree = parse_tree(decode(data) if western else decode(data, declared))
    found = passages(tree)
    if 1 < len(found) <= _MOST_BLOCKS and tree.xpath("count(//*)") <= _MOST_ELEMENTS:
        return assemble(_article(tree, found) or [passage.block for passage in found])
    return assemble(passage.block for passage in found)


def _article(tree: Any, found: list[Passage]) -> list[Block]:
    """The blocks that trafilatura chose, and those around them that show no sign of clutter.

    Left to itself it drops dates, definition lists, and sections that are short or rich in links.
    """
    chosen = _chosen(tree, found)
    if not chosen:
        return []
    # What holds a chosen block is content, whatever its name.
    holding = Counter(element for number in chosen for element in _lineage(found[number]))
    article = next(e for e in _lineage(found[min(chosen)]) if holding[e] == len(chosen))
    parents = {found[number].holder.getparent() for number in chosen}
    span = range(min(chosen), max(chosen))

    def belongs(number: int, passage: Passage) -> bool:
        tag, lineage = passage.holder.tag, _lineage(passage)
        names = (f"{e.get('class')} {e.get('id')}" for e in lineage if e not in holding)
        near = (
            number in span
            or (tag == "p" and lineage[1] in parents)
            or (article in lineage and article.tag != "body")
        )
        is_label = tag in ("div", "td") and not ends_sentence(passage.block.text)
        return near and not is_label and not any(map(_CLUTTER.search, names))

    kept: list[Block] = []
    keep = False
    for number, passage in reversed(list(enumerate(found))):
        level = passage.block.level
        # A heading goes with the text below it.
        keep = number in chosen or (keep and level > 0) or belongs(number, passage)
        if keep or (level == 1 and number < span.start):
            kept.append(passage.block)
    return kept[::-1]


def _chosen(tree: Any, found: list[Passage]) -> set[int]:
    """Number each block in the tree, and see which numbers are in trafilatura's output."""
    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads we never make.
        from trafilatura import extract

    for number, passage in enumerate(found):
        element, attribute = passage.first
        text = re.sub(r"[\0-\x1f\ufffe\uffff]", " ", getattr(element, attribute) or "")
        setattr(element, attribute, f"⟦{number}⟧{text}")
    output = extract(tree, fast=True, include_comments=False) or ""
    return {int(number) for number in re.findall(r"⟦(\d{1,4})⟧", output)} & set(range(len(found)))


def _lineage(passage: Passage) -> list[Any]:
    return [passage.holder, *passage.holder.iterancestors()]
