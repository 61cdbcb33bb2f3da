"""Markdown: CommonMark with tables, footnotes, front matter, display maths and admonitions."""

import re
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from gistgraph.errors import InputError
from gistgraph.files import decode
from gistgraph.text.document import Document
from gistgraph.text.readers.blocks import assemble
from gistgraph.text.readers.markup import parse_tree, passages
from gistgraph.text.readers.streams import check_length

MAX_NESTING = 100

# The parser drops what lies past `maxNesting`, so it gets room to show that the limit was passed.
_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 5})
    .enable(["table", "strikethrough"])
    .use(footnote_plugin)
    .use(admon_plugin)
)
# YAML or TOML. A rule above a paragraph has no key after it.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\n(?=(#.*\n)*[\w\"' -]+[:=])(.*\n)*?(\1|\.\.\.) *(\n|\Z)"
)
_INLINE_TAG = re.compile(
    r"<!--|</?(a|abbr|b|br|cite|code|del|em|font|i|img|ins|kbd|mark|picture|s|small|source|span"
    r"|strong|sub|sup|tt|u|var)[\s/>]",
    re.IGNORECASE,
)
# A task's box, an alert's label, a heading's anchor and a formula on its own.
_NOTATION = re.compile(r"^\[([ xX]|![A-Z]+)\]( |$)| \{#[\w-]+\}$|^\$\$.*\$\$$")


def parse(data: bytes) -> Document:
    source = decode(data)
    check_length(len(source))
    environment: dict[str, object] = {}
    tokens = _PARSER.parse(_FRONT_MATTER.sub("", source), environment)
    for token in tokens:
        if token.level > MAX_NESTING:
            raise InputError(
                f"lists or quotations are nested more than {MAX_NESTING} deep, which is the limit; "
                "flatten them or rename the file .txt"
            )
        for child in token.children or ():
            # Writers mean `List<String>` or "the <script> tag" as words.
            if child.type == "html_inline" and not _INLINE_TAG.match(child.content):
                child.content = escape(child.content)
    tree = parse_tree(_PARSER.renderer.render(tokens, _PARSER.options, environment))
    blocks = (passage.block for passage in passages(tree))
    return assemble(block._replace(text=_NOTATION.sub("", block.text)) for block in blocks)
