"""Run one submission's steps, in a process of its own, and report on each as it ends."""

import ast
import importlib
import json
import os
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import numpy.testing  # noqa: F401 (It is guarded, so it must be there from the start.)

from lenet_to_swin.grading.plans import Step
from utils import exercises

Names = dict[str, Any]
Watched = list[tuple[Names, str, object]]

CHANGED = "it changes the checks, or a library that they use"
_GUARDED = ("builtins", "numpy", "numpy.testing", "utils.exercises", __name__)


def run(steps: list[Step], folder: str, pipe: Connection) -> None:
    """Send [passed, remark] after each step. A step that raises stops nothing but itself."""
    os.chdir(folder)
    os.environ["MPLBACKEND"] = "Agg"
    sink = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(sink, descriptor)
    names: Names = {"__name__": "submission", "display": print}
    given: Names = {}
    for step in steps:
        if step.kind == "exercise":
            importlib.import_module(f"utils.exercises.lesson{int(step.name.split('.')[0]):02}")
    watched, send = _watch(), pipe.send_bytes
    send(b"ready")
    for step in steps:
        if step.kind == "given":  # in names of its own, which no answer can rebind
            fault = _attempt(lambda: exec(step.source, given))  # noqa: B023
            names |= given
        else:
            fault = _STEPS[step.kind](step, names, given)
        for place, name, original in watched:
            if place.get(name) is not original:
                place[name], fault = original, CHANGED
        send(json.dumps([not fault, fault[:500]]).encode())


def _watch() -> Watched:
    modules = [
        vars(module)
        for name, module in list(sys.modules.items())
        if name in _GUARDED or name.startswith("utils.exercises.")
    ]
    return [
        (place, name, value)
        for place in modules
        for name, value in list(place.items())
        if callable(value) and name != "__import__"
    ]


def _attempt(work: Callable[[], object]) -> str:
    """What went wrong, or nothing."""
    try:
        work()
    except NotImplementedError:
        return "not attempted"
    except BaseException as error:  # `sys.exit()` too
        return f"{type(error).__name__}: {' '.join(str(error).split())}".removesuffix(": ")
    return ""


def _answer(step: Step, names: Names, _: Names) -> str:
    """Each statement apart, so that a student's own failing trial loses no definition after it."""
    statements: list[ast.stmt] = []
    for source in step.helpers:
        _attempt(lambda: exec(source, names))  # noqa: B023
    faults = [_attempt(lambda: statements.extend(ast.parse(step.source).body))]
    for statement in statements:
        code = ast.Module([statement], [])
        faults.append(_attempt(lambda: exec(compile(code, step.name, "exec"), names)))  # noqa: B023
    return next(filter(None, faults), "")


def _test(step: Step, names: Names, given: Names) -> str:
    _seed()
    return _attempt(lambda: exec(step.source, names | given))


def _exercise(step: Step, names: Names, given: Names) -> str:
    passed: dict[str, Any] = {}
    names.pop(step.variable, None)  # An earlier exercise may have used the name.
    names["check"] = passed.__setitem__
    fault = _answer(step, names, given)
    if step.name not in passed and step.variable not in names:
        return fault or f"the cell sets no {step.variable}"
    _seed()
    said: list[str] = []
    answer = passed.get(step.name, names.get(step.variable))
    fault = _attempt(lambda: said.append(exercises.verdict(step.name, answer)))
    if fault or said == ["correct!"]:
        return fault
    return "not attempted" if said[0].startswith("not solved") else said[0]


def _seed() -> None:
    """The same answer gets the same mark each time."""
    if "keras" in sys.modules:
        sys.modules["keras"].utils.set_random_seed(0)
    sys.modules["numpy"].random.seed(0)


_STEPS = {"answer": _answer, "test": _test, "exercise": _exercise}
