"""How long each notebook's widget takes to answer, in a real kernel, as its controls are moved.

Lessons may be named: `python -m benchmarks.widgets 05 19`.
"""

import functools
import gc
import statistics
import sys
import timeit
from collections.abc import Callable, Iterator

import ipywidgets
import nbformat
import papermill

from lenet_to_swin import kernel
from utils import lessons, paths


def moves() -> Iterator[Callable[[], None]]:
    """Each control of this kernel to both its ends and back, and a photo into each upload."""
    for widget in [found for found in gc.get_objects() if isinstance(found, ipywidgets.Widget)]:
        if isinstance(widget, ipywidgets.FileUpload):
            for photo in sorted(paths.SAMPLES.glob("*.jpg")):
                upload = {"content": memoryview(photo.read_bytes())}
                change = {"type": "change", "name": "value", "new": (upload,)}
                yield functools.partial(widget._notify_observers, change)
        elif isinstance(widget, ipywidgets.interactive):
            for control in widget.kwargs_widgets:
                name, ends = _ends(control)
                for value in (*ends, getattr(control, name)):
                    if value != getattr(control, name):
                        yield functools.partial(setattr, control, name, value)


def _ends(control: ipywidgets.Widget) -> tuple[str, tuple[object, object]]:
    """The attribute that a user sets, and two values for it."""
    if isinstance(control, ipywidgets.Dropdown):
        return "index", (0, len(control.options) - 1)
    if isinstance(control, ipywidgets.Text):
        return "value", ("a kitten", "a brown dog that lies asleep on a blanket")
    return "value", (control.min, control.max)


def report() -> None:
    seconds = [timeit.timeit(move, number=1) for move in moves()]
    print(f"{len(seconds)} | {statistics.median(seconds):.2f} | {max(seconds):.2f}")


def main() -> None:
    print("| notebook | moves | median (s) | slowest (s) |\n| --- | --- | --- | --- |")
    for path in [lessons.find(name) for name in sys.argv[1:]] or lessons.every():
        notebook = nbformat.read(path, 4)
        users = [i for i, cell in enumerate(notebook.cells) if "widgets.explore(" in cell.source]
        users += [i for i, cell in enumerate(notebook.cells) if "widgets.upload(" in cell.source]
        if users:  # A widget works on the same photos and models at every setting.
            timer = nbformat.v4.new_code_cell("from benchmarks.widgets import report; report()")
            notebook.cells[max(users) + 1 :] = [timer]
            with kernel.own_environment("smoke"):
                done = papermill.execute_notebook(notebook, None, progress_bar=False)
            print(f"| {path.stem} | {done.cells[-1].outputs[-1].text.strip()} |", flush=True)


if __name__ == "__main__":
    main()
