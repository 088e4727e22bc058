"""Write a CSV file in which names stay text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lenet_to_swin import files

# A formula; or what would become another number or a date, as 007, 1e5 and 3-4 do.
_CHANGES = re.compile(
    r"\s*[-=+@＝＋－＠].*|[\t\r\n].*|(?!(0|[1-9]\d{0,10})\Z)\d[\d.,:/eE+% -]*", re.DOTALL
)


def text(rows: Iterable[Sequence[object]]) -> str:
    """An apostrophe goes before each piece of text that a spreadsheet would not leave alone."""
    buffer = io.StringIO()
    rows = iter(rows)
    csv.writer(buffer).writerow(map(_guarded, next(rows)))
    # In quotes, a ";" in a name starts no new cell where that is the spreadsheet's separator.
    csv.writer(buffer, quoting=csv.QUOTE_STRINGS).writerows(map(_guarded, row) for row in rows)
    return buffer.getvalue()


def write(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    """Write a new file, numbered if `path` exists. Excel needs the mark to read it as UTF-8."""
    content = text(rows)
    path = files.unused(path) if path.exists() else path
    files.write(path, content.encode("utf-8" if content.isascii() else "utf-8-sig", "replace"))
    return path


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _CHANGES.fullmatch(value) else value
