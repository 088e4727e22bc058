"""Start a lesson from docs/template, with its checks and outputs: `make lesson NAME=23_topic`."""

import argparse
import re
from pathlib import Path

import nbformat

from lenet_to_swin import runner
from utils import lessons, paths

ROOT = paths.NOTEBOOKS.parent


def create(name: str) -> Path:
    """Write the notebook and its checks, and add its wrong answers to the tests'."""
    notebook, number = paths.NOTEBOOKS / f"{name}.ipynb", name[:2]
    checks = ROOT / f"utils/exercises/lesson{number}.py"
    if not lessons.is_lesson(notebook) or notebook.stem != name:
        raise ValueError(f"A lesson's name is like 23_my_topic, and not {name!r}.")
    if taken := [*paths.NOTEBOOKS.glob(f"{number}_*.ipynb"), *checks.parent.glob(checks.name)]:
        raise ValueError(f"The number {number} is taken, by {taken[0].name}.")

    def filled(template: str) -> str:
        text = (ROOT / "docs/template" / template).read_text("utf-8")
        text = text.replace("NN_TOPIC", name).replace(
            "TITLE", name[3:].replace("_", " ").capitalize()
        )
        return re.sub(r"\bNN\.", f"{number}.", re.sub(r"\bNN(?=\.\d)", str(int(number)), text))

    lesson = nbformat.reads(filled("lesson.ipynb"), 4)
    own = nbformat.read(lessons.every()[0], 4).cells
    # The course's own install cell has its address, if that has been set.
    (install,) = (cell.source for cell in own if "install" in cell.metadata.get("tags", []))
    for cell in lesson.cells:
        if "install" in cell.metadata.get("tags", []):
            cell.source = install
    nbformat.write(lesson, notebook)
    checks.write_text(filled("checks.py"), "utf-8")
    with (ROOT / "tests/notebooks/wrong_answers.py").open("a", encoding="utf-8") as file:
        file.write(filled("wrong_answers.txt"))
    return notebook


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    try:
        made = create(parser.parse_args().name)
    except ValueError as error:
        parser.error(str(error))
    print(f"Wrote {made.name}, its checks in utils/exercises, and their wrong answers in tests.")
    parser.exit(0 if runner.run([made], "cpu", {}, replace=True) else 1)
