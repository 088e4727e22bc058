"""Finding lessons, and borrowing their models."""

import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from utils import lessons, paths


def write(path, model, rest="1 / 0"):
    path.parent.mkdir(exist_ok=True)
    cells = [new_code_cell(model, metadata={"tags": ["model"]}), new_code_cell(rest)]
    nbformat.write(new_notebook(cells=cells), path)


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "NOTEBOOKS", tmp_path / "course")
    write(paths.NOTEBOOKS / "01_a.ipynb", "sizes = [4]\ndef pretrained(*given): return given")
    return paths.NOTEBOOKS


@pytest.mark.parametrize("name", ["1", "01", "01_a"])
def test_a_lesson_runs_only_its_model_cells(course, name):
    assert lessons.load(name).sizes == [4]


def test_a_students_copy_is_never_read(course, tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "work", tmp_path / "notebooks"):
        write(folder / "01_a.ipynb", "sizes = 'mine'")
    for folder in (tmp_path, tmp_path / "work"):
        monkeypatch.chdir(folder)
        assert lessons.load("01_a").sizes == [4]
    with pytest.raises(ValueError, match="Valid ones: 01_a"):
        lessons.load(str(tmp_path / "work/01_a.ipynb"))


def test_changing_a_loaded_lesson_changes_no_other(course):
    mine = lessons.load("01")
    mine.sizes.append(5)
    mine.pretrained = None
    assert lessons.load("01").sizes == [4] and lessons.load("01").pretrained() == ()


def test_a_lessons_classes_are_defined_once(course):
    write(course / "02_b.ipynb", "class Layer: pass\ndef build(): return Layer()")
    first = lessons.load("02")
    layer, first.Layer = first.build(), None
    assert type(layer) is lessons.load("02").Layer is type(lessons.load("02").build())


def test_stray_notebooks_are_not_lessons(course):
    for name in ("01_a-Copy1", "01_a copy", "01_a (1)", "Untitled", "._01_a", "2024"):
        write(course / f"{name}.ipynb", "sizes = 'stray'")
    assert lessons.every() == [course / "01_a.ipynb"] == [lessons.find("1")]


def test_a_number_that_two_notebooks_share_is_refused(course):
    write(course / "01_0_mine.ipynb", "sizes = 'mine'")
    assert lessons.load("01_a").sizes == [4]
    with pytest.raises(ValueError, match="01_0_mine, 01_a"):
        lessons.load("01")


def test_a_checkpoint_is_built_by_its_lesson(course, monkeypatch):
    entry = SimpleNamespace(lesson="01_a", arguments=("tiny",), patch=0)
    monkeypatch.setattr(lessons, "CHECKPOINTS", {"net": entry})
    assert lessons.pretrained("net") == ("tiny",)
    with pytest.raises(ValueError, match="Unknown checkpoint 'nett'. Valid ones: net"):
        lessons.pretrained("nett")


def test_finding_lessons_does_not_import_tensorflow():
    script = (
        "import sys; from utils import lessons; lessons.model_cells('07'); "
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
