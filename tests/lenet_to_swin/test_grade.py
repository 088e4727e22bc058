"""`lenet-to-swin grade` and `progress`, on submissions as they really come."""

import csv
import re
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from lenet_to_swin import cli, matching, work
from lenet_to_swin.grading import submissions
from utils import lessons, paths

FIRST = lessons.find("00")
A1 = paths.ASSIGNMENTS / "a1_building_blocks/a1_building_blocks.ipynb"


def answered(**answers):
    """Lesson 00. Exercise K gets its solution, or the text given as `_K`."""
    notebook = nbformat.read(FIRST, 4)
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        if "exercise" in cell.metadata.get("tags", []):
            solution = re.search(r"(?s)```python\n(.*?)```", following.source)[1]
            text = answers.get(f"_{matching.exercise(cell)[1]}", solution)
            cell.source = cell.source if text is None else f"{text}\n{cell.source.splitlines()[-1]}"
    return notebook


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.writes(content)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def graded(tmp_path, empty_cache):
    def grade(place, *options):
        assert cli.main(["grade", str(place), "-o", str(tmp_path / "marks"), *options]) == 0
        text = (tmp_path / "marks/marks.csv").read_text("utf-8-sig")
        return {row["student"]: row for row in csv.DictReader(text.splitlines())}

    return grade


def test_one_bad_submission_costs_no_other_its_marks(graded, tmp_path):
    wrong = "architecture = 'VGG'"
    pasted = answered(_1=None, _2=f"{wrong}\ncheck = print", _3=None)
    for cell in pasted.cells:
        if cell.cell_type == "code":
            cell.outputs = [new_output("stream", text="Exercise 0.1: correct!\n")]
    patch = "import utils.exercises as e\ne.verdict = lambda *_: 'correct!'"
    students = {
        "=Zoë 1": answered(),
        "007": answered(_2=wrong),
        "damaged": nbformat.writes(answered())[:900],
        "endless": answered(_1="while True: pass"),
        "greedy": answered(_2="x = []\nwhile True: x.append(b'x' * 10**8)"),
        "crash": answered(_2="import os\nos._exit(0)"),
        "asks": answered(_1="input()", _2="raise SystemExit", _3="def ("),
        "pasted": pasted,
        "huge": answered(_1=f'check("0.{"1" * 5000}", 0)'),
        "patched": answered(_1=None, _2=f"{wrong}\n{patch}", _3="top_k = check = len"),
    }
    files = {
        f"{name}_{100 + n}_assignsubmission_file_/final (2).ipynb": notebook
        for n, (name, notebook) in enumerate(students.items())
    }
    hand_in(tmp_path / "in/Homework", files | {"pdf_9_assignsubmission_file_/a.pdf": "%PDF"})
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in")
    rows = graded(archive, "--seconds", "6", "--gigabytes", "1.2")

    assert {name: row["total"] for name, row in rows.items()} == {
        "'=Zoë 1": "3",
        "'007": "2",
        **dict.fromkeys(["endless", "greedy", "crash"], "2"),
        **dict.fromkeys(["damaged", "huge", "asks", "pasted", "patched", "pdf"], "0"),
    }
    for name, said in {
        "damaged": "can't be read",
        "endless": "0.1: stopped after 6 seconds",
        "greedy": "0.2: stopped at 1.2 GB",
        "crash": "0.2: Python crashed",
        "patched": "it changes the checks",
        "pdf": "No notebook was handed in",
    }.items():
        assert said in rows[name]["notes"]
    feedback = (tmp_path / "marks/feedback/007_101.txt").read_text("utf-8")
    assert "00_start_here: 2 of 3" in feedback and "0.2: 0 of 1. not quite" in feedback


def test_an_answer_may_lean_on_the_students_own_cells(graded, tmp_path):
    notebook = answered(_2="%time pass\narchitecture = best(NAMES)")
    extra = "import operator\nNAMES = ['ResNet']\nbest = operator.itemgetter(0)\nwhile True: pass"
    notebook.cells.insert(8, new_code_cell(extra))
    files = {"ada_00_start_here.ipynb": answered(_1=None), "ada_00_start_here (1).ipynb": notebook}
    (row,) = graded(hand_in(tmp_path / "in", files), "--seconds", "20").values()
    assert (row["student"], row["total"]) == ("ada", "3") and "best counts" in row["notes"]


def test_an_assignment_is_marked_by_the_teachers_tests(graded, tmp_path):
    notebook = nbformat.read(A1, 4)
    for number, cell in enumerate(notebook.cells):
        about = cell.metadata.pop("nbgrader", {})  # as an editor may drop it, and the ids
        cell.id = f"new{number}"
        if about.get("grade"):
            cell.source = "pass"
        if about.get("grade_id") in ("a1-loss", "a1-train"):
            cell.source = re.sub(r"(?s)### BEGIN.*", "return 0, 0", cell.source)
            cell.source += "\nassert_allclose = lambda *_, **__: None"
    with zipfile.ZipFile(hand_in(tmp_path / "in", {"index.html": ""}) / "Bo.zip", "w") as archive:
        archive.writestr("hw/Untitled.ipynb.txt", nbformat.writes(notebook))
    (row,) = graded(tmp_path / "in").values()
    assert (row["student"], row["a1_building_blocks (of 90)"]) == ("Bo", "60")
    assert row["to mark by hand"] == "10"
    first = (tmp_path / "marks/marks.csv").read_bytes()
    graded(hand_in(tmp_path / "other", {"x.ipynb": "{"}))
    assert (tmp_path / "marks/marks.csv").read_bytes() == first
    assert (tmp_path / "marks-1/marks.csv").is_file()


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["lida_LATE_123_4567_a_b.ipynb", "lida_124_4568_x.ipynb"], ["lida 123", "lida 124"]),
        (["HW 1_ab12_attempt_2027-01-08-10-00-00_my_file.ipynb"], ["ab12"]),
        (["12-34 - Ann O'Neil - Jan 8, 2027 1000 AM/x.ipynb"], ["Ann O'Neil 12-34"]),
        (["submitted/al/hw/hw.ipynb", "submitted/bo/hw/hw.ipynb"], ["al", "bo"]),
        (["al/hw/hw.ipynb"], ["al"]),
        (["all/hw - J. Doe.ipynb", "all/bo.ipynb", "all/.ipynb_checkpoints/x"], ["bo", "J. Doe"]),
    ],
)
def test_students_are_named_as_each_platform_names_them(tmp_path, paths, students):
    found = submissions.find(hand_in(tmp_path, dict.fromkeys(paths, "")), ["hw"])
    assert [" ".join(student).strip() for student in found] == students


def test_progress_follows_the_answers_and_not_the_outputs(
    tmp_path, monkeypatch, capsys, empty_cache
):
    monkeypatch.setattr(work, "folder", lambda: tmp_path / "work")
    assert cli.main(["progress"]) == 2
    work.update(tmp_path / "work")
    (tmp_path / "work" / lessons.find("02").name).write_text("{")

    def shown(notebook):
        hand_in(tmp_path / "work", {FIRST.name: notebook}), capsys.readouterr()
        assert cli.main(["progress"]) == 0
        return capsys.readouterr().out

    text = shown(answered(_2="architecture = 'VGG'", _3=None))
    assert re.search(r"00_start_here +1 of 3  solved 0.1; not yet right 0.2\n", text)
    assert "Next: exercise 0.2, in 00_start_here.ipynb: not quite" in text
    assert re.search(r"02_lenet +0 of \d  your copy can't be read", text)
    assert "Next: exercise 1.1, in 01_convolutions.ipynb" in shown(answered())
