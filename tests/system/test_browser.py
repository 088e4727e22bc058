"""JupyterLab as a student meets it, in headless Chromium."""

import json
import sys
from pathlib import Path

import outside
import pytest
from playwright.sync_api import expect

from lenet_to_swin import work
from utils import lessons

SCREENSHOTS = outside.ROOT / "build/screenshots"
expect.set_options(timeout=30_000)


@pytest.fixture
def page(browser, theme):
    return browser.new_page(viewport={"width": 1400, "height": 1000}, color_scheme=theme)


def photograph(page, element, name):
    element.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
    page.screenshot(path=SCREENSHOTS / f"{name}.png")


@pytest.fixture
def lesson(page, theme, tmp_path):
    """A student's copy of notebook 01, opened in JupyterLab and run from top to bottom."""
    assert work.update(tmp_path / "work")
    notebook = tmp_path / "work" / lessons.find("01").name
    for plugin, values in {
        "apputils-extension/themes": {"theme": f"JupyterLab {theme.title()}"},
        "notebook-extension/tracker": {"windowingMode": "none"},  # Draw cells out of sight too.
    }.items():
        file = tmp_path / f".jupyter/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    options = [
        "--edit",  # Without it, `lab` would update the work/ of this checkout.
        f"--ServerApp.root_dir={notebook.parent}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with outside.lab(Path(sys.executable).parent, tmp_path, *options) as (address, token):
        page.goto(f"{address}/lab/tree/{notebook.name}?token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        expect(page.get_by_text("Setting: smoke")).to_be_visible(timeout=120_000)
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=300_000)
        yield page


def test_a_lesson_in_jupyterlab(lesson, theme):
    page = lesson
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
    photograph(page, page.locator(".jp-Cell mjx-container[display]").first, f"lab-{theme}-maths")

    panel = page.locator(".widget-interact")
    figure = panel.locator("img")
    before = figure.get_attribute("src")
    stride = panel.locator(".widget-slider", has_text="stride")
    stride.get_by_role("slider").press("ArrowRight")
    expect(stride.locator(".widget-readout")).to_have_text("2")
    expect(figure).not_to_have_attribute("src", before)
    photograph(page, panel, f"lab-{theme}-slider")

    exercise = page.locator(".jp-CodeCell", has_text='check("1.1"')
    expect(exercise).to_contain_text("not solved yet")
    for name, answer, verdict in [
        ("wrong", (29, 29, 64, 3136), "not quite. Each filter is as deep as the input"),
        ("right", (29, 29, 64, 9408), "Exercise 1.1: correct!"),
    ]:
        exercise.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(f'answer = {answer}\ncheck("1.1", answer)')
        page.keyboard.press("Control+Enter")
        expect(exercise.locator(".jp-OutputArea")).to_contain_text(verdict)
        photograph(page, exercise, f"lab-{theme}-{name}")

    solution = page.locator(".jp-RenderedMarkdown details").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()
    photograph(page, solution, f"lab-{theme}-solution")
