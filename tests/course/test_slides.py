"""Each lesson has a deck that needs no network, and whose slides fit a projector."""

from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from tests.conftest import skip
from tools.notebooks import ROOT
from tools.site import broken_links
from tools.slides import build
from tools.slides.decks import slides

pytestmark = pytest.mark.slow

# For each slide: how far anything sticks out of the screen, and the size of its smallest letters.
MEASURE = """() => Reveal.getSlides().map((slide) => {
  const {h, v} = Reveal.getIndices(slide);
  Reveal.slide(h, v);
  const edges = [...slide.querySelectorAll("*")].map((each) => each.getBoundingClientRect());
  const body = slide.querySelector(".fit"), sized = slide.querySelector(".view") ?? body ?? slide;
  const size = parseFloat(getComputedStyle(sized).fontSize) * (sized.style.zoom || 1);
  return [h, Math.max(...edges.flatMap((box) => [box.right - 1280, box.bottom - 720])), size];
})"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    if not find_spec("sphinx_revealjs"):
        skip("needs what `python course.py slides` installs")
    build(folder := tmp_path_factory.mktemp("built") / "slides")
    return folder


def test_the_decks_load_nothing_from_another_host(decks):
    assert [line for line in broken_links(decks) if "/dist/theme/" not in line] == []


def test_a_deck_has_each_part_of_its_lesson(decks):
    deck = (decks / "12-ranking.html").read_text("utf-8")
    parts = ["To begin", 'class="formula"', "<img alt=", "<pre", "<table", "To discuss", "<aside"]
    assert [part for part in parts if part not in deck] == []


def test_a_slide_says_what_it_shows_and_keeps_an_answer_back(decks, browser):
    page = browser.new_page()
    page.goto((decks / "04-centering.html").as_uri() + "#/1")
    slide = page.locator(".fit").first
    expect(slide.get_by_text("Who refused?")).to_be_visible()
    expect(slide.get_by_text("Marta, of course.")).to_be_hidden()
    page.keyboard.press("Space")
    expect(slide.get_by_text("Marta, of course.")).to_be_visible()

    page.goto((decks / "07-mention-pair.html").as_uri())
    tree = page.locator(".fit", has=page.locator("pre", has_text="str_match > 0.5"))
    expect(tree).to_contain_text("a way through the tree")
    expect(page.locator(".fit", has_text="Soon et al. keep only the pairs")).to_have_count(1)
    assert page.locator("aside img.formula").count() > 0
    assert not any("\\" in notes for notes in page.locator("aside").all_text_contents())
    page.close()


def test_a_marked_paragraph_is_shown_whole_and_a_caption_stands_by_itself():
    def text(source):
        return {"cell_type": "markdown", "source": source}

    picture = {"data": {"text/html": "<b>Picture</b>", "text/plain": ""}}
    view = {"cell_type": "code", "source": "show()", "outputs": [picture]}
    long = f"A baseline {'very ' * 70}simple. It gets 40%. Here is ours."
    cells = [text(f"# Title\n\nWho?\n\n## One\n\n{long}"), view, text("<!-- slide -->\nOne. Two.")]
    _, shown, marked = ("".join(slide.body) for slide in slides(cells))
    assert "Here is ours." in shown and "40%" not in shown and "One." not in shown
    assert marked.endswith("One. Two.")


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb")))
def test_every_slide_fits_and_can_be_read(name, decks, browser):
    page, asked = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((decks / f"{name}.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    sizes = page.evaluate(MEASURE)
    page.close()
    assert len(sizes) > 6 and all(url.startswith(("file:", "data:")) for url in asked)
    assert [slide for slide in sizes if slide[1] > 1 or slide[2] < 11] == []
