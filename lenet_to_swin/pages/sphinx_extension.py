"""What the site adds to Sphinx: formulas, a way to run each lesson, and a word on its widgets."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from lenet_to_swin.pages import maths

WIDGET = (
    "This cell makes controls that work only in a running notebook, so here you see a still "
    "picture. To try them, download the notebook from the top of this page, and run it."
)


def write_maths(page: HTML5Translator, formula: nodes.Element) -> None:
    write = maths.block if isinstance(formula, nodes.math_block) else maths.inline
    page.body.append(write(formula.astext()))
    raise nodes.SkipNode


def add_to_lesson(app: Sphinx, document: nodes.document) -> None:
    folder, _, name = app.env.docname.partition("/")
    if folder != "notebooks":
        return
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
    for cell in list(document.findall(nodes.container)):
        if "cell" in cell["classes"] and re.search(r"widgets\.(explore|upload)\(", cell.astext()):
            note = nodes.tip("", nodes.paragraph("", WIDGET), classes=["widget"])
            cell.parent.insert(cell.parent.index(cell) + 1, note)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (write_maths, None), (write_maths, None))
    app.connect("doctree-read", add_to_lesson, priority=400)  # before downloads are collected
    return {"parallel_read_safe": True}
