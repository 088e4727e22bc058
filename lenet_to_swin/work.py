"""The student's own copies of the lessons, in `work/`: make them, and keep them up to date."""

from pathlib import Path

from filelock import FileLock
from nbformat import NotebookNode

from lenet_to_swin import carry, copies, files, merge, published, versions
from utils import lessons, paths

RECORDS = ".lenet-to-swin"


def folder() -> Path:
    """`work/` in the clone. For an installed package, the one that we are in, or one made here."""
    if paths.IN_CHECKOUT:
        return paths.NOTEBOOKS.with_name("work")
    here = Path.cwd()
    for place in (here, *here.parents):
        if (place / RECORDS).is_dir():
            return place
    in_old_folder = here.name == "notebooks" and carry.has_lessons(here)
    return here.with_name("work") if in_old_folder else here / "work"


def update(work: Path) -> bool:
    """Bring every copy up to date, going on past one that can't be. Returns whether all were."""
    (work / RECORDS).mkdir(parents=True, exist_ok=True)
    with FileLock(work / RECORDS / "lock"):
        known, problems = {}, []
        for path in lessons.every():
            try:
                known[work / path.name] = _Copy(path, work)
            except (OSError, copies.Damaged) as error:
                problems.append(f"The course's {path} is skipped: {error}.")

        def place(file: Path, target: Path) -> Path | None:
            if target in known:
                return known[target].place(file)
            is_the_courses = file.parent == paths.NOTEBOOKS and lessons.is_lesson(file)
            return None if is_the_courses else carry.beside(file, target)

        for message in carry.carry(work, work / RECORDS / "carried.txt", place):
            print(message)
        for path, copy in known.items():
            try:
                copy.update()
            except copies.Damaged as error:
                problems.append(f"{path} is left alone: {error}. Rename it to get a fresh copy.")
            except OSError as error:
                problems.append(f"{path} is left alone: {error}")

    if edited := [copy.path.name for copy in known.values() if copy.has_uncommitted_edits]:
        print(
            f"{paths.NOTEBOOKS} has uncommitted edits in {', '.join(edited)}. Your copies follow "
            "only what is committed. If those edits are your answers, see docs/your-work.md."
        )
    print(*problems, f"Your copies are in {work}.", sep="\n")
    return not problems


class _Copy:
    """The student's copy of one lesson."""

    def __init__(self, lesson: Path, work: Path) -> None:
        self.path, content = work / lesson.name, published.content(lesson)
        self.has_uncommitted_edits = content.splitlines() != lesson.read_bytes().splitlines()
        self._lesson = copies.read(content)
        self._history = versions.History(work / RECORDS, lesson.name, self._lesson)

    def update(self) -> None:
        if not self.path.exists():
            return self._write(self._lesson)
        content = self.path.read_bytes()
        mine = copies.read(content)
        if mine.metadata.get(versions.STAMP) == self._history.present:
            return
        merged, conflicts = merge.merge(self._history.base(mine), mine, self._lesson)
        backup = files.back_up(self.path, content)
        if self.path.read_bytes() != content:
            raise OSError("it was saved during the update. Update again.")
        self._write(merged)
        notes = f' Conflicts: {conflicts}; search it for "Course update".' if conflicts else ""
        print(f"Updated {self.path.name}; the earlier file is backups/{backup.name}.{notes}")

    def place(self, old: Path) -> Path | None:
        """Where a copy of this lesson from an old folder goes. It never displaces other work."""
        if self._is_untouched(old):
            return None
        if old.parent == paths.NOTEBOOKS and (self.path.exists() or not self._is_valid(old)):
            return None  # An instructor edits this file every day.
        if not self._is_valid(old):
            return files.unused(self.path)
        if self.path.exists() and self._is_untouched(self.path):
            files.back_up(self.path, self.path.read_bytes())
            return self.path
        return carry.beside(old, self.path)

    def _is_valid(self, file: Path) -> bool:
        try:
            copies.read(file.read_bytes())
        except copies.Damaged:
            return False
        return True

    def _is_untouched(self, file: Path) -> bool:
        return self._is_valid(file) and self._history.is_untouched(copies.read(file.read_bytes()))

    def _write(self, notebook: NotebookNode) -> None:
        notebook.metadata.pop("course", None)  # It vouches for the course's own outputs.
        notebook.metadata[versions.STAMP] = self._history.present
        files.write_notebook(self.path, notebook)
