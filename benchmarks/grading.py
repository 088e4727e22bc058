"""Time `lenet-to-swin grade` on a class of 100, and nbgrader's `autograde` on some of them."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from benchmarks.own_images import COMMAND, timed
from benchmarks.table import HEADING, row
from lenet_to_swin import kernel
from utils import paths

CLASS, FOR_NBGRADER = 100, 4


def hand_in(source: Path, folder: Path) -> None:
    """Every student solves every task, which is the slowest case. No two files are the same."""
    for number in range(CLASS):
        notebook = nbformat.read(source, 4)
        for cell in notebook.cells:
            cell.source = re.sub("### BEGIN SOLUTION", f"# by student {number}", cell.source)
        own = folder / f"student{number}" / source.stem
        own.mkdir(parents=True)
        nbformat.write(notebook, own / source.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignment", nargs="?", default="a1_building_blocks")
    name = parser.parse_args().assignment
    with tempfile.TemporaryDirectory() as place, kernel.own_environment():
        folder = Path(place)
        shutil.copytree(paths.ASSIGNMENTS / name, folder / "source" / name)
        shutil.copy(paths.ASSIGNMENTS.parent / "nbgrader_config.py", folder)
        hand_in(folder / "source" / name / f"{name}.ipynb", folder / "submitted")
        ours, _ = timed(COMMAND, "grade", "submitted", folder=folder)
        full = (folder / "marks/marks.csv").read_text().count(",90,90,")

        nbgrader = (sys.executable, "-m", "nbgrader")
        timed(*nbgrader, "generate_assignment", name, folder=folder)
        some = f"student[0-{FOR_NBGRADER - 1}]"
        theirs, _ = timed(*nbgrader, "autograde", name, "--student", some, folder=folder)
    note = f"nbgrader extrapolated from {FOR_NBGRADER}; {full} of ours got full marks"
    work = f"marking {CLASS} submissions of {name}"
    print(
        HEADING,
        row(work, [theirs * CLASS / FOR_NBGRADER], [ours], 2, note, full == CLASS),
        sep="\n",
    )


if __name__ == "__main__":
    main()
