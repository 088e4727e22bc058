"""The command line, papermill and nbval, on tiny notebooks."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import papermill
import pytest
from nbclient.output_widget import OutputWidget
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lenet_to_swin import cli, kernel
from utils import paths


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Writes notebooks into an empty course."""
    monkeypatch.setattr(paths, "NOTEBOOKS", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COURSE_SETTING", "smoke")

    def write(name, *cells):
        parameters = new_code_cell(
            "setting = None\nepochs = 1\nname = ''", metadata={"tags": ["parameters"]}
        )
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        spec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = new_notebook(cells=[parameters, *cells], metadata={"kernelspec": spec})
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
        return tmp_path / f"{name}.ipynb"

    return write


def last_output(path):
    return nbformat.read(path, 4).cells[-1].outputs[0].text.strip()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "1", "--setting", "gpu"], "Valid ones: smoke, cpu, full"),
        (["run", "1", "-p", "epoch=3"], "Valid ones: setting, epochs"),
        (["run", "1", "-p", "epochs=three"], "epochs takes a value like"),
        (["run", "2"], "Valid ones: 01_a"),
        (["outputs", "1", "-p", "epochs=3"], "own parameters"),
        (["run", "--setting", "cpu", "-p", "setting=full"], "twice, as 'cpu' and as 'full'"),
        (["outputs", "--setting", "cpu", "--setting", "full"], "setting is given twice"),
        (["run", "-p", "epochs=1", "-p", "epochs=2"], "epochs is given twice"),
        (["run", "some/folder/01_a.ipynb"], "No such file: some/folder/01_a.ipynb"),
        (["outputs", "folder/01_a"], "No such file"),
    ],
)
def test_the_command_lists_what_is_valid(course, capsys, arguments, message):
    course("01_a")
    assert cli.main(arguments) == 2
    assert message in capsys.readouterr().err


