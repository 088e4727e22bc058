"""Build a deck for each lesson, from its cells' metadata and outputs: `make slides`."""

import html
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lenet_to_swin.pages import maths
from utils import lessons, paths

FOLDER = Path("build/slides")
STATIC = paths.NOTEBOOKS.parent / "docs/site"
LETTERS_A_SLIDE = 300  # of a list

_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
_MARKDOWN.add_render_rule("math_inline", lambda _, tokens, i, *__: maths.inline(tokens[i].content))
for _rule in ("link_open", "link_close"):  # The notebooks that they lead to aren't beside a deck.
    _MARKDOWN.add_render_rule(_rule, lambda *_: "")


def write(notebooks: list[Path], folder: Path) -> None:
    """The decks and an index, beside the style, script and font that they share."""
    shutil.copytree(STATIC / "slides", folder, dirs_exist_ok=True)
    for file in (*STATIC.glob("static/stix-*"), STATIC / "static/maths.css"):
        shutil.copy(file, folder)
    links = []
    for path in notebooks:
        cells = nbformat.read(path, 4).cells
        title = html.escape(cells[0].source.partition("\n")[0].removeprefix("# "))
        body = "\n".join([*_opening(cells[0]), *_marked(cells), *_summary(cells)])
        (folder / f"{path.stem}.html").write_text(_page(title, body), "utf-8")
        links.append(f'<a href="{path.stem}.html">{title}</a>')
    index = _slide("From LeNet to Swin", f"<nav>{''.join(links)}</nav>")
    (folder / "index.html").write_text(_page("Slides", index), "utf-8")


def _page(title: str, body: str) -> str:
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        '<meta name="viewport" content="width=device-width">\n'
        '<link rel="stylesheet" href="maths.css"><link rel="stylesheet" href="slides.css">\n'
        f'<body>\n{body}\n<script src="slides.js"></script>\n'
    )


def _slide(title: str, shown: str = "", points: list[str] | None = None, kind: str = "") -> str:
    items = "".join(f"<li>{_MARKDOWN.renderInline(point)}</li>" for point in points or [])
    parts = f'<div class="shown">{shown}</div>' * bool(shown) + f"<ul>{items}</ul>" * bool(items)
    heading = f"<h2>{_MARKDOWN.renderInline(title)}</h2>"
    return f'<section class="{kind}">{heading}<div class="body">{parts}</div></section>'


def _lists(title: str, source: str) -> Iterator[str]:
    """The first list of a cell, on as few slides as it needs, evenly."""
    first = re.search(r"(?m)(^- .*\n?)+", source)
    points = [line[2:] for line in first[0].splitlines()] if first else []
    count = min(len(points), -(-sum(map(len, points)) // LETTERS_A_SLIDE))
    for n in range(count):
        some = points[len(points) * n // count : len(points) * (n + 1) // count]
        yield _slide(title, points=[point.rstrip(";.") for point in some])


def _opening(cell: NotebookNode) -> Iterator[str]:
    title, *paragraphs = cell.source.split("\n\n")
    question = next((text.strip("*") for text in paragraphs if text.startswith("**")), "")
    yield _slide(title.removeprefix("# "), _MARKDOWN.render(question), kind="opening")
    yield from _lists("You will be able to", cell.source)


def _summary(cells: list[NotebookNode]) -> Iterator[str]:
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## Summary"):
            yield from _lists("Summary", cell.source.partition("**References**")[0])


def _marked(cells: list[NotebookNode]) -> Iterator[str]:
    for cell in cells:
        about = cell.metadata.get("slideshow", {})
        if about.get("slide_type") == "slide":
            for kind, shown in _contents(cell) or [("", "")]:
                if kind == "figure" or not about.get("figures_only"):
                    yield _slide(about.get("title", ""), shown, about.get("points"), kind)


def _contents(cell: NotebookNode) -> list[tuple[str, str]]:
    """The kind and the HTML of each thing that a cell has to show."""
    if cell.cell_type == "markdown":
        formulas = re.findall(r"(?s)\$\$(.*?)\$\$", cell.source)
        tables = re.findall(r"(?m)(?:^\|.*\n?)+", cell.source)
        shown = [("", "".join(maths.block(f.rstrip(" ,.")) for f in formulas))] * bool(formulas)
        return shown or [("", _MARKDOWN.render(table)) for table in tables[:1]]
    if not cell.outputs:
        return [("", highlight(cell.source, PythonLexer(), HtmlFormatter(noclasses=True)))]
    shown = []
    for output in cell.outputs:
        data = output.get("data", {})
        for kind in {"image/png", "image/jpeg"} & data.keys():
            alt = html.escape(output.metadata.get(kind, {}).get("alt", ""))
            shown.append(("figure", f'<img src="data:{kind};base64,{data[kind]}" alt="{alt}">'))
        if table := re.search(r"(?s)<table.*</table>", data.get("text/html", "")):
            shown.append(("", table[0]))
    printed = "".join(out.get("text") or out.data.get("text/plain", "") for out in cell.outputs)
    return shown or [("", f'<pre class="printed">{html.escape(printed)}</pre>')]


if __name__ == "__main__":
    write(lessons.every(), FOLDER)
    print(f"The slides are in {FOLDER}. Open index.html.")
