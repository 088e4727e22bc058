"""Execute notebooks with papermill."""

import ast
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
import papermill

from lenet_to_swin import copies, files, kernel, outputs
from lenet_to_swin.interrupt import Interrupt
from utils import settings

BUILD = Path("build")


def run(notebooks: list[Path], setting: str, parameters: dict[str, str], replace: bool) -> bool:
    """Execute each notebook into `build/`, going on past a failure. Returns whether all passed.

    With `replace`, a notebook whose run succeeded takes that run's outputs. After Ctrl-C it prints
    the table so far, and raises KeyboardInterrupt.
    """
    settings.require_known("setting", [setting], settings.SETTINGS)
    _require_separate_results(notebooks)
    defaults = {notebook: _defaults(notebook) for notebook in notebooks}
    valid = dict.fromkeys(["setting", *(name for names in defaults.values() for name in names)])
    settings.require_known("parameter", parameters, valid)
    values = {notebook: _values(parameters, defaults[notebook]) for notebook in notebooks}

    BUILD.mkdir(exist_ok=True)
    report = []
    with Interrupt() as interrupt, kernel.own_environment(setting):
        for notebook in notebooks:
            if interrupt.requested:
                break
            started = time.perf_counter()
            try:
                _execute(notebook, setting, values[notebook], replace, interrupt)
                status = "ok"
            except (papermill.PapermillException, RuntimeError) as error:  # or a dead kernel
                status = "stopped" if interrupt.requested else "FAILED"
                if not interrupt.requested:
                    print(error, file=sys.stderr)
            report.append((notebook.stem, time.perf_counter() - started, status))
        for name, seconds, status in report:
            print(f"{name:<28}{seconds:6.0f} s  {status}")
    if interrupt.requested:
        raise KeyboardInterrupt
    return all(status == "ok" for *_, status in report)


def _require_separate_results(notebooks: list[Path]) -> None:
    names = [notebook.name for notebook in notebooks]
    for notebook in notebooks:
        result = BUILD / notebook.name
        if result.exists() and any(map(result.samefile, notebooks)):
            raise ValueError(f"The run would write over its input, {result}. Copy that elsewhere.")
        if names.count(notebook.name) > 1:
            raise ValueError(f"Two of the notebooks would write {result}. Run them one at a time.")


def _literal(path: Path) -> str:
    """Papermill takes a path for a format string."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _defaults(notebook: Path) -> dict[str, str]:
    try:
        copies.read(notebook.read_bytes())  # Papermill has no one error for a damaged file.
        found = papermill.inspect_notebook(_literal(notebook))
    except ValueError as error:
        raise ValueError(f"{notebook} can't be run: {error}") from error
    return {name: details["default"] for name, details in found.items()}


def _values(parameters: dict[str, str], defaults: dict[str, str]) -> dict[str, Any]:
    """The parameters that a notebook has. With `setting = None` it reads COURSE_SETTING itself."""
    return {
        name: _value(name, text, defaults[name])
        for name, text in parameters.items()
        if name in defaults and (name, defaults[name]) != ("setting", "None")
    }


def _value(name: str, text: str, default: str) -> Any:
    """Text stays text where the default is text, so that a folder may be called 2024."""
    if default.startswith(("'", '"')):
        return text
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise ValueError(f"{name} takes a value like those in {default}, not {text!r}.") from None


def _execute(
    notebook: Path, setting: str, parameters: dict[str, Any], replace: bool, interrupt: Interrupt
) -> None:
    before = _state(notebook) if replace else None
    # Committed outputs must not depend on the files in the instructor's folder, nor add to them.
    with tempfile.TemporaryDirectory() as empty:
        executed = papermill.execute_notebook(
            _literal(notebook),
            _literal(BUILD / notebook.name),
            parameters,
            kernel_name="python3",
            cwd=empty if replace else None,
            progress_bar={"desc": notebook.stem, "unit": "cell"},
            request_save_on_cell_execute=False,
            **interrupt.options(),
        )
    interrupt.check()
    # Papermill calls it a success when a cell ends the run with `sys.exit()`.
    if executed.metadata.papermill.get("exception"):
        raise RuntimeError(f"{notebook} exited before its end.")
    if not replace:
        _keep_reports(executed)
    if replace:
        if _state(notebook) != before:
            raise RuntimeError(
                f"{notebook}, or a cell that it borrows, was edited during the run, "
                "so it is left as it is."
            )
        source = nbformat.read(notebook, as_version=4)
        outputs.merge(source, executed, setting)
        files.write_notebook(notebook, source)


def _keep_reports(executed: nbformat.NotebookNode) -> None:
    """Save the executed notebook beside each export that it made, as `export.save_report` asks."""
    for output in (output for cell in executed.cells for output in cell.get("outputs", [])):
        name = output.get("metadata", {}).get("keep_notebook_as")
        if name and not Path(name).exists():
            files.write_notebook(Path(name), executed)
            print(f"The report is {name}.")


def _state(notebook: Path) -> tuple[bytes, str]:
    try:
        return notebook.read_bytes(), outputs.code_digest(nbformat.read(notebook, as_version=4))
    except (SyntaxError, ValueError) as error:  # The digest reads the code for what it borrows.
        raise RuntimeError(f"{notebook}: {type(error).__name__}: {error}") from error