def test_a_run_gets_its_parameters_our_python_and_absolute_folders(course, tmp_path, monkeypatch):
    stranger = tmp_path / "jupyter/kernels/python3"
    stranger.mkdir(parents=True)
    (stranger / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "x"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("COURSE_DATA", "jupyter")
    monkeypatch.setenv("COURSE_CACHE", "cache")
    variables = "(os.environ[f'COURSE_{name}'] for name in ('SETTING', 'DATA', 'CACHE'))"
    report = f"print([epochs, name], sys.prefix, *{variables})"
    notebook = course("01_a", f"import os, sys; {report}")
    before = notebook.read_bytes()
    assert cli.main(["run", "--setting", "full", "-p", "epochs=3", "-p", "name=2024"]) == 0
    assert (
        last_output(tmp_path / "build/01_a.ipynb")
        == f"[3, '2024'] {sys.prefix} full {tmp_path / 'jupyter'} {tmp_path / 'cache'}"
    )
    assert notebook.read_bytes() == before


def test_a_path_runs_that_very_file_which_outputs_refuses(course, capsys):
    Path("my {work}").mkdir()
    mine = course("01_a", "print('mine', setting)").rename("my {work}/01_a.ipynb")
    mine.write_text(mine.read_text().replace("setting = None", "setting = 'full'"))
    lesson = course("01_a", "print('course')")
    before = mine.read_bytes(), lesson.read_bytes()
    assert cli.main(["run", str(mine), "--setting", "cpu", "-p", "setting=cpu"]) == 0
    result = Path("build/01_a.ipynb")
    for arguments, message in [
        (["outputs", str(mine)], "only the course's lessons"),
        (["run", str(result)], "write over its input"),
        (["run", str(mine), "1"], "one at a time"),
    ]:
        assert cli.main(arguments) == 2 and message in capsys.readouterr().err
    assert last_output(result) == "mine cpu"
    assert (mine.read_bytes(), lesson.read_bytes()) == before


@pytest.mark.parametrize("text", ["", "{}", "[]"])
def test_a_file_that_is_no_notebook_is_named(course, capsys, text):
    Path("mine.ipynb").write_text(text)
    assert cli.main(["run", "mine.ipynb"]) == 2
    assert "mine.ipynb" in capsys.readouterr().err


def test_the_default_is_cpu_and_stray_notebooks_are_not_run(course, monkeypatch):
    monkeypatch.delenv("COURSE_SETTING")
    lesson = course("01_a", "import os; print(os.environ['COURSE_SETTING'])")
    course("01_a-Copy1", "1 / 0"), course("Untitled", "1 / 0")
    assert cli.main(["outputs"]) == 0 and last_output(lesson) == "cpu"
    assert list(Path("build").iterdir()) == [Path("build/01_a.ipynb")]


@pytest.mark.parametrize(
    "code",
    [
        "raise SystemExit",
        "def (",
        "f = lambda: lessons.load('02'); os.replace('edited', '02_b.ipynb')",
    ],
)
def test_outputs_keeps_a_lesson_that_did_not_run_as_it_stands(course, code):
    course("02_b", new_code_cell("x = 1", metadata={"tags": ["model"]})).rename("edited")
    course("02_b")
    lesson = course("01_a", "import os", code, "print(1)")
    before = lesson.read_bytes()
    assert cli.main(["outputs", "1"]) == 1 and lesson.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal.")
@pytest.mark.parametrize("command", ["run", "outputs"])
def test_ctrl_c_gives_one_line_and_the_table_and_leaves_no_kernel(course, tmp_path, command):
    os.mkfifo(started := tmp_path / "started")  # `outputs` runs a notebook in another folder.
    course("01_a", "print(1)")
    stubborn = course(
        "02_b",
        "import os, signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        f"with open({str(started)!r}, 'w') as pipe: pipe.write(str(os.getpid()))\ntime.sleep(600)",
    )
    course("03_c")
    before = stubborn.read_bytes()
    script = (
        "import pathlib, sys; from lenet_to_swin import cli; from utils import paths; "
        f"paths.NOTEBOOKS = pathlib.Path.cwd(); sys.exit(cli.main([{command!r}]))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], process_group=0, **pipes) as process:
        kernel = int(started.read_text())
        os.killpg(process.pid, signal.SIGINT)
        table, errors = process.communicate(timeout=120)
    assert process.returncode == 130
    rows = [(row.split()[0], row.split()[-1]) for row in table.splitlines()]
    assert rows == [("01_a", "ok"), ("02_b", "stopped")]
    said = [line for line in errors.splitlines() if line and "cell" not in line]
    assert said == ["lenet-to-swin: interrupted."]
    with pytest.raises(ProcessLookupError):
        os.kill(kernel, 0)
    assert stubborn.read_bytes() == before


def test_cache_shows_its_size_and_clears_only_when_asked(empty_cache, capsys):
    entry = paths.cache_folder() / "features" / "entry"
    entry.mkdir(parents=True)
    (entry / "values").write_bytes(bytes(2_500_000))
    assert cli.main(["cache"]) == 0
    said = capsys.readouterr().out
    assert str(empty_cache) in said and "2.5 MB" in said and "Hugging Face" in said
    assert cli.main(["cache", "--clear"]) == 0
    assert not entry.exists() and "2.5 MB" not in capsys.readouterr().out


def test_outputs_replaces_only_what_succeeded_and_leaves_no_noise(course):
    broken, good = course("01_a", "1 / 0"), course("02_b", "print(epochs)")
    before = broken.read_bytes()
    assert cli.main(["outputs"]) == 1
    assert broken.read_bytes() == before and last_output(good) == "1"
    first = good.read_bytes()
    assert cli.main(["outputs", "2"]) == 0
    assert good.read_bytes() == first


@pytest.mark.parametrize(("source", "status"), [("print(2)", 0), ("print(3)", 1), ("1 / 0", 1)])
def test_nbval_fails_a_notebook_that_was_broken_on_purpose(course, source, status):
    cell = new_code_cell(source, metadata={"tags": ["nbval-check-output"]}, execution_count=1)
    cell.outputs = [new_output("stream", name="stdout", text="2\n")]
    options = ["-n2", "--dist=loadfile", "--nbval-lax", "--nbval-current-env"]
    command = [sys.executable, "-m", "pytest", *options, os.fspath(course("01_a", cell))]
    assert subprocess.run(command).returncode == status


def test_help_does_not_import_tensorflow():
    script = (
        "import sys; sys.modules['tensorflow'] = None; "
        "from lenet_to_swin import cli, lab, runner, work; cli.main(['-h'])"
    )
    assert "outputs" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_outputs_keeps_no_finished_bar_and_none_of_a_lessons_files(course, tmp_path):
    source = "from utils import quiet; list(quiet.Line(range(3))); open('m.keras', 'x'); print(1)"
    notebook = course("01_a", source)
    assert cli.main(["outputs"]) == 0
    assert [out.get("text") for out in nbformat.read(notebook, 4).cells[-1].outputs] == ["1\n"]
    assert not list(tmp_path.rglob("*.keras"))


def test_bare_papermill_cannot_pass_a_misspelt_parameter(course):
    notebook = course("01_a", "from utils import settings; settings.start(setting, epochs=epochs)")
    with (
        kernel.own_environment(),
        pytest.raises(papermill.PapermillExecutionError, match="'epoch'"),
    ):
        papermill.execute_notebook(notebook, None, {"epoch": 3})


def test_a_widgets_first_result_needs_no_answer_from_papermill(course, monkeypatch):
    """Each answer can make papermill miss the end of the cell."""
    answers = []
    monkeypatch.setattr(OutputWidget, "send", lambda *message: answers.append(message))
    source = """
from utils import plots, progress, widgets

def draw(height=2):
    print("height", sum(progress.over([height], "bars")))
    plots.bars({"a": height}, "size")

widgets.explore(draw, height=(1, 5))
"""
    with kernel.own_environment():
        done = papermill.execute_notebook(course("widget", source), None)
    (models,) = (saved["state"].values() for saved in done.metadata.widgets.values())
    ((text, picture),) = (m["state"]["outputs"] for m in models if m["model_name"] == "OutputModel")
    assert text["text"] == "height 2\n"
    assert "Bars for size: a 2" in json.dumps(picture["metadata"])
    assert answers == []
