"""Markdown and web pages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistgraph.errors import InputError
from gistgraph.text.readers.blocks import REFERENCES
from gistgraph.text.readers.formats import parse_bytes

PARAGRAPHS = [
    "The council opened the new reservoir on Monday, after six years of work and two floods.",
    "Engineers say that it holds enough water to carry the valley through a dry summer.",
    "Farmers downstream, who fought the plan in court, have been promised a share of the flow.",
    "The old dam will be taken down next spring, and its stone will be used for a footpath.",
]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)


def blocks(source, kind="webpage", encoding="utf-8"):
    """The document's blocks, with `# ` before each heading."""
    document = parse_bytes(source.encode(encoding), kind)
    headings = {document.text[start:end] for start, end in document.headings}
    return ["# " * (block in headings) + block for block in document.text.split("\n\n")]


def test_markdown_gives_its_prose():
    source = """---
title: Pumps
---
# Pump *care* {#care}

[![build](badge.svg)](https://example.org)

## Contents

- [Rinsing](#rinsing)

Rinsing
-------

The **pump** needs a [monthly rinse](rinse.md),[^1] which
takes `ten` minutes &amp; ~~two buckets~~ one bucket.<!-- check -->

| Part | Life |
|---|---|
| Seal | Two years. |

```sh
rinse --all
```

    indented code

- [x] Close the valve
- Open the lid
  1. Lift the clip.

> [!NOTE]
> Never run it dry.

!!! warning
    The motor gets hot.

$$
p = F / A
$$

## References

1. Osei, K. (2019). Pumps. Accra.

## Appendix

Use a List<String> or the <script> tag.

水库昨天
开始放水。

[^1]: More often in summer.
"""
    assert blocks(source, "markdown") == [
        "# Pump care",
        "# Rinsing",
        "The pump needs a monthly rinse, which takes ten minutes & one bucket.",
        "Close the valve",
        "Open the lid",
        "Lift the clip.",
        "Never run it dry.",
        "The motor gets hot.",
        "# Appendix",
        "Use a List<String> or the <script> tag.",
        "水库昨天开始放水。",
    ]


def test_a_rule_at_the_top_is_not_front_matter():
    assert blocks("---\n\nFirst words.\n\n---\n\nMore.", "markdown") == ["First words.", "More."]


def test_a_markdown_table_or_heading_is_judged_by_its_syntax():
    source = f"| A |\n|---|\n| {'Long cell. ' * 90} |\n\nText."
    assert blocks(source, "markdown") == ["Text."]


def test_a_chapter_about_references_is_not_a_reference_list():
    source = "# References\n\n" + "\n\n".join(PARAGRAPHS)
    assert blocks(source, "markdown") == ["# References", *PARAGRAPHS]


@pytest.mark.parametrize("heading", ["References", "7. REFERENCES", "Works Cited:", "参考文献"])
def test_reference_headings(heading):
    assert REFERENCES.fullmatch(heading)
    assert not REFERENCES.fullmatch(f"{heading} to the flood")


def test_a_news_page_gives_its_article():
    page = f"""<html><head><title>Valley News</title><script>let a = "<p>No.</p>"</script></head>
    <body class="has-toc cookies-not-set">
    <div id="cookie-banner"><p>We use cookies to improve your experience of this site.</p></div>
    <div class="top"><a href="/">Home</a> | <a href="/sport">Sport</a></div>
    <nav><ul><li>Weather</li></ul></nav>
    <article><h1>Reservoir opens<a href="#top">¶</a></h1>{BODY}
      <figure><img src="dam.png"><figcaption>The dam at dawn.</figcaption></figure>
      <div class="share-tools"><p>Share this story with your friends.</p></div>
      <h2>Costs</h2>
      <table><tr><th>Year</th><th>Cost</th></tr><tr><td>2020</td><td>Nine million.</td></tr></table>
      <p>It covers 3 km<sup>2</sup> as of <time>May</time>.<sup><a href="#n1">[1]</a></sup></p>
      <pre>flow = 3</pre><p hidden>Loading.</p><p>Yes.</p><p>Yes.</p>
      <dl><dt>Spillway</dt><dd>It carries off a flood.</dd></dl>
    </article>
    <div id="comments"><p>First! I never liked that dam anyway, to be quite honest.</p></div>
    <div class="sidebar"><p>Our most read stories of the week are collected here.</p></div>
    <footer><p>All rights reserved.</p></footer></body></html>"""
    assert blocks(page) == [
        "# Reservoir opens",
        *PARAGRAPHS,
        "# Costs",
        "It covers 3 km² as of May.",
        "Yes.",
        "Yes.",
        "Spillway",
        "It carries off a flood.",
    ]


@pytest.mark.parametrize(
    "page",
    [
        BODY,
        f"<form>{BODY}</form>",
        f"<table><tr><td><a href='/'>Home</a></td><td>{BODY}</td></tr></table>",
        f"<table><tr><td>{'<br><br>'.join(PARAGRAPHS)}</td></tr></table>",
        f"<html><body></body></html>{BODY}",
        f"<?xml version='1.0' encoding='utf-8'?><html><body>{BODY}</body></html>",
        f"<img src='data:image/png;base64,{'A' * 11_000_000}'>{BODY}",
        "<div>" * 200 + BODY,
        BODY.replace(" the ", "<br>the "),
    ],
    ids=range(9),
)
def test_pages_as_they_are_written_are_read_whole(page):
    assert blocks(page) == PARAGRAPHS


def test_short_and_long_pages_are_read_whole():
    assert blocks("<p>Closed.</p>") == ["Closed."]
    assert blocks("<h1>Shop</h1><p>Closed &lt;today&gt;.</p>") == ["# Shop", "Closed <today>."]
    assert blocks(BODY * 1000) == PARAGRAPHS * 1000


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("windows-1251", "cp1251", "Вода пошла вчера."),
        ("shift_jis", "shift_jis", "水門が開いた。"),
        ("iso-8859-1", "cp1252", "It’s a café."),
        ("iso-8859-1", "utf-8", "It’s a café."),
        ("utf-8", "utf-16", "It’s a café."),
    ],
)
def test_a_page_may_declare_its_encoding(declared, encoding, text):
    assert blocks(f'<meta charset="{declared}"><p>{text}</p>', encoding=encoding) == [text]


def test_nesting_is_read_up_to_a_limit_and_then_refused():
    assert blocks("> " * 90 + "Deep.", "markdown") == ["Deep."]
    for source, kind in [("> " * 500 + "Deep.", "markdown"), ("<div>" * 5000 + "Deep.", "webpage")]:
        with pytest.raises(InputError, match=r"nested more than \d+ deep"):
            blocks(source, kind)


PIECES = (
    "<p>|</p>|<div>|</div>|<br>|<h2>|</h2>|<sup>|</sup>|<a href=x>|</a>|<table>|<td>|<pre>|<!--|-->"
    "|<li>|# |- |> |```|*|[^1]|\n|\n\n| |\x0c|\x01|&#1;|Word|ends.|References|水|⟦7⟧"
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|"))), st.sampled_from(["markdown", "webpage"]))
def test_any_markup_gives_one_clean_line_a_block(pieces, kind):
    document = parse_bytes("".join(pieces).encode(), kind)
    lines = document.text.split("\n\n") if document.text else []
    assert all(line and line == " ".join(line.split()) for line in lines)
    assert all(document.text[start:end] in lines for start, end in document.headings)
