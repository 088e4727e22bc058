"""Sphinx's settings for `make site`, which reads the repository as it is and runs no notebook."""

from utils import lessons

project = html_title = "From LeNet to Swin"
extensions = [
    "myst_nb",
    "sphinx_copybutton",
    "sphinx_external_toc",
    "lenet_to_swin.pages.sphinx_extension",
]
include_patterns = ["README.md", "data/README.md", "docs/*.md", "CHANGELOG.md"]
include_patterns += [f"notebooks/{path.name}" for path in lessons.every()]
external_toc_path = "docs/site/toc.yml"
html_theme = "furo"
html_show_copyright = False
html_copy_source = False
html_math_renderer = "mathml"
html_static_path = ["static"]
html_css_files = ["maths.css", "style.css"]
copybutton_selector = "div.highlight pre:not(.cell_output pre)"
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
