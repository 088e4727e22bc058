"""Mark a class's submissions, into a table and a page of feedback for each student."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from tqdm import tqdm

from lenet_to_swin import files, spreadsheet
from lenet_to_swin.grading import limits, plans, submissions
from utils import lessons


class Marked(NamedTuple):
    file: str
    plan: plans.Plan
    outcomes: list[limits.Outcome]

    @property
    def points(self) -> float:
        return sum(outcome.step.points for outcome in self.outcomes if outcome.passed)

    @property
    def out_of(self) -> float:
        return sum(outcome.step.points for outcome in self.outcomes)


class Result(NamedTuple):
    works: dict[str, Marked]
    notes: list[str]


def grade(place: Path, source: Path, output: Path, bounds: limits.Limits, jobs: int) -> Path:
    """Write marks.csv and feedback/ into `output`, or beside it if it has been used."""
    assignments = sorted(source.glob("*/*.ipynb"))
    works = [path.stem for path in (*assignments, *lessons.every())]
    students = submissions.find(place, works)
    if not students:
        raise ValueError(f"There are no submissions in {place}.")
    output = files.unused(output) if output.exists() and any(output.iterdir()) else output
    (output / "feedback").mkdir(parents=True)
    print(f"Running the code of {len(students)} students, with your rights.", file=sys.stderr)

    results = {}
    with ThreadPoolExecutor(jobs) as pool:
        try:
            done = pool.map(lambda handed: _result(handed, assignments, bounds), students.values())
            for student, result in zip(students, tqdm(done, total=len(students)), strict=True):
                results[student] = result
                _write_feedback(output / "feedback", student, result)
        except BaseException:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    spreadsheet.write(output / "marks.csv", _table(results, works))
    return output


def _result(
    handed: list[submissions.Handed], assignments: list[Path], bounds: limits.Limits
) -> Result:
    result = Result({}, [])
    for file in handed:
        notebook = submissions.read(file)
        try:
            plan = plans.plan(notebook, assignments) if isinstance(notebook, NotebookNode) else None
        except (RecursionError, ValueError) as error:  # such as a number with 5,000 digits
            notebook = f"its code is past Python's limits ({type(error).__name__})"
        if isinstance(notebook, str):
            result.notes.append(f"{file.name} can't be read: {notebook}.")
        elif plan:
            marked = Marked(file.name, plan, limits.outcomes(plan, bounds))
            if earlier := result.works.get(plan.work):
                marked = max(earlier, marked, key=lambda each: each.points)
                result.notes.append(f"{plan.work} was handed in again. The best counts.")
            result.works[plan.work] = marked
        elif notebook:
            result.notes.append(f"{file.name} is none of the lessons or assignments at hand.")
    for work, marked in result.works.items():
        result.notes.extend(
            f"{work}, {outcome.step.name}: {outcome.remark}."
            for outcome in marked.outcomes
            if outcome.remark.startswith(("stopped", "Python crashed", "it changes"))
            or (outcome.step.kind == "given" and not outcome.passed)
        )
    if not result.works and not result.notes:
        result.notes.append(f"No notebook was handed in, only {handed[0].name}.")
    return result


def _table(results: dict[submissions.Student, Result], works: list[str]) -> list[list[object]]:
    """A column for each work that anyone handed in. It is empty for a student who didn't."""
    seen = {work: marked for result in results.values() for work, marked in result.works.items()}
    columns = [work for work in works if work in seen]
    headings = [f"{work} (of {seen[work].out_of:g})" for work in columns]
    rows: list[list[object]] = [["student", "id", "total", *headings, "to mark by hand", "notes"]]
    for student, (marks, notes) in results.items():
        points = [marks[work].points if work in marks else None for work in columns]
        by_hand = sum(worth for marked in marks.values() for _, worth, _ in marked.plan.by_hand)
        rows.append([*student, sum(filter(None, points)), *points, by_hand, " ".join(notes)])
    return rows


def _write_feedback(folder: Path, student: submissions.Student, result: Result) -> None:
    lines = [" ".join(student).strip(), *result.notes]
    for work, marked in sorted(result.works.items()):
        lines += ["", f"{work}: {marked.points:g} of {marked.out_of:g} (from {marked.file})"]
        for step, passed, remark in sorted(marked.outcomes, key=_place):
            if step.points:
                lines.append(
                    f"  {step.name}: {step.points * passed:g} of {step.points:g}. {remark}"
                )
            elif remark:
                lines.append(f"  The cell {step.name}: {remark}")
        for name, points, answer in marked.plan.by_hand:
            lines.append(f"  {name}: {points:g} to be marked by hand. Your answer:")
            lines += [f"    > {line}" for line in answer.splitlines()]
    name = re.sub(r"[^\w-]+", "_", " ".join(student)).strip("_")[:50] or "student"
    path = folder / f"{name}.txt"
    text = "".join(f"{line.rstrip()}\n" for line in lines)
    files.write(files.unused(path) if path.exists() else path, text.encode("utf-8", "replace"))


def _place(outcome: limits.Outcome) -> int:
    """Exercises by number, and an assignment's cells as they come."""
    return int(outcome.step.name.split(".")[1]) if outcome.step.kind == "exercise" else 0
