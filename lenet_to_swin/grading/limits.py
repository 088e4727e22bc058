"""Run a plan under limits of time and memory. A step that passes one fails, and the rest go on."""

import contextlib
import functools
import json
import multiprocessing
import os
import tempfile
import threading
import time
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext
from typing import NamedTuple

import psutil

from lenet_to_swin.grading import worker
from lenet_to_swin.grading.plans import Plan, Step

MOST_STOPS = 3  # for one notebook


class Limits(NamedTuple):
    seconds: float = 300  # for one cell
    gigabytes: float = 4


class Outcome(NamedTuple):
    step: Step
    passed: bool
    remark: str


class _Stopped(Exception):
    pass


cancelled = threading.Event()


def outcomes(plan: Plan, limits: Limits) -> list[Outcome]:
    """One for each step. After a stop, a new process runs what later steps need, and goes on."""
    found: dict[Step, Outcome] = {}
    stopped: list[Step] = []
    while len(found) < len(plan.steps) and len(stopped) < MOST_STOPS:
        steps = [
            s for s in plan.steps if s not in stopped and not (s in found and s.kind == "test")
        ]
        stopped += _run(steps, limits, found)
    rest = f"not run, since {MOST_STOPS} cells before it had to be stopped"
    done = [found.get(step, Outcome(step, False, rest)) for step in plan.steps]
    return done + [Outcome(step, False, "not attempted") for step in plan.blank]


@functools.cache
def _context() -> BaseContext:
    """Where it can, one process imports TensorFlow, which takes seconds, and the others copy it."""
    for name in ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")  # Submissions run side by side, one on each core.
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([worker.__name__, "lenet_to_swin.grading.preload"])
    return context


def _run(steps: list[Step], limits: Limits, found: dict[Step, Outcome]) -> list[Step]:
    """Add each step's outcome to `found`, and return the step that had to be stopped, if any."""
    ours, theirs = _context().Pipe(duplex=False)
    with ours, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        child = _context().Process(target=worker.run, args=(steps, folder, theirs))  # type: ignore[attr-defined]
        child.start()
        theirs.close()
        family = {psutil.Process(child.pid)}
        try:
            ours.recv_bytes()  # The time to start is not the student's.
            for step in steps:
                try:
                    found.setdefault(step, Outcome(step, *_wait(ours, family, limits)))
                except _Stopped as why:
                    found[step] = Outcome(step, False, str(why))
                    return [step]
        finally:
            _memory(family)
            for process in family:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            child.join()
    return []


def _wait(pipe: Connection, family: set[psutil.Process], limits: Limits) -> tuple[bool, str]:
    deadline = time.monotonic() + limits.seconds
    while not pipe.poll(0.05):
        if cancelled.is_set():
            raise KeyboardInterrupt
        if time.monotonic() > deadline:
            raise _Stopped(f"stopped after {limits.seconds:g} seconds")
        if _memory(family) > limits.gigabytes * 1e9:
            raise _Stopped(f"stopped at {limits.gigabytes:g} GB of memory")
    try:
        passed, remark = json.loads(pipe.recv_bytes(10_000))
    except (EOFError, OSError, ValueError, TypeError):
        raise _Stopped("Python crashed, or was ended") from None
    return passed is True, str(remark)


def _memory(family: set[psutil.Process]) -> int:
    """The bytes that some processes hold. Any that they have started join the family."""
    total = 0
    for process in list(family):
        with contextlib.suppress(psutil.Error):
            family.update(process.children())
            total += process.memory_info().rss
    return total
