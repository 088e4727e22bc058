"""Classify a photo, a folder or a zip with an export of lesson 16, into a table."""

import itertools
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tqdm import tqdm

from lenet_to_swin import spreadsheet
from utils import classifier
from utils.images import files, loading


def predict(model: Path, photos: Path, output: Path | None) -> None:
    """Write the table to `output`, or print it. What can't be read is listed, and has no row."""
    loaded = classifier.Classifier(model)
    if output:
        _require_writable(output)
    root, found, faults, notes = files.listed(photos, single=True)
    heading = ["file", "prediction", "probability"] + ["unfamiliar"] * (loaded.known is not None)
    rows = [row[: len(heading)] for row in _rows(loaded, root, found, faults)]
    for note in notes:
        print(note, file=sys.stderr)
    for file, reason in sorted(faults.items()):
        print(f"Skipped {file.relative_to(root).as_posix()!r}: {reason}", file=sys.stderr)
    if not rows:
        raise ValueError(f"No photo could be read in {photos}.")
    if not output:
        sys.stdout.write(spreadsheet.text([heading, *rows]).replace("\r\n", "\n"))
        return
    written = spreadsheet.write(output, [heading, *rows])
    kept = f" {output.name} exists already, and was left as it is." * (written != output)
    print(f"Photos in {written}: {len(rows):,}. Files skipped: {len(faults):,}.{kept}")


def _require_writable(output: Path) -> None:
    """Refuse now, and not after an hour's work."""
    if output.is_dir() or output.suffix.lower() != ".csv":
        raise ValueError(f"The output must be a file name that ends in .csv, not {str(output)!r}.")
    output.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(output.parent, os.W_OK):
        raise ValueError(f"The folder {output.parent} can't be written.")


def _rows(
    loaded: classifier.Classifier, root: Path, found: list[Path], faults: dict[Path, str]
) -> Iterator[Sequence[object]]:
    """One row for each photo. Each other file is added to `faults`."""

    def load(file: Path) -> np.ndarray | str:
        return faults.get(file) or files.or_fault(loaded.load, file)

    bar = tqdm(total=len(found), unit="file", mininterval=0.5 if sys.stderr.isatty() else 10)
    with bar, ThreadPoolExecutor(loading.THREADS) as pool:
        for some in itertools.batched(found, classifier.PHOTOS_AT_ONCE, strict=False):
            results = dict(zip(some, pool.map(load, some), strict=True))
            faults |= {file: fault for file, fault in results.items() if isinstance(fault, str)}
            photos = {file: pixels for file, pixels in results.items() if file not in faults}
            answers = loaded(np.stack(list(photos.values()))) if photos else ((), ())
            for file, probabilities, unfamiliar in zip(photos, *answers, strict=True):
                yield (
                    file.relative_to(root).as_posix(),
                    loaded.class_names[probabilities.argmax()],
                    round(float(probabilities.max()), 4),
                    "yes" if unfamiliar else "no",
                )
            bar.update(len(some))
