import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

HOSTILE = 'A <script>document.title = "owned"</script> & <img src=x onerror=alert(1)> sign went up.'


@pytest.fixture
def show(cli, tmp_path, article):
    """Open what a command writes for the example, and insist that it loads and breaks nothing."""
    source, out = tmp_path / "<b>notes.txt", tmp_path / "page.html"
    source.write_text(f"{article}\n{HOSTILE}\n", encoding="utf-8")
    trouble = []
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet).new_page()
        page.on("console", trouble.append)
        page.on("request", lambda sent: sent.url == out.as_uri() or trouble.append(sent))

        def run(*arguments, source=source):
            cli(*arguments, source, "-o", out)
            page.goto(out.as_uri())
            assert page.inner_text("h1") == str(source)
            assert page.locator("img, h1 b, body script").count() == 0
            return page

        yield run
    assert trouble == []


def test_the_summary_stands_above_the_shaded_document(show, article):
    page = show("summarize", "--sentences", "3", "--query", "<img src=x>")
    assert page.text_content(".document") == f"{article}\n{HOSTILE}\n"
    assert page.locator("li").all_inner_texts() == page.locator(".chosen").all_inner_texts()
    assert page.locator("li").count() == 3
    top = [page.locator(part).bounding_box()["y"] for part in (".summary", ".document")]
    assert top == sorted(top)
    page = show("summarize", "--sentences", "3")
    colours = page.eval_on_selector_all(
        ".document span", "spans => spans.map(span => getComputedStyle(span).backgroundColor)"
    )
    assert len(set(colours)) > 3
    page.click("li a >> nth=2")
    assert page.inner_text(":target") == page.inner_text("li >> nth=2")


def test_the_graph_is_drawn_and_lights_a_words_stem(show):
    page = show("graph")
    assert page.locator(".sentence").count() == 24
    assert page.locator("path.same").count() and page.locator("path.similar").count()
    page.hover("svg text:text-is('drain')")
    assert page.locator(".lit").all_text_contents() == ["drained", "drain"]


def test_source_code_is_drawn_method_by_method(show, cli, tmp_path):
    source = tmp_path / "<b>Tank.java"
    source.write_text(
        "class Tank { int waterLevel; int a() { return waterLevel; }\n"
        "boolean b(int x) { return x < waterLevel; } }"
    )
    page = show("graph", source=source)
    assert page.locator("h2").all_text_contents() == ["a, line 1", "b, line 2"]
    assert [page.locator(f"svg >> nth={n} >> path.same").count() for n in (0, 1)] == [1, 2]
    assert page.locator("svg text:text-is('<')").count() == 1

    graph = json.loads(cli("graph", source, "--format=json").stdout)
    words = [n["text"] for n in graph["nodes"] if n["kind"] == "word" and n["method"] == "a"]
    assert words[-5:] == ["int", "<name>", "return", "water", "Level"]
    lines = [node["line"] for node in graph["nodes"]]
    assert all(lines[edge["source"]] == lines[edge["target"]] for edge in graph["edges"])
    assert "no --query" in cli("graph", source, "--query=x", status=2).stderr
    assert "cannot be read" in cli("graph", tmp_path / "gone.py", status=2).stderr
