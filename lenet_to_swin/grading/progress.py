"""Show a student which exercises are solved, by checking the answers that are saved in `work/`."""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lenet_to_swin import copies
from lenet_to_swin.grading import limits, plans
from utils import cache, exercises, lessons


def show(work: Path) -> None:
    if not any((work / path.name).is_file() for path in lessons.every()):
        raise ValueError(f"There are no lessons in {work}. `lenet-to-swin lab` makes your copies.")
    solved = total = 0
    following = ""
    for name, remarks, fault in _lessons(work):
        done = [number for number, remark in remarks.items() if not remark]
        tried = [
            number for number, remark in remarks.items() if remark not in ("", "not attempted")
        ]
        details = fault or "; ".join(
            f"{word} {', '.join(numbers)}"
            for word, numbers in (("solved", done), ("not yet right", tried))
            if numbers
        )
        print(f"{name:<28}{len(done)} of {len(remarks)}  {details}".rstrip(), flush=True)
        solved, total = solved + len(done), total + len(remarks)
        if not following and (first := next(filter(remarks.get, remarks), None)):
            following = f"Next: exercise {first}, in {name}.ipynb: {fault or remarks[first]}"
    print(f"\n{solved} of {total} solved. {following or 'That is all of them.'}")


def _lessons(work: Path) -> Iterator[tuple[str, dict[str, str], str]]:
    """Each lesson, what is wrong with each of its answers, and why its file can't be read."""
    for path in lessons.every():
        try:
            cells, fault = copies.read((work / path.name).read_bytes()).cells, ""
        except (OSError, copies.Damaged) as error:
            cells, fault = [], f"your copy can't be read: {getattr(error, 'strerror', error)}"
        plan = plans.lesson(cells, path)
        remarks = {step.name: "not attempted" for step in plan.blank}
        if plan.steps:  # Only a lesson whose answers have changed is checked again.
            check = functools.partial(_remarks, plan)
            remarks |= dict(cache.array(f"progress/{_checks()}{plan.steps}", check).tolist())
        yield path.stem, dict(sorted(remarks.items(), key=lambda r: int(r[0].split(".")[1]))), fault


def _remarks(plan: plans.Plan) -> np.ndarray:
    outcomes = limits.outcomes(plan, limits.Limits())
    return np.array([(step.name, remark) for step, _, remark in outcomes if step.points])


@functools.cache
def _checks() -> str:
    return "".join(map(cache.file_digest, sorted(Path(exercises.__file__).parent.glob("*.py"))))
