"""The frame that every page shares."""

import base64
import hashlib
from html import escape
from pathlib import Path


def opening(title: str, script: str = "") -> str:
    """Everything before a page's content. HTML needs no closing, so content can be streamed.

    The page may load nothing, and run only `script`.
    """
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n"
        + (f"<script>{script}</script>\n" if script else "")
    )


def shade(score: float, best: float) -> str:
    """The style attribute that shades a sentence by its share of the best score."""
    return f'style="--shade:{score / best if best else 0:.2f}"'
