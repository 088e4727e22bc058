"""The notebooks as a source of models: each is written once, in the lesson that teaches it."""

import ast
import functools
import linecache
import re
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import nbformat

from utils import paths, settings
from utils.checkpoints import CHECKPOINTS

if TYPE_CHECKING:
    import keras


def is_lesson(path: Path) -> bool:
    """Whether a file is named as lessons are, unlike "Untitled.ipynb" or "05_vgg-Copy1.ipynb"."""
    return bool(re.fullmatch(r"[0-9]{2}_[a-z0-9_]+\.ipynb", path.name))


def every() -> list[Path]:
    """The course's own notebooks, in order."""
    return sorted(filter(is_lesson, paths.NOTEBOOKS.iterdir()))


def find(name: str) -> Path:
    """The course's notebook called `name` ("12_dogs_cats_fine_tuning"), or numbered so ("12")."""
    notebooks = {path.stem: path for path in every()}
    numbered = [stem for stem in notebooks if stem[:2] == name.zfill(2)]
    if len(numbered) > 1:
        raise ValueError(f"Several notebooks have the number {name}: {', '.join(numbered)}.")
    stem = numbered[0] if numbered else name
    settings.require_known("notebook", [stem], notebooks)
    return notebooks[stem]


def model_cells(name: str) -> list[str]:
    """The code of the cells tagged `model`, from the course's own copy of a notebook."""
    cells = nbformat.read(find(name), as_version=4).cells
    return [cell.source for cell in cells if "model" in cell.metadata.get("tags", [])]


def load(name: str) -> ModuleType:
    """Run only the cells tagged `model` of a lesson, and return what they define as a module.

    Each call gives new functions and values, so what you change in one result reaches no other.
    Only the classes are shared, so that `isinstance` knows a layer whichever call built it.
    """
    stem = find(name).stem
    source = "\n\n".join(model_cells(stem))
    return _module(stem, source, _classes(stem, source))


@functools.cache
def _classes(stem: str, source: str) -> dict[str, type]:
    defined = vars(_module(stem, source, {}))
    return {name: value for name, value in defined.items() if isinstance(value, type)}


def _module(stem: str, source: str, classes: dict[str, type]) -> ModuleType:
    """Run `source` without defining `classes` again, which would re-register them with Keras."""
    module, filename = ModuleType(f"lesson_{stem}"), f"<model cells of {stem}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    code = ast.parse(source, filename)
    code.body = [n for n in code.body if not (isinstance(n, ast.ClassDef) and n.name in classes)]
    vars(module).update(classes)
    exec(compile(code, filename, "exec"), vars(module))
    return module


def pretrained(name: str, side: int = 224) -> "keras.Model":
    """A checkpoint's model with its published weights, built by the lesson that teaches it.

    One with a `patch` takes photos of the nearest multiple of it to `side`, and the others of 224.
    """
    settings.require_known("checkpoint", [name], CHECKPOINTS)
    entry = CHECKPOINTS[name]
    sides = [round(side / entry.patch) * entry.patch] if entry.patch else []
    return load(entry.lesson).pretrained(*entry.arguments, *sides)
