"""Write the students' versions of the assignments into build/assignments, by nbgrader's rules."""

from pathlib import Path

import nbformat
from nbgrader import preprocessors

from lenet_to_swin import files
from utils import paths

FOLDER = Path("build/assignments")
# What `nbgrader generate_assignment` does, less its database.
STEPS = [
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
]


def write(folder: Path) -> None:
    for path in sorted(paths.ASSIGNMENTS.glob("*/*.ipynb")):
        notebook = nbformat.read(path, 4)
        for step in STEPS:
            notebook, _ = step().preprocess(notebook, {})
        files.update_notebook(folder / path.name, notebook)


if __name__ == "__main__":
    write(FOLDER)
    print(f"The students' versions are in {FOLDER}.")
