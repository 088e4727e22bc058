"""Read the photos' labels from a table: a CSV, as a person or a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import chardet

from utils.images import layout, names

MAX_BYTES = 200 * 10**6
SUFFIXES = (".csv", ".tsv")

_LABEL_WORD = re.compile(
    "labels?|class(e|es|name)?|categor(y|ies|ia|ie)|target|species|breed|kind|type|diagnosis|tag|y|"
    "clase|klasse|etiqueta|kategorie"
)
_SPLIT_WORDS = {"split", "set", "subset", "partition", "usage", "stage"}
_BLANK = {"", "n/a", "#n/a", "na", "nan", "null", "?"}
_EXTENSION = re.compile(r"\.(jpe?g|png|webp|avif|hei[cf]|gif|bmp|tiff?|ppm|jp2|psd)$")

Rows = dict[int, list[str]]  # by line


class Labelled(NamedTuple):
    """What a table says of each photo, why it gives no label for some others, and notes."""

    labels: dict[Path, str]
    splits: dict[Path, str]
    unlabelled: dict[Path, str]
    notes: list[str]


def read(table: Path, root: Path, photos: list[Path]) -> Labelled:
    """The column that names the photos is found by its content, and the labels' by its heading."""
    finder = _Finder(root, photos)
    rows, column = max(
        ((rows, column) for rows in _readings(table) for column in _columns(rows)),
        key=lambda pair: (finder.count(*pair), len(_columns(pair[0])) > 1),
        default=({}, 0),
    )
    if not finder.count(rows, column):
        raise ValueError(
            f"No column of {table.name} names a photo in {root}, such as {photos[0].name!r}. It "
            "should be a CSV file, with one column of file names and one of labels."
        )
    headings, rows = _headings(rows, column, finder)
    label_column, split_column = _choose(table, headings, rows, column)

    found, orphans = Labelled({}, {}, {}, []), []
    for line, row in rows.items():
        files = finder.find(row[column])
        if len(files) > 1:
            some = layout.listed(file.relative_to(root).as_posix() for file in files)
            raise ValueError(
                f"Line {line} of {table.name} names {row[column]!r}, which could be {some}. Give "
                "the folder and the extension too."
            )
        if not files:
            orphans.append(f"line {line}, {row[column]!r}")
            continue
        file, label = files[0], row[label_column]
        if label.casefold() in _BLANK:
            found.unlabelled[file] = f"line {line} of {table.name} gives it no label"
        elif found.labels.setdefault(file, label).casefold() != label.casefold():
            found.unlabelled[file] = f"{table.name} gives it a second label, on line {line}"
        if split_column is not None and (role := names.parse(row[split_column]).role):
            found.splits[file] = role
    for file in found.unlabelled:
        found.labels.pop(file, None)
    missing = [file for file in photos if file not in found.labels and file not in found.unlabelled]
    found.unlabelled.update(dict.fromkeys(missing, f"{table.name} has no row for it"))

    heading = repr(headings[label_column]) if headings[label_column] else label_column + 1
    found.notes.append(f"The labels are from column {heading} of {table.name}.")
    if orphans:
        some = "; ".join(orphans[:100]) + "; and more" * (len(orphans) > 100)
        found.notes.append(f"Rows that name no photo: {len(orphans):,} ({some}).")
    if missing:
        found.notes.append(f"Photos that have no row, and are skipped: {len(missing):,}.")
    return found


class _Finder:
    """From a cell's text to the photos that it may mean."""

    def __init__(self, root: Path, photos: list[Path]) -> None:
        self._paths = {file: _parts(file.relative_to(root).as_posix()) for file in photos}
        self._exact = {file.relative_to(root).as_posix(): file for file in photos}
        self._by_name = defaultdict(list)
        for file, parts in self._paths.items():
            # A table may leave off the extension, and a spreadsheet drops a number's first zeros.
            stem = Path(parts[-1]).stem
            for name in {parts[-1], stem, stem.lstrip("0") or "0" if stem.isdigit() else stem}:
                self._by_name[name].append(file)

    def find(self, text: str) -> list[Path]:
        """Of the photos with that name, those that agree with the most of its folders."""
        if text in self._exact:
            return [self._exact[text]]
        *folders, name = _parts(text)
        depths = {}
        for file in self._by_name.get(name, ()):
            pairs = list(zip(reversed(folders), reversed(self._paths[file][:-1]), strict=False))
            if all(theirs == ours for theirs, ours in pairs):
                depths[file] = len(pairs)
        deepest = max(depths.values(), default=0)
        return [file for file, depth in depths.items() if depth == deepest]

    def count(self, rows: Rows, column: int) -> int:
        """How many different photos a column names."""
        return len({tuple(self.find(row[column])[:1]) for row in rows.values()} - {()})


