"""The site builds without a warning, holds the whole course, and needs no other host."""

import json
import re
from base64 import b64decode
from importlib import import_module
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coreflib.course.checking import exercise
from coreflib.errors import CoreflibError
from tools.site import broken_links, build, building

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
NOTEBOOKS = [
    path.relative_to(ROOT)
    for folder in ("notebooks", "exercises", "solutions")
    for path in sorted((ROOT / folder).rglob("*.ipynb"))
    if ".ipynb_checkpoints" not in path.parts
]


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "site"
    build(folder)
    assert list(folder.parent.iterdir()) == [folder]
    return folder


def test_no_link_is_broken(site):
    assert broken_links(site) == []


def test_every_notebook_has_a_page_a_place_in_the_navigation_and_a_download(site):
    navigation = read(site / "index.html").partition("<article")[0]
    for notebook in NOTEBOOKS:
        page = notebook.with_suffix(".html")
        assert f'href="{page.as_posix()}"' in navigation
        link = re.search(f'download="{notebook.name}" href="data:.*?,(.*?)"', read(site / page))
        assert b64decode(link[1]) == (ROOT / notebook).read_bytes()
    lessons = re.findall(r'toctree-l1[^>]*><a [^>]*href="(notebooks/[^"]*)"', navigation)
    assert lessons == sorted(f"notebooks/{p.stem}.html" for p in ROOT.glob("notebooks/*.ipynb"))


def test_the_manual_is_there_and_the_catalogue_leads_to_the_source(site):
    for page in [*ROOT.glob("docs/*.md"), ROOT / "CONTRIBUTING.md"]:
        assert (site / page.relative_to(ROOT).with_suffix(".html")).is_file()
    assert 'href="../coreflib/rules/hobbs.py.html"' in read(site / "docs/methods.html")
    assert "def hobbs_search(" in re.sub("<.*?>", "", read(site / "coreflib/rules/hobbs.py.html"))


def test_every_public_name_has_an_anchor(site):
    paths = [path for path in ROOT.glob("coreflib/**/*.py") if "\n__all__" in read(path)]
    assert paths
    for path in paths:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        page = read(site / "api" / f"{module}.html")
        assert [n for n in import_module(module).__all__ if f'id="{module}.{n}"' not in page] == []


def test_docstrings_are_read_as_markdown(site):
    assert 'class="highlight-pycon' in read(site / "api/coreflib.document.html")
    assert re.search(r"<li><p><code.*?>features<", read(site / "api/coreflib.models.entity.html"))


def test_every_stored_picture_table_and_quiz_is_on_its_page(site):
    pictures = 0
    for notebook in NOTEBOOKS:
        page = read(site / notebook.with_suffix(".html"))
        cells = json.loads(read(ROOT / notebook))["cells"]
        shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
        views = ["".join(data["text/html"]) for data in shown if "text/html" in data]
        images = [data for data in shown if any(kind.startswith("image/") for kind in data)]
        assert all("text/html" in data for data in images), notebook  # which has the alt text
        assert all(view in page for view in views), notebook
        pictures += sum("<svg" in view or "<img" in view for view in views)
    assert pictures > 40


def test_a_price_in_dollars_stays_text(site):
    abduction = read(site / "notebooks/further/17-abduction.html")
    assert "$10" in abduction and 'class="formula"' not in abduction


def test_the_search_knows_lessons_and_public_names(site):
    index = json.loads(read(site / "searchindex.js").removeprefix("Search.setIndex(")[:-1])
    assert index["docnames"].index("notebooks/03-hobbs") in index["titleterms"]["hobb"]
    assert index["docnames"].index("notebooks/13-scoring") in index["terms"]["singleton"]
    assert "b_cubed" in [entry[-1] for entry in index["objects"]["coreflib.metrics"]]


@pytest.fixture
def visit(site, browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))

    def visited(address):
        page.goto(f"{site.as_uri()}/{address}")
        return page

    yield visited
    page.close()
    assert errors == []


def test_a_viewer_steps_and_a_slider_moves_with_no_kernel(visit):
    page = visit("notebooks/00-start-here.html")
    picture = page.locator(".coreflib-still").first
    page.get_by_label("Anaphor", exact=True).first.select_option(label="it (sentence 5)")
    expect(picture).to_contain_text("Still looking")
    page.get_by_role("button", name="Next").first.click()
    expect(picture).to_contain_text("“it” refers to “the ferry”")
    visit("notebooks/09-clustering.html?highlight=threshold+graph")
    page.get_by_role("slider").first.fill("17")
    expect(page.get_by_alt_text("Threshold 0.85.")).to_be_visible()


