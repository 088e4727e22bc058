"""The course installed away from its checkout, as a student without make would have it."""

import shutil
import subprocess
import sys

import nbformat
import outside
import pytest
import requests

from utils import lessons


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    clone = outside.clone(folder / "clone")
    source = f"git+{clone.as_uri()}"
    if request.param == "wheel":
        outside.run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, clone)
        (source,) = folder.glob("*.whl")
    lock = outside.ROOT / "requirements-lock.txt"
    installed = outside.environment(sys.executable, folder / "venv", "-c", lock, source)
    shutil.rmtree(clone)
    yield installed
    shutil.rmtree(folder)


def test_lab_copies_the_notebooks_opens_them_and_keeps_edits(programs, tmp_path):
    first, *_, last = (tmp_path / "notebooks" / path.name for path in lessons.every())
    with outside.lab(programs, tmp_path) as (address, token):
        listing = requests.get(f"{address}/api/contents", {"token": token}, timeout=30).json()
        opened = requests.get(address, {"token": token}, timeout=30)
    assert sorted(item["name"] for item in listing["content"]) == [p.name for p in lessons.every()]
    assert f"/lab/tree/{first.name}" in opened.url

    first.write_text("my work")
    last.unlink()
    with outside.lab(programs, tmp_path):
        assert first.read_text() == "my work" and last.is_file()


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
