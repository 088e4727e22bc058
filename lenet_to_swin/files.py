"""Write files so that an interruption leaves the old one or the new one, and never half of one."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file to write, which takes the place of `path` if the block succeeds."""
    path = path.resolve()  # A link stays a link.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, content: bytes) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_notebook(path: Path, notebook: NotebookNode) -> None:
    write(path, _content(notebook))


def update_notebook(path: Path, notebook: NotebookNode) -> None:
    """Write a notebook where someone may have edited an earlier one, and keep that as a backup."""
    if path.exists() and (earlier := path.read_bytes()) != _content(notebook):
        print(f"The earlier {path.name} is {back_up(path, earlier)}.")
    write_notebook(path, notebook)


def _content(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def back_up(path: Path, content: bytes) -> Path:
    """Keep what `path` held, under a new name in the folder `backups` beside it."""
    backup = unused(path.parent / "backups" / path.name)
    write(backup, content)
    return backup


def unused(path: Path) -> Path:
    """The first name that is free among `name-1.ipynb`, `name-2.ipynb` and so on."""
    names = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))
