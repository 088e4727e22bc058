"""In a real kernel, each cell of a lesson shows the same when it is run again or out of order."""

import live
import pytest

from utils import lessons

# Times and random draws differ from run to run for good reasons, so fix both.
STEADY = """
import types as _types, utils.timing as _timing
_timing.time = _types.SimpleNamespace(perf_counter=lambda: 0.0)
_timing.fastest = lambda *_, **__: 1.0
"""
SEED = "_keras.utils.set_random_seed(0)"


def shown(kernel, cell, **how):
    kernel.run(SEED)
    outputs = kernel.run(cell.source, **how)
    if outputs is None:
        return None
    data = [output.get("text") or output.data for output in outputs]
    return [part for part in data if part and "widget-view" not in "".join(part)]


@pytest.mark.parametrize("lesson", [path.stem for path in lessons.every()])
def test_stopping_or_repeating_a_cell_changes_no_result(lesson, tmp_path):
    cells = live.cells(lesson)
    with live.started(tmp_path) as kernel:
        kernel.run(STEADY)
        first = {cell.id: shown(kernel, cell) for cell in cells}

        def assert_the_same(cell, **how):
            if "export.save(" in cell.source:  # Or else the next file is numbered.
                for file in tmp_path.glob("my_model.*"):
                    file.unlink()
            assert shown(kernel, cell, **how) in (first[cell.id], None), cell.source

        # Stop each training after a batch. What follows must still show the finished run's results.
        # Notebook 16 goes back to its frozen model instead, which tests/notebooks checks.
        trains = [number for number, cell in enumerate(cells) if ".fit(" in cell.source]
        if trains and not lesson.startswith("16"):
            for cell in cells[trains[0] :]:
                assert_the_same(cell, stop_after=1)
        for cell in reversed(cells):
            if "second_pass" not in cell.source:  # Lesson 10 shows that each pass is shuffled anew.
                assert_the_same(cell)
