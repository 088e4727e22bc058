import os
import subprocess
import sys

import pytest

from benchmarks.own_images import best_batch
from benchmarks.table import row
from utils import paths, tuning

OURS = "1" if tuning.onednn_suits() else "0"


@pytest.mark.parametrize(
    ("ours", "accurate", "verdict"),
    [
        (5.0, True, "met"),
        (5.1, True, "**missed**"),
        (1.0, False, "**missed**"),
        (1.0, None, "**accuracy unchecked**"),
        (9.0, None, "**missed**"),
    ],
)
def test_a_target_is_met_only_on_both_time_and_accuracy(ours, accurate, verdict):
    assert f"| 2x: {verdict} |" in row("work", [9.0, 10.0, 30.0], [ours], 2, accurate=accurate)


@pytest.mark.parametrize(
    ("seconds", "best"),
    [
        ({2: 65, 4: 54, 8: 68}, 4),
        ({2: 50, 4: 54, 8: 68}, 2),
        ({2: 65, 4: 70, 8: 60, 16: 55}, 16),
        ({2: 65, 4: 62, 8: 60, 16: 61}, 8),
    ],
)
def test_the_peer_gets_its_best_batch_size_without_needless_runs(seconds, best):
    assert best_batch(seconds.pop) == best and not seconds


@pytest.mark.parametrize(
    ("module", "onednn"),
    [
        ("course", OURS),
        ("fashion", OURS),
        ("batch_sizes", OURS),
        ("imagenet", OURS),
        ("textbook", ""),
    ],
)
def test_tensorflow_starts_with_our_settings_on_our_side_only(tmp_path, module, onednn):
    report = "import os; print(os.environ.get('TF_ENABLE_ONEDNN_OPTS', '')); raise SystemExit"
    for name in ("keras", "tensorflow"):
        (tmp_path / f"{name}.py").write_text(report)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    variables["PYTHONPATH"] = os.pathsep.join([str(tmp_path), str(paths.NOTEBOOKS.parent)])
    command = [sys.executable, "-c", f"import benchmarks.{module}"]
    assert subprocess.check_output(command, env=variables, text=True) == f"{onednn}\n"


def test_what_the_peer_imports_needs_none_of_the_courses_dependencies():
    command = [sys.executable, "-S", "-c", "from benchmarks import harness; print(harness.serve)"]
    assert "serve" in subprocess.check_output(command, cwd=paths.SAMPLES.parents[1], text=True)