@pytest.mark.parametrize("name", ["02-mentions-and-constraints", "03-hobbs", "09-clustering"])
def test_an_exercise_page_has_its_pictures_and_no_answer(name, site):
    page = read(site / f"exercises/{name}.html")
    assert "<img alt=" in page and ": right." not in page


def test_hints_open_one_at_a_time_and_lead_to_the_solution(visit):
    page, hints = visit("exercises/03-hobbs.html"), exercise("03.search").hints
    help_ = page.locator(".help", has_text="The solution of 03.search")
    for index in range(len(hints)):
        assert help_.locator("details > div:visible").count() == index
        help_.get_by_text(f"Hint {index + 1} of").click()
    help_.get_by_role("link").click()
    expect(page).to_have_url(re.compile("solutions/03-hobbs.html#03.search"))


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("09", "09 ·"),
        ("lesson 9", "09 ·"),
        ("16A", "16a ·"),
        ("lab 2", "Lab 2"),
        ("solutions 3", "Solutions 03"),
    ],
)
def test_a_search_for_a_lesson_s_number_finds_it_first(query, title, visit):
    first = visit(f"search.html?q={query}").locator("ul.search a").first
    expect(first).to_have_text(re.compile(f"^{title}"))


def test_on_a_phone_every_picture_fits(visit):
    page = visit("notebooks/03-hobbs.html")
    page.set_viewport_size({"width": 375, "height": 700})
    boxes = [each.bounding_box() for each in page.locator(".cell_output img").all()]
    assert boxes and all(box["x"] + box["width"] <= 375 for box in boxes)
    page.get_by_label("Anaphor", exact=True).first.select_option(label="him (sentence 4)")
    page.get_by_role("button", name="Next").first.click()
    trees = page.locator(".coreflib-still").first.locator("img")
    assert [tree.bounding_box()["width"] > 300 for tree in trees.all()] == [True, True]
    trees.first.click()
    page.get_by_role("button", name="Back").first.click()
    assert trees.first.bounding_box()["width"] > 375


@pytest.fixture
def small(monkeypatch):
    """The pages of a small site, which stand in for the course."""
    pages = {"index.md": "# Home"}

    def write_pages(folder):
        folder.mkdir()
        for name, text in pages.items():
            (folder / name).write_text(text)

    monkeypatch.setattr(building, "write_pages", write_pages)
    return pages


def test_a_formula_is_drawn_with_its_source_as_alt_text(small, tmp_path):
    small["index.md"] = "# Home\n\n$$\\frac{a}{b}$$\n\nHere $x^2$ stands in a line."
    build(tmp_path)
    drawn = re.findall('<img class="formula"[^>]* alt="(.*?)"', read(tmp_path / "index.html"))
    assert drawn == [r"\frac{a}{b}", "x^2"]


def test_a_rebuild_deletes_only_its_own_files_and_a_warning_changes_nothing(small, tmp_path):
    small["old.md"] = "---\norphan: true\n---\n# Old"
    build(tmp_path)
    (tmp_path / "_static/mine.txt").write_text("mine")
    del small["old.md"]
    small["index.md"] = "# Home\n[Gone](old.md)"
    with pytest.raises(CoreflibError, match=r"index\.md:2: WARNING"):
        build(tmp_path)
    assert (tmp_path / "old.html").exists()
    small["index.md"] = "# Home"
    build(tmp_path)
    assert not (tmp_path / "old.html").exists()
    assert read(tmp_path / "_static/mine.txt") == "mine"


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(CoreflibError, match="not an earlier site"):
        build(tmp_path)
    assert read(tmp_path / "index.html") == "mine"


def test_broken_links_finds_each_kind_of_fault(tmp_path):
    (tmp_path / "a page.html").write_text('<h1 id="here">Here</h1>')
    (tmp_path / "style.css").write_text('@import "https://fonts.example/a.css";')
    (tmp_path / "index.html").write_text(
        '<a href="a%20page.html#here"></a><a href="https://example.org"></a><a href="#"></a>'
        '<img src="data:image/png;base64,"><link rel="stylesheet" href="style.css?v=1">'
        '<a href="gone.html"></a><a href="a%20page.html#gone"></a><a href="/index.html"></a>'
        '<script src="//cdn.example/a.js"></script><style>p { background: url(gone.png) }</style>'
    )
    assert broken_links(tmp_path) == [
        "index.html: //cdn.example/a.js is loaded from another host",
        "index.html: /index.html would break under a sub-path",
        "index.html: a%20page.html#gone has no such anchor",
        "index.html: gone.html does not exist",
        "index.html: gone.png does not exist",
        "style.css: https://fonts.example/a.css is loaded from another host",
    ]
