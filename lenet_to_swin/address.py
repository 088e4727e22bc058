"""Write the course's public git address into every notebook: its install cell and Colab badge."""

import argparse
import re
from pathlib import Path
from urllib.parse import quote

import nbformat

from lenet_to_swin import files
from utils import lessons, paths

COLAB = "https://colab.research.google.com"
BADGE = f"[![Open in Colab]({COLAB}/assets/colab-badge.svg)]"


def write(notebooks: list[Path], address: str, branch: str) -> bool:
    """Replace any earlier address. Returns whether there are badges: Colab opens GitHub only."""
    # The address goes into Python and from there into a shell, where these characters are plain.
    # That also keeps out "user:password@", which every student would be able to read.
    if not re.fullmatch(r"(https://[\w.-]+(:\d+)?|file://)(/[\w.~%-]+)+/?", address, re.ASCII):
        raise ValueError(f"{address!r} is not an address like https://github.com/OWNER/REPOSITORY.")
    if not re.fullmatch(r"\w[\w./-]*", branch, re.ASCII):
        raise ValueError(f"The branch {branch!r} may hold only letters, digits and . / _ -")
    address = address.rstrip("/")
    github = re.fullmatch(r"https://(?:www\.)?github\.com/([^/]+/[^/]+?)(?:\.git)?(/.*)?", address)
    if github and github[2]:
        raise ValueError(f"That is a page inside a repository. Leave off {github[2]!r}.")

    for path in notebooks:
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if "install" in cell.metadata.get("tags", []):
                line = f'COURSE_URL = "{address}@{branch}"'
                cell.source = re.sub(r'(?m)^COURSE_URL = ".*?"', line, cell.source)
        title, *rest = notebook.cells[0].source.split("\n\n")
        rest = [paragraph for paragraph in rest if not paragraph.startswith(BADGE)]
        if github and not path.is_relative_to(paths.ASSIGNMENTS):  # Those hold solutions.
            place = quote(f"{github[1]}/blob/{branch}/notebooks/{path.name}")
            rest.insert(0, f"{BADGE}({COLAB}/github/{place})")
        notebook.cells[0].source = "\n\n".join([title, *rest])
        files.write_notebook(path, notebook)
    return bool(github)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="such as https://github.com/OWNER/REPOSITORY")
    parser.add_argument("--branch", default="main", help="the branch or tag that students use")
    options = parser.parse_args()
    sources = sorted(paths.ASSIGNMENTS.glob("*/*.ipynb"))
    try:
        badges = write(lessons.every() + sources, options.address, options.branch)
    except ValueError as error:
        parser.error(str(error))
    print("Wrote the install lines" + (" and the badges." if badges else "; badges need GitHub."))
    print("Commit the notebooks and push them.")
