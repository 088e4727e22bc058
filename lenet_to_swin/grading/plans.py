"""Decide what to run for a submission: the student's answers, amid the course's own checks.

Nothing else is taken from the student's file, so no edited check or saved output has any effect.
"""

import ast
import builtins
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lenet_to_swin import matching
from utils import lessons


@dataclass(frozen=True)
class Step:
    """Code to run. An "answer" is the student's, and an "exercise" is one with a check."""

    kind: str  # "given", "answer", "test" or "exercise"
    name: str
    source: str
    points: float = 0
    variable: str = ""  # what the course's cell passes to `check`
    helpers: tuple[str, ...] = ()  # the student's earlier statements, for the names that it lacks


@dataclass
class Plan:
    work: str  # The lesson's or the assignment's name.
    steps: list[Step] = field(default_factory=list)
    blank: list[Step] = field(default_factory=list)  # Not attempted, so not run.
    by_hand: list[tuple[str, float, str]] = field(default_factory=list)  # name, points, answer


def plan(submitted: NotebookNode, assignments: list[Path]) -> Plan | None:
    """The plan for the work that the notebook's content is most like, whatever it is called."""
    cells = submitted.cells
    found = [(len(_answers(cells, _cells(path))), path) for path in assignments]
    numbers = {number for cell in cells if (number := matching.exercise(cell))}
    found += [(len(numbers & _exercises(_cells(path)).keys()), path) for path in lessons.every()]
    count, path = max(found, key=lambda pair: pair[0])
    if not count:
        return None
    return _assignment(cells, path) if path in assignments else lesson(cells, path)


@functools.cache
def _cells(path: Path) -> list[NotebookNode]:
    return nbformat.read(path, 4).cells


def _exercises(cells: list[NotebookNode]) -> dict[tuple[int, int], NotebookNode]:
    tagged = (cell for cell in cells if "exercise" in cell.metadata.get("tags", []))
    return {number: cell for cell in tagged if (number := matching.exercise(cell))}


def lesson(cells: list[NotebookNode], path: Path) -> Plan:
    """One point for each exercise. The lesson's `model` cells are given."""
    result, given = Plan(path.stem), "\n\n".join(lessons.model_cells(path.stem))
    for number, own in _exercises(_cells(path)).items():
        name = "{}.{}".format(*number)
        theirs = [cell for cell in cells if matching.exercise(cell) == number]
        theirs = theirs or [cell for cell in cells if cell.id == own.id]
        edited = [cell for cell in theirs if cell.source.split() != own.source.split()]
        if not edited:
            result.blank.append(Step("exercise", name, "", 1))
            continue
        (variable,) = re.findall(r'check\("[\d.]+", (\w+)\)', own.source)
        source, helpers = _python(edited[-1]), _helpers(cells, edited[-1], given + "\ncheck = 0")
        result.steps.append(Step("exercise", name, source, 1, variable, helpers))
    if result.steps:
        result.steps.insert(0, Step("given", "the lesson's models", given))
    return result


def _assignment(cells: list[NotebookNode], path: Path) -> Plan:
    result, answers, given = Plan(path.stem), _answers(cells, _cells(path)), ""
    for own in _cells(path):
        about = own.metadata.get("nbgrader", {})
        name, points = about.get("grade_id", ""), about.get("points", 0)
        if about.get("solution") and about.get("grade") or about.get("task"):
            result.by_hand.append((name, points, answers[name].source if name in answers else ""))
        elif about.get("solution"):
            if theirs := answers.get(name):
                helpers = _helpers(cells, theirs, given)
                result.steps.append(Step("answer", name, _python(theirs), helpers=helpers))
        elif about.get("grade"):
            result.steps.append(Step("test", name, own.source, points))
        elif own.cell_type == "code" and "install" not in own.metadata.get("tags", []):
            result.steps.append(Step("given", name, own.source))
        if own.cell_type == "code" and not about.get("grade"):
            given += f"\n{own.source}"
    if not any(step.points for step in result.steps):
        result.steps = []
    return result


def _answers(cells: list[NotebookNode], course: list[NotebookNode]) -> dict[str, NotebookNode]:
    """The student's cell for each of the course's: by nbgrader's id, its id, or what it defines."""
    found = {}
    for own in course:
        about = own.metadata.get("nbgrader", {})
        if not about.get("solution"):
            continue
        name, defined = about["grade_id"], re.search(r"(?m)^(def|class) \w+\(", own.source)
        kin = [cell for cell in cells if cell.cell_type == own.cell_type]
        marked = [cell for cell in kin if _grade_id(cell) == name or cell.id == own.id]
        defining = [cell for cell in kin if defined and defined[0] in cell.source]
        if marked or defining:  # As when it is run, the last definition holds.
            found[name] = (defining or marked)[-1]
    return found


def _grade_id(cell: NotebookNode) -> object:
    about = cell.metadata.get("nbgrader")
    return about.get("grade_id") if isinstance(about, dict) else None


def _python(cell: NotebookNode) -> str:
    """Without IPython's magics and shell commands."""
    return re.sub(r"(?m)^([ \t]*)(%%?|!)[A-Za-z].*", r"\1pass", cell.source)


def _helpers(cells: list[NotebookNode], answer: NotebookNode, given: str) -> tuple[str, ...]:
    """The last statement above an answer to set each name that it needs, and that isn't given."""
    above = cells[: next(index for index, cell in enumerate(cells) if cell is answer)]
    statements = [s for c in above if c.cell_type == "code" for s in _statements(_python(c))]
    own = _statements(_python(answer))
    known = {name for s in (*_statements(given), *own) for name in _bound(s)} | set(dir(builtins))
    needed, chosen = {name for s in own for name in _read(s)} - known, []
    for statement in reversed(statements):
        if needed & (bound := set(_bound(statement))):
            chosen.append(ast.unparse(statement))
            needed = (needed - bound) | (_read(statement) - known)
    return tuple(reversed(chosen))


@functools.lru_cache(4096)
def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _read(statement: ast.stmt) -> set[str]:
    """The names that a statement takes from outside itself."""
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names if isinstance(node.ctx, ast.Load)} - local


def _bound(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            yield from ((alias.asname or alias.name).partition(".")[0] for alias in aliases)
        case ast.Assign() | ast.AnnAssign():
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            yield from (node.id for node in names if isinstance(node.ctx, ast.Store))
