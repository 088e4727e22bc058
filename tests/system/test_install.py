"""The course installed away from its checkout, as a student without make would have it."""

import gzip
import shutil
import subprocess
import sys

import nbformat
import outside
import pytest
import requests

from lenet_to_swin import published
from utils import lessons


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    clone = outside.clone(folder / "clone")
    source = f"git+{clone.as_uri()}"
    if request.param == "wheel":
        for stray in ("12_dogs_cats_fine_tuning-Copy1", "05_vgg copy", "Untitled"):
            shutil.copy(lessons.find("00"), clone / "notebooks" / f"{stray}.ipynb")
        outside.run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, clone)
        (source,) = folder.glob("*.whl")
    lock = outside.ROOT / "requirements-lock.txt"
    installed = outside.environment(sys.executable, folder / "venv", "-c", lock, source)
    shutil.rmtree(clone)
    yield installed
    shutil.rmtree(folder)


def test_lab_copies_the_notebooks_opens_them_and_keeps_edits(programs, tmp_path):
    first, *_, last = (tmp_path / "work" / path.name for path in lessons.every())
    with outside.lab(programs, tmp_path) as (address, token):
        listing = requests.get(f"{address}/api/contents", {"token": token}, timeout=30).json()
        opened = requests.get(address, {"token": token}, timeout=30)
    assert sorted(item["name"] for item in listing["content"]) == [p.name for p in lessons.every()]
    assert f"/lab/tree/{first.name}" in opened.url

    first.write_text("my work")
    last.unlink()
    with outside.lab(programs, tmp_path / "work"):
        assert first.read_text() == "my work" and last.is_file()
    assert not (tmp_path / "work/work").exists()


def test_update_merges_a_copy_of_the_release_without_git(programs, tmp_path):
    released = (outside.ROOT / "tests/lenet_to_swin/released_00.ipynb.gz").read_bytes()
    answered = gzip.decompress(released).replace(b"architecture = ...", b"architecture = 'mine'")
    old = tmp_path / "notebooks/00_start_here.ipynb"
    old.parent.mkdir()
    old.write_bytes(answered)
    assert "Conflicts" not in outside.run(programs / "lenet-to-swin", "update", cwd=tmp_path)
    merged = nbformat.read(tmp_path / "work" / old.name, 4).cells
    course = nbformat.reads(published.content(lessons.find("00")).decode(), 4).cells
    expected = [c.source.replace("architecture = ...", "architecture = 'mine'") for c in course]
    assert [cell.source for cell in merged] == expected and old.read_bytes() == answered


def test_the_package_holds_the_lessons_and_no_stray_notebook(programs):
    installed = programs.parent.glob("lib/*/site-packages/utils/notebooks/*.ipynb")
    assert sorted(path.name for path in installed) == [path.name for path in lessons.every()]
    (listing,) = programs.parent.glob("lib/*/site-packages/lenet_to_swin-*/RECORD")
    assert listing.read_text().count(".ipynb") == len(lessons.every())  # so no assignment


def test_grade_marks_a_lesson_without_a_clone(programs, tmp_path):
    (tmp_path / "in").mkdir()
    answered = (
        lessons.find("00").read_text().replace("architecture = ...", "architecture = 'ResNet'")
    )
    (tmp_path / "in/ada.ipynb").write_text(answered)
    outside.run(programs / "lenet-to-swin", "grade", "in", cwd=tmp_path)
    assert '"ada","",1,1,' in (tmp_path / "marks/marks.csv").read_text()


def test_run_writes_an_executed_notebook(programs, tmp_path):
    outside.run(programs / "lenet-to-swin", "run", "12", "--setting", "smoke", cwd=tmp_path)
    (result,) = tmp_path.glob("build/12_*.ipynb")
    code = [cell for cell in nbformat.read(result, 4).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    assert "not solved yet" in code[-1].outputs[0].text


def test_outputs_leaves_the_installed_notebooks_alone(programs, tmp_path):
    command = [programs / "lenet-to-swin", "outputs", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "needs a clone" in done.stderr
