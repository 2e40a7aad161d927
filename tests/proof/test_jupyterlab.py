"""`python course.py`, as a student meets it: real JupyterLab, in headless Chromium."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import time

import psutil
import pytest
import requests
from playwright.sync_api import expect

import course
from tests.conftest import PATIENCE

pytestmark = pytest.mark.slow

# course.py itself, with this environment in the place of the one that it would build.
START = """
import pathlib, sys, course
course.ENVIRONMENT, course.set_up = pathlib.Path(sys.prefix), lambda: None
course.WORKING_COPY = pathlib.Path(sys.argv[1])
course.main(sys.argv[2:])
"""
# The tests press no menus, and JupyterLab must ask the internet for nothing.
OPTIONS = [
    "--no-browser",
    "--ServerApp.ip=127.0.0.1",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # draw cells out of view too
    "apputils-extension/notification": '{"fetchNews": "false"}',
}


@pytest.fixture(scope="module")
def server(tmp_path_factory, chromium):
    """The address and the token of a JupyterLab that keeps all its files in a scratch folder."""
    home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex()
    for name, text in SETTINGS.items():
        path = home / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(text)
    places = {
        f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")
    }
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = psutil.Popen(
        [sys.executable, "-c", START, home / "my-course", f"--port={port}", *OPTIONS],
        cwd=course.ROOT,
        env=os.environ | places | {"JUPYTER_TOKEN": token},
        stdin=subprocess.DEVNULL,
    )
    try:
        wait_for(f"http://127.0.0.1:{port}/api", process)
        yield f"http://127.0.0.1:{port}", token
    finally:
        family = [process, *process.children(recursive=True)] if process.is_running() else []
        for each in family:
            each.kill()
        psutil.wait_procs(family)


def wait_for(address, process):
    for _ in range(2 * PATIENCE):
        assert process.poll() is None, "JupyterLab has stopped"
        try:
            return requests.get(address, timeout=PATIENCE, proxies={"http": ""})
        except requests.ConnectionError:
            time.sleep(0.5)
    pytest.fail("JupyterLab did not start")


@pytest.fixture
def run_lesson(server, browser):
    """Open a lesson, or else the start page, and run all its cells. Gives the notebook."""
    address, token = server
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(1000 * PATIENCE)

    def run(name=None):
        path = f"/lab/workspaces/{name[:2]}/tree/notebooks/{name}.ipynb" if name else "/"
        page.goto(f"{address}{path}?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " == 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        notebook = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Notebook")
        expect(notebook.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(
            re.compile(r"\d")
        )
        expect(notebook.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(
            0
        )
        expect(notebook.locator(".jp-OutputArea").get_by_text("Traceback")).to_have_count(0)
        return notebook

    yield run
    page.close()


def widget_with(notebook, words):
    """The first widget that has these words among its controls, and its picture."""
    widget = notebook.locator(".widget-vbox").filter(has_text=words).first
    return widget, widget.locator(".widget-html-content").first


def test_the_first_lesson_opens_runs_and_its_viewer_steps(run_lesson):
    notebook = run_lesson()
    expect(notebook.locator("h1")).to_contain_text("Start here")
    viewer, picture = widget_with(notebook, "Next ▶")
    expect(picture).to_contain_text("“it” refers to “an old ferry”")

    viewer.get_by_label("Anaphor").select_option(label="it (sentence 5)")
    expect(picture).to_contain_text("Still looking")
    before = picture.screenshot()
    viewer.get_by_role("button", name="Next").click()
    expect(picture).to_contain_text("“it” refers to “the ferry”")
    assert picture.screenshot() != before
    viewer.get_by_role("button", name="Back").click()
    expect(picture).to_contain_text("Still looking")


def test_a_move_in_the_metrics_lab_changes_the_scores_and_can_be_undone(run_lesson):
    notebook = run_lesson("13-scoring")
    lab, picture = widget_with(notebook, "goes to")
    expect(picture).to_contain_text("CoNLL average")
    words, pixels = picture.inner_text(), picture.screenshot()

    lab.get_by_label("goes to").select_option(label="a chain of its own")
    lab.get_by_role("button", name="Move").click()
    expect(picture).to_contain_text(re.compile("Last move.*▼", re.S))
    assert picture.screenshot() != pixels
    lab.get_by_role("button", name="Undo").click()
    expect(picture).not_to_contain_text("Last move")
    assert picture.inner_text() == words
    expect(notebook.get_by_alt_text("Bar chart").first).to_be_visible()


def test_the_threshold_slider_redraws_the_graph(run_lesson):
    widget, picture = widget_with(run_lesson("09-clustering"), "Threshold")
    expect(picture.get_by_alt_text("Threshold 0.3.")).to_be_visible()
    readout = widget.locator(".widget-readout")
    readout.fill("0.85")
    readout.press("Enter")
    expect(picture.get_by_alt_text("Threshold 0.85.")).to_be_visible()


def test_a_viewer_fits_a_projector_keeps_its_keys_and_outlives_its_kernel(run_lesson):
    notebook = run_lesson("03-hobbs")
    page, stills = notebook.page, notebook.locator(".coreflib-still")
    viewer, picture = widget_with(notebook, "Next ▶")
    expect(picture).to_contain_text("refers to")
    expect(stills.first).to_be_hidden()
    verdict = picture.get_by_text("refers to").bounding_box()
    needed = verdict["y"] + verdict["height"] - viewer.bounding_box()["y"]
    assert needed < notebook.bounding_box()["height"]

    count = notebook.locator(".jp-CodeCell").count()
    viewer.get_by_label("Anaphor").focus()
    page.keyboard.type("mb", delay=200)
    assert notebook.locator(".jp-CodeCell").count() == count

    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.reload()
    expect(notebook.get_by_text("model not found").first).to_be_attached()
    expect(notebook.get_by_text("model not found").first).to_be_hidden()
    expect(stills.first.get_by_alt_text("A parse tree").first).to_be_visible()


def test_a_notebook_from_someone_else_shows_its_pictures(server, browser):
    address, token = server
    lesson = json.loads((course.ROOT / "notebooks/03-hobbs.ipynb").read_bytes())
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    upload = {"type": "notebook", "content": lesson}
    assert page.request.put(f"{address}/api/contents/sent.ipynb?token={token}", data=upload).ok
    page.goto(f"{address}/lab/workspaces/sent/tree/sent.ipynb?token={token}")
    stills = page.locator(".coreflib-still")
    tree = stills.first.get_by_alt_text("A parse tree").first
    expect(tree).to_be_visible()
    assert tree.evaluate("image => image.naturalWidth") > 100
    expect(page.locator(".jp-OutputArea script")).to_have_count(0)  # so it is not trusted
    expect(page.get_by_text(re.compile("model not found|No renderer"))).to_have_count(0)
    page.close()
