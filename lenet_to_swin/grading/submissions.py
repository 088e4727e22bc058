"""Find each student's notebooks in what a learning platform hands over."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from lenet_to_swin import copies
from utils.images import files

MAX_BYTES = 100 * 10**6
_PLATFORMS = [
    r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_.*",  # Moodle
    r".+?_(?P<name>[^_]+)_attempt_\d{4}(-\d\d){5}.*(?P<id>)",  # Blackboard
    r"(?P<id>\d+-\d+) - (?P<name>.+?) - .*",  # Brightspace
    r"(?P<name>[^_]+)(_LATE|_late)?_(?P<id>\d{3,})_\d{3,}_.*",  # Canvas
]


class Student(NamedTuple):
    name: str
    id: str


class Handed(NamedTuple):
    """A file that a student handed in, by its name there, and any reason that it can't be read."""

    name: str
    path: Path
    fault: str = ""


def find(place: Path, works: list[str]) -> dict[Student, list[Handed]]:
    """A student is a folder, a zip, or a part of a file's name. `works` name the notebooks."""
    if place.suffix == ".ipynb" and place.is_file():
        return {Student(place.stem, ""): [Handed(place.name, place)]}
    root, found, faults, _ = files.listed(place)
    parts = {file: file.relative_to(root).parts for file in found}
    while _is_wrapped(list(parts.values()), works):
        parts = {file: own[1:] for file, own in parts.items()}
    students: dict[Student, list[Handed]] = defaultdict(list)
    for file, own in parts.items():
        handed = Handed("/".join(own), file, faults.get(file, ""))
        if len(own) == 1 and file.suffix.lower() in (".html", ".csv", ".yml"):
            continue  # the platform's own index
        students[_student(own[0], len(own) > 1, works)] += _opened(handed)
    return dict(sorted(students.items(), key=lambda item: (item[0].name.casefold(), item[0].id)))


def _is_wrapped(paths: list[tuple[str, ...]], works: list[str]) -> bool:
    """One folder holds all the rest, and it isn't a lone student's."""
    if len({own[0] for own in paths}) != 1 or min(map(len, paths)) < 2:
        return False
    if any(re.fullmatch(pattern, paths[0][0]) for pattern in _PLATFORMS):
        return False
    return not any(Path(own[1]).stem in (*works, "work") for own in paths)


def _student(entry: str, is_folder: bool, works: list[str]) -> Student:
    for pattern in _PLATFORMS:
        if match := re.fullmatch(pattern, entry):
            return Student(match["name"], match["id"])
    if is_folder:
        return Student(entry, "")
    stem = re.sub(r"(?i)(\.ipynb)?(\.\w{1,5})?$", "", entry, count=1)
    work = rf"(?i)[ _.-]*({'|'.join(map(re.escape, works))})(-Copy\d+|-\d| ?\(\d\))?[ _.-]*"
    return Student(re.sub(work, "", stem) or stem, "")


def _opened(handed: Handed) -> Iterator[Handed]:
    """A student's own zip gives its members, and any other file itself."""
    if handed.fault or handed.path.suffix.lower() != ".zip":
        yield handed
        return
    try:
        root, found, faults, _ = files.listed(handed.path)
    except ValueError:
        root, found = handed.path, []
    if not found:
        yield handed._replace(fault="the zip is damaged, empty or too large")
    for file in found:
        yield Handed(
            f"{handed.name}/{file.relative_to(root).as_posix()}", file, faults.get(file, "")
        )


def read(handed: Handed) -> NotebookNode | str | None:
    """The notebook, under any name; or why it is none; or nothing, if it never claimed to be."""
    claims = ".ipynb" in handed.path.name.lower() or handed.path.suffix.lower() == ".zip"
    try:
        if handed.fault or not handed.path.is_file():
            fault = handed.fault or "it is not a regular file"
        elif handed.path.stat().st_size > MAX_BYTES:
            fault = f"it is over the limit of {MAX_BYTES // 10**6} MB"
        else:
            return copies.read(handed.path.read_bytes())
    except (OSError, copies.Damaged, RecursionError) as error:
        fault = str(error)
    return fault if claims else None