def _parts(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", text).casefold()
    return [part for part in re.split(r"[/\\]", plain) if part not in ("", ".", "..")] or [""]


def _readings(table: Path) -> list[Rows]:
    """The rows that are not empty, under each separator that the file holds."""
    if table.stat().st_size > MAX_BYTES:
        raise ValueError(f"{table.name} is over the limit of {MAX_BYTES // 10**6} MB for labels.")
    content = table.read_bytes()
    encoding = chardet.detect(content)["encoding"]
    if encoding is None or content.startswith(b"PK\3\4"):
        raise ValueError(f"{table.name} is empty, or is not text. Save the labels as a CSV file.")
    text, readings = content.decode(encoding, "replace"), []
    for separator in [separator for separator in ",;\t| " if separator in text]:
        reader = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
        try:
            rows = dict(enumerate(([*map(_plain, row)] for row in reader), 1))
        except csv.Error as error:
            raise ValueError(f"Line {reader.line_num} of {table.name}: {error}.") from error
        width = max(map(len, rows.values()))
        readings.append({n: row + [""] * (width - len(row)) for n, row in rows.items() if any(row)})
    return readings


def _plain(cell: str) -> str:
    """Without the padding of a fixed-width export, and on one line."""
    return " ".join(cell.replace("\0", "").split())


def _columns(rows: Rows) -> range:
    return range(len(next(iter(rows.values()), [])))


def _headings(rows: Rows, column: int, finder: _Finder) -> tuple[list[str], Rows]:
    """The headings, if there are any, and the rows below them. A title may stand above."""
    first = next(line for line, row in rows.items() if finder.find(row[column]))
    above = [
        line
        for line, row in rows.items()
        if line < first and not re.search(rf"\d|{_EXTENSION.pattern}", row[column].casefold())
    ]
    above = [line for line in above if sum(map(bool, rows[line])) > 1] or above
    headings = rows[above[-1]] if above else [""] * len(_columns(rows))
    start = above[-1] if above else 0
    return headings, {n: row for n, row in rows.items() if n > start and row != headings}


def _choose(table: Path, headings: list[str], rows: Rows, column: int) -> tuple[int, int | None]:
    """The column of labels, and that of splits if there is one."""
    words = [set(names.words(heading)) for heading in headings]
    values = {c: {row[c] for row in rows.values()} - {""} for c in _columns(rows) if c != column}
    others = [c for c in values if values[c] or any(map(_LABEL_WORD.fullmatch, words[c]))]
    splits = [
        c
        for c in others
        if (words[c] & _SPLIT_WORDS or not headings[c])
        and values[c]
        and all(names.parse(value).role for value in values[c])
    ]
    others = [c for c in others if c not in splits]
    for fitting in (
        [c for c in others if words[c] in ({"label"}, {"labels"})],
        [c for c in others if any(map(_LABEL_WORD.fullmatch, words[c]))],
        [c for c in others if len(values[c]) < len(rows)],  # not the rows' own numbers
        others,
    ):
        if len(fitting) == 1 and not values[fitting[0]]:
            break
        if len(fitting) == 1:
            return fitting[0], next(iter(splits), None)
        if fitting:
            some = layout.listed(headings[c] or f"number {c + 1}" for c in fitting)
            raise ValueError(
                f"It is unclear which column of {table.name} holds the labels: {some}. Give that "
                'one, and no other, the heading "label".'
            )
    raise ValueError(f"{table.name} has file names, but no column of labels.")
