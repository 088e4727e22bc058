"""The site and the slides in headless Chromium, with no network."""

import nbformat
import outside
import pytest
from playwright.sync_api import expect

from utils import lessons

BUILD = outside.ROOT / "build"
SITE, SHOTS = BUILD / "site", BUILD / "screenshots"
PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1400, "height": 1000}

FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const width = document.documentElement.clientWidth, style = getComputedStyle;
  const name = (element) => element.textContent.slice(0, 60) || element.alt;
  const figures = all(".cell_output img"), themes = style(document.querySelector("article")).color;
  return Object.entries({
    "it scrolls sideways": document.documentElement.scrollWidth > width ? [document.body] : [],
    "a formula is cut off": all(".formula").filter((f) => f.scrollWidth > f.clientWidth + 1),
    "raw TeX": all("math").filter((m) => m.textContent.includes("\\\\")),
    "a figure is missing": figures.filter((i) => !i.naturalWidth),
    "9-point text is under 7 pixels": figures.filter((i) => 12.5 * i.width / i.naturalWidth < 7),
    "no description": figures.filter((i) => i.alt.split(" ").length < 5),
    "an unstyled table": all(".dataframe td").filter(
      (c) => style(c).color != themes || style(c).borderTopWidth != "1px"),
    "no copy button": all(".cell_input .highlight").filter((c) => !c.querySelector(".copybtn")),
  }).flatMap(([fault, found]) => found.map((element) => `${fault}: ${name(element)}`));
}"""
SLIDE_FAULTS = """() => [...document.querySelectorAll("section")].flatMap((slide, index) => {
  const body = slide.querySelector(".body"), image = slide.querySelector("img");
  const scale = (i) => Math.min(i.width / i.naturalWidth, i.height / i.naturalHeight);
  const size = parseFloat(getComputedStyle(body).fontSize);
  return Object.entries({
    "spills over": body.scrollHeight > body.clientHeight + 2,
    "too wide": body.scrollWidth > body.clientWidth + 2,
    "text under a 30th of the height": size < innerHeight / 30,
    "a small figure": image && scale(image) < 1,
    "no title, or nothing under it": !slide.firstChild.textContent || !body.children.length,
  }).filter(([, found]) => found).map(([fault]) => `${index + 1}: ${fault}`);
})"""


def report(faults):
    return "\n".join(f"{name}: {fault}" for name, found in faults.items() for fault in found)


@pytest.fixture
def opened(browser):
    elsewhere = []

    def page(viewport, theme="light"):
        page = browser.new_page(viewport=viewport, color_scheme=theme)
        page.route("http*://**", lambda route: (elsewhere.append(route.request.url), route.abort()))
        return page

    yield page
    assert not [url for url in elsewhere if not url.endswith("colab-badge.svg")]


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_page_can_be_read(opened, viewport, theme):
    page, faults = opened(viewport, theme), {}
    for file in sorted([SITE / "README.html", *SITE.glob("[dn]*/*.html")]):
        page.goto(file.as_uri())
        page.evaluate("document.fonts.ready")
        faults[file.name] = page.evaluate(FAULTS)
    assert len(faults) > len(lessons.every())
    assert not (text := report(faults)), text

    page.goto((SITE / "notebooks/13_vit.html").as_uri())
    for name in (".run", ".formula", ".cell_output img", ".dataframe", ".widget"):
        page.locator(name).first.evaluate(
            "e => e.scrollIntoView({block: 'center', behavior: 'instant'})"
        )
        page.screenshot(path=SHOTS / f"site-{viewport['width']}-{theme}-{name.split()[0][1:]}.png")
    assert page.evaluate(
        "[...document.fonts].some(f => f.family == 'Course Math' && f.status == 'loaded')"
    )


def test_a_lesson_can_be_downloaded_and_its_widgets_are_explained(opened):
    page = opened(DESKTOP)
    for path in lessons.every():
        page.goto((SITE / "notebooks" / f"{path.stem}.html").as_uri())
        link = page.get_by_role("link", name="Download this notebook").get_attribute("href")
        assert (SITE / "notebooks" / link).read_bytes() == path.read_bytes()
        code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        controls = sum("widgets.explore(" in text or "widgets.upload(" in text for text in code)
        expect(page.locator(".widget")).to_have_count(controls)
        for note in page.locator(".widget").all():
            assert note.locator("xpath=preceding-sibling::*[position() < 6]//img").count()


def test_the_way_round_the_site(opened):
    page = opened(DESKTOP)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((SITE / "index.html").as_uri())
    expect(page.locator("article").get_by_role("link", name="07. ResNet")).to_have_count(1)
    parts = page.locator(".sidebar-tree .caption").all_text_contents()
    assert parts[0] == "Building blocks" and parts[-3:] == [
        "For students",
        "For teachers",
        "Reference",
    ]

    page.locator(".sidebar-tree").get_by_role("link", name="13. The Vision Transformer").click()
    cell = page.locator(".cell_input").first
    cell.hover(), cell.locator(".copybtn").click()
    assert (
        page.evaluate("navigator.clipboard.readText()") == cell.locator("pre").inner_text().strip()
    )
    page.locator("article summary").first.click()
    expect(page.locator("article details pre").first).to_be_visible()
    page.locator(".next-page").click()
    expect(page.locator("article h1")).to_contain_text("14. The Swin Transformer")
    page.locator(".sidebar-search").fill("degradation")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results")).to_contain_text("07. ResNet", timeout=30_000)


def test_every_slide_fits_and_is_large(opened):
    page, faults = opened({"width": 1280, "height": 720}), {}
    for path in lessons.every():
        page.goto((BUILD / "slides" / f"{path.stem}.html").as_uri())
        page.wait_for_selector("body.fitted")
        faults[path.stem] = page.evaluate(SLIDE_FAULTS)
        page.screenshot(path=SHOTS / f"slides-{path.stem}.png", full_page=True)
    assert not (text := report(faults)), text
    for key in ("ArrowRight", "PageDown", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.evaluate("scrollY") == 720
