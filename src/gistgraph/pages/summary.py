"""A summary above its document, with each sentence shaded by its score."""

from html import escape

from gistgraph.pages.page import shade
from gistgraph.text.summary import Sentence, Summary


def article(title: str, summary: Summary, query: str | None, anchor: str) -> str:
    """One document's part of a page. `anchor` keeps its links apart from other documents'."""
    text, chosen = summary.document.text, {sentence.start for sentence in summary.sentences}
    best = max((sentence.score for sentence in summary.candidates), default=0)
    body, position = [], 0
    for sentence in summary.candidates:
        mark = f' class="chosen" id="{anchor}-{sentence.start}"' if sentence.start in chosen else ""
        body += [
            escape(text[position : sentence.start]),
            f'<span{mark} {shade(sentence.score, best)} title="score {sentence.score:.2f}">'
            f"{escape(sentence.text)}</span>",
        ]
        position = sentence.end
    items = [
        f'<li dir="auto"><a href="#{anchor}-{one.start}">{escape(one.text)}</a>{_place(one)}</li>\n'
        for one in summary.sentences
    ]
    return (
        f"<article>\n<h1>{escape(title)}</h1>\n<h2>Summary</h2>\n"
        + (f'<p class="note">Query: {escape(query)}</p>\n' if query else "")
        + f'<ul class="summary">\n{"".join(items)}</ul>\n<h2>Document</h2>\n'
        '<p class="note">A stronger shade is a higher score. Chosen sentences are underlined.</p>\n'
        f'<div class="document">{"".join(body)}{escape(text[position:])}</div>\n</article>\n'
    )


def _place(sentence: Sentence) -> str:
    if sentence.page is not None:
        return f" <small>page {sentence.page}</small>"
    if sentence.time is not None:
        minutes, seconds = divmod(int(sentence.time), 60)
        return f" <small>{minutes // 60}:{minutes % 60:02}:{seconds:02}</small>"
    return ""
