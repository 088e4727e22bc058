"""Each assignment as solved, as handed out, and with the mistakes that students make."""

import copy
import re
import shutil
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

from lenet_to_swin import assignments, kernel
from lenet_to_swin.grading import limits, plans
from utils import paths

SOURCES = sorted(paths.ASSIGNMENTS.glob("*/*.ipynb"))
# For each task: pieces of its solution, each with a mistake to put there.
MISTAKES = {
    "a1-conv": [("kernel[i, j]", "kernel[j, i]"), ("bias + sum", "sum")],
    "a1-conv-backward": [("d_padded[place] +=", "d_padded[place] ="), (".sum(axis", ".mean(axis")],
    "a1-pool": [("wins / wins.sum(axis=(2, 4), keepdims=True)", "wins")],
    "a1-loss": [(" - logits.max(axis=1, keepdims=True)", ""), ("hot) / len(labels)", "hot)")],
    "a1-norm-backward": [(" - z * (upstream * z).mean(axes)", ""), (" + 1e-3", "")],
    "a1-train": [("weight -= ", "weight = weight - ")],
    "a2-count": [("-(-side // stride)", "side // stride"), (" * jump\n", " * stride\n")],
    "a2-shuffle": [("groups, channels // groups", "channels // groups, groups")],
    "a2-group-norm": [("[1, 3]", "[0, 1, 3]"), (" * self.scale + self.shift", "")],
    "a2-resnext": [("stride > 1 or ", ""), ("ReLU()(x + y)", "ReLU()(x + layers.ReLU()(y))")],
    "a2-merge": [("norm.epsilon", "1e-3"), (" - mean * factor", " - mean")],
    "a2-design": [("GlobalMaxPooling2D", "Flatten")],
    "a3-grey": [(".sum(axis=2", ".mean(axis=2"), ("scaled, mean", "kernel, mean")],
    "a3-thaw": [(" and not isinstance(layer, layers.BatchNormalization)", ""), ("=True", "=False")],
    "a3-prototypes": [("-0.5 * ", "0 * "), ("-0.5 * ", "-")],
    "a3-more-classes": [("keras.models.clone_model(model)", "model"), ("copy.set_weights", "len")],
    "a3-near-start": [("np.array(start)", "start"), ("ops.sum", "ops.mean")],
    "a3-transfer": [("sums[3]", "sums[-1]"), ("255 * ", "")],
    "a4-patches": [("(0, 1, 3, 2, 4, 5)", "(0, 1, 2, 3, 4, 5)")],
    "a4-neighbourhood": [(".clip(size // 2, side - 1 - size // 2)", "")],
    "a4-attention": [("depth**0.5", "width**0.5"), ("-1e9", "0.0")],
    "a4-positions": [("rows * columns), columns", "rows * columns), rows")],
    "a4-rollout": [("in weights:", "in weights[::-1]:")],
    "a4-train": [("epochs = 20", "epochs = 1")],
}


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    assignments.write(folder := tmp_path_factory.mktemp("assignments"))
    return folder


def lost(notebook, only=None):
    """The tests that fail, each with its remark. `only` leaves out all the other tests."""
    plan = plans.plan(notebook, SOURCES)
    if only:
        plan.steps = [s for s in plan.steps if s.kind != "test" or s.name == f"{only}-test"]
    return {o.step.name: o.remark for o in limits.outcomes(plan, limits.Limits()) if not o.passed}


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_the_solutions_earn_every_point_and_the_blank_none(source, handed_out):
    solved, blank = (nbformat.read(file, 4) for file in (source, handed_out / source.name))
    plan = plans.plan(blank, SOURCES)
    tests = {step.name for step in plan.steps if step.points}
    assert sum(s.points for s in plan.steps) + sum(p for _, p, _ in plan.by_hand) == 100
    assert plan.work == source.stem and {name.removesuffix("-test") for name in tests} <= {
        *MISTAKES
    }
    assert lost(solved) == {}
    assert lost(blank) == dict.fromkeys(tests, "not attempted")


@pytest.mark.parametrize(
    ("task", "right", "wrong"), [(task, *m) for task, some in MISTAKES.items() for m in some]
)
def test_a_plausible_mistake_loses_its_tasks_points(task, right, wrong):
    (source,) = (path for path in SOURCES if path.name.startswith(task[:2]))
    notebook = copy.deepcopy(nbformat.read(source, 4))
    (cell,) = (c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == task)
    assert right in cell.source
    cell.source = cell.source.replace(right, wrong)
    ((name, remark),) = lost(notebook, task).items()
    assert name == f"{task}-test" and remark.startswith(("AssertionError", "ValueError"))


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_a_students_version_holds_no_secret(source, handed_out):
    public, secret = (
        "\n".join(cell.source for cell in nbformat.read(file, 4).cells)
        for file in (handed_out / source.name, source)
    )
    hidden = re.findall(r"(?s)### BEGIN [A-Z ]+\n(.*?)### END", secret)
    assert not [part for part in hidden if part.strip() in public]
    assert not re.search(r"### BEGIN|seed=71|\*Marking|by the rubric\.", public)


def test_nbgrader_releases_them_and_marks_a_slow_solution_in_full(tmp_path):
    shutil.copytree(paths.ASSIGNMENTS, tmp_path / "source")
    shutil.copy(paths.ASSIGNMENTS.parent / "nbgrader_config.py", tmp_path)
    name = SOURCES[0].stem

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments, "--CourseDirectory.course_id=c"]
        with kernel.own_environment():
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    nbgrader("generate_assignment", "*")
    assert len(list(tmp_path.glob("release/*/*.ipynb"))) == len(SOURCES)
    slow = nbformat.read(SOURCES[0], 4)
    (cell,) = (c for c in slow.cells if "def train(" in c.source)
    cell.source = f"import time\ntime.sleep(31)\n{cell.source}"  # past nbgrader's own limit
    (folder := tmp_path / "submitted/ada" / name).mkdir(parents=True)
    nbformat.write(slow, folder / SOURCES[0].name)
    nbgrader("autograde", name)
    nbgrader("export")
    grades = pd.read_csv(tmp_path / "grades.csv", index_col="assignment")
    assert grades.loc[name, ["score", "max_score"]].tolist() == [90, 100]
