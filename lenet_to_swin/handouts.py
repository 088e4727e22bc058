"""Write students' copies of the notebooks, without solutions or outputs, into build/handouts.

Colab opens only what is on GitHub. So once the course has an address there, they are also written
into handouts/, to be committed, and each one's badge opens that copy.
"""

import re
from pathlib import Path

import nbformat

from lenet_to_swin import files
from utils import lessons, paths

BUILT, PUBLISHED = Path("build/handouts"), paths.NOTEBOOKS.with_name("handouts")
_BADGE_LINK = re.compile(r"(colab\.research\.google\.com/github/\S+)/notebooks/(?=[^/\s]+\))")


def write(folder: Path) -> bool:
    """Returns whether the handouts have badges. A file that this changes is backed up first."""
    badges = 0
    for path in lessons.every():
        notebook = nbformat.read(path, 4)
        notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        notebook.metadata.pop("course", None)  # It describes the outputs.
        first = notebook.cells[0]
        first.source, count = _BADGE_LINK.subn(r"\1/handouts/", first.source)
        badges += count
        files.update_notebook(folder / path.name, notebook)
    return badges > 0


def main() -> None:
    has_badges = write(BUILT)
    print(f"The handouts are in {BUILT}.")
    if has_badges and paths.IN_CHECKOUT:
        write(PUBLISHED)
        print(f"Commit and push {PUBLISHED.name}/ too, since their Colab badges open that.")


if __name__ == "__main__":
    main()
