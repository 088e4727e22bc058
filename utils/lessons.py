"""The notebooks as a source of models: each is written once, in the lesson that teaches it."""

import functools
import linecache
import sys
from pathlib import Path
from types import ModuleType

import nbformat

from utils import paths


def every() -> list[Path]:
    """All the notebooks, in order."""
    return sorted(paths.NOTEBOOKS.glob("*.ipynb"))


def find(name: str) -> Path:
    """The notebook called `name` ("12_dogs_cats_fine_tuning"), or numbered so ("12")."""
    notebooks = every()
    for notebook in notebooks:
        if Path(name).stem.zfill(2) in (notebook.stem, notebook.stem.split("_")[0]):
            return notebook
    raise ValueError(
        f"Unknown notebook {name!r}. Valid ones: {', '.join(path.stem for path in notebooks)}."
    )


def load(name: str) -> ModuleType:
    """Run only the cells tagged `model` of a notebook, and return what they define as a module."""
    notebook = find(name)
    cells = nbformat.read(notebook, as_version=4).cells
    sources = [cell.source for cell in cells if "model" in cell.metadata.get("tags", [])]
    return _module(notebook.stem, "\n\n".join(sources))


@functools.cache
def _module(name: str, source: str) -> ModuleType:
    module, filename = ModuleType(f"lesson_{name}"), f"<model cells of {name}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    exec(compile(source, filename, "exec"), module.__dict__)
    if "tensorflow" in sys.modules:  # A program that borrows a model never calls `settings.start`.
        from utils import tuning

        tuning.mend_single_images()
    return module
