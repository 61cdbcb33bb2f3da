import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=30_000)

JAVA = Path(__file__).parent.parent.parent / "examples" / "Reservoir.java"
AWKWARD = "The 🦅🦅 sign reads <img src=x onerror=alert(1)> & <script>alert(2)</script> today."
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def visit(browser):
    """Open a server's page, and insist that it loads nothing from elsewhere and breaks nothing."""
    page, trouble = browser.new_page(), []

    def open_page(server):
        home = str(server.base_url)
        page.on("request", lambda sent: sent.url.startswith(home) or trouble.append(sent))
        # The browser logs each refusal by the API.
        page.on("console", lambda note: "/v1/" in note.location["url"] or trouble.append(note))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(home)
        return page

    yield open_page
    assert page.locator("img, body script").count() == 0
    page.close()
    assert trouble == []


def test_a_document_is_summarized_in_place_by_keyboard(visit, server, summarizer, article):
    page, text = visit(server), f"{AWKWARD}\n\n{article}"

    def shows(**options):
        chosen = [sentence.text for sentence in summarizer.summarize(text, **options).sentences]
        expect(page.locator(".chosen")).to_have_text(chosen)
        expect(page.locator(".summary li")).to_have_text(chosen)
        assert page.text_content(".document") == text

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab", "Tab")
    page.keyboard.insert_text(text)
    shows()
    press("Tab", "Tab", "ArrowRight")
    shows(sentences=1)
    expect(page.get_by_label("Length: 1 sentence")).to_be_focused()
    press("Tab")
    page.keyboard.type("ospreys")
    shows(sentences=1, query="ospreys")
    press("Tab", "Tab", "Enter")
    expect(page.locator(".document :target")).to_contain_text("ospreys")
    page.fill("#query", "?")
    expect(page.get_by_role("status")).to_contain_text("has no words")
    expect(page.locator(".summary")).to_be_hidden()


def test_files_are_dropped_or_chosen(visit, server):
    page = visit(server)
    page.fill("#text", "What was typed stays.")
    subtitles = b"1\n00:01:05,000 --> 00:01:07,000\nThe pump is loud.\n"
    page.evaluate(DROP, ["<img src=x>.srt", list(subtitles)])
    expect(page.locator(".summary li")).to_have_text("The pump is loud. 00:01:05")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").press("Enter")
    chooser.value.set_files({"name": "scan.txt", "mimeType": "text/plain", "buffer": b"\x89PNG"})
    expect(page.get_by_role("status")).to_contain_text("scan.txt: the file is a picture")
    page.get_by_role("button", name="Remove").press("Enter")
    expect(page.locator(".summary li")).to_have_text("What was typed stays.")

    source = 'def größe(self):\n    """Its size."""\n    return self.size\n'
    for encoding in ("utf-8-sig", "utf-16", "latin-1"):
        page.eval_on_selector("#source", "box => box.value = ''")
        page.evaluate(DROP, ["tank.py", list(source.encode(encoding))])
        expect(page.locator("#source")).to_have_value(source)
    expect(page.locator(".method h2")).to_have_text("größe line 1")
    expect(page.locator(".method .doc")).to_have_text("Has one.")


def test_code_gets_names_and_docs_and_both_views_fit_a_phone(visit, server, article):
    page = visit(server)
    page.set_viewport_size({"width": 320, "height": 640})
    page.fill("#text", f"{'x' * 300} is long.\n\n{article}")
    expect(page.locator(".summary")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.get_by_role("radio", name="Document").press("ArrowRight")
    request = {"source": JAVA.read_text(encoding="utf-8"), "language": "java"}
    page.get_by_label("Source code").fill(request["source"])
    names, docs = (
        server.post(f"/v1/{r}", json=request).json()["methods"] for r in ("names", "docs")
    )
    expect(page.locator(".names code")).to_have_text(
        [suggestion["name"] for method in names for suggestion in method["suggestions"]]
    )
    expect(page.locator(".doc")).to_contain_text([method["doc"] for method in docs])
    assert len(docs) == 3
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_page_asks_for_the_token(visit, locked, token):
    page = visit(locked)
    page.fill("#text", "It rains.")
    expect(page.get_by_label("Token")).to_be_focused()
    page.keyboard.type("not-the-token\n")
    expect(page.get_by_role("status")).to_contain_text("the token is wrong")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator(".summary li")).to_have_text("It rains.")
    expect(page.get_by_label("Token")).to_be_hidden()
    assert token not in page.url
