"""What the site adds to Sphinx: formulas, a way to run each lesson, and a word on its widgets."""

import re

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from lenet_to_swin.pages import maths
from utils import lessons

WIDGET = (
    "This cell makes controls that work only in a running notebook, so the picture above is a "
    "still one. To try them, download the notebook from the top of the page, and run it."
)


def write_maths(page: HTML5Translator, formula: nodes.Element) -> None:
    write = maths.block if isinstance(formula, nodes.math_block) else maths.inline
    page.body.append(write(formula.astext()))
    raise nodes.SkipNode


def add_to_lesson(app: Sphinx, document: nodes.document) -> None:
    folder, _, name = app.env.docname.partition("/")
    if folder == "notebooks":
        add_download(document, name)
        describe_outputs(document, nbformat.read(lessons.find(name), 4).cells)


def add_download(document: nodes.document, name: str) -> None:
    download = addnodes.download_reference(
        "", "", nodes.inline("", "Download this notebook"), reftarget=f"{name}.ipynb"
    )
    how = addnodes.pending_xref(
        "",
        nodes.inline("", "how to run it"),
        refdomain="std",
        reftype="doc",
        reftarget="/docs/install",
        refexplicit=True,
    )
    title = next(document.findall(nodes.title))
    line = nodes.paragraph("", "", download, nodes.Text(" · "), how, classes=["run"])
    title.parent.insert(title.parent.index(title) + 1, line)


def describe_outputs(document: nodes.document, cells: list[nbformat.NotebookNode]) -> None:
    """MyST-NB drops the alt text that is saved with an output, and a widget leaves no trace."""
    for cell in [node for node in document.findall(nodes.container) if "cell_index" in node]:
        source = cells[cell["cell_index"]]
        kinds = (output.get("metadata", {}) for output in source.get("outputs", []))
        alts = [about["alt"] for kind in kinds for about in kind.values() if "alt" in about]
        for image, alt in zip(cell.findall(nodes.image), alts, strict=False):
            image["alt"] = alt
        if re.search(r"widgets\.(explore|upload)\(", source.source):
            note = nodes.tip("", nodes.paragraph("", WIDGET), classes=["widget"])
            cell.parent.insert(cell.parent.index(cell) + 1, note)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (write_maths, None), (write_maths, None))
    app.connect("doctree-read", add_to_lesson, priority=400)  # before downloads are collected
    return {"parallel_read_safe": True}
