"""Run each baseline beside the course's code, and print the ratios as a Markdown table."""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks import own_images
from benchmarks.harness import measure
from benchmarks.table import HEADING, percent, row
from utils import dogs_cats, paths

TRAIN, VALIDATION, TEST = 2000, 1000, 1000
FASHION_EPOCHS = 8
PARTS = ("small-sets", "timm", "vgg", "fashion")
FEWER = " (fewer epochs)"  # Marks a ratio that is not like for like.


def vgg_rows(folder: Path, with_lecture: bool) -> Iterator[str]:
    theirs, ours = (
        {name: np.array(seconds) for name, seconds in measure(side, "vgg_epochs", folder).items()}
        for side in ("textbook", "course")
    )
    for work, key, target in [
        ("a fine-tuning epoch of block 5", "fine-tuning", 6),
        ("an epoch on the frozen base, with augmentation", "frozen", 50),
    ]:
        once = TRAIN * ours[f"{key}, once"][0]
        note = f"both extrapolated to 2,000 photos; our cache takes {once:,.0f} s a view, once"
        yield row(work, TRAIN * theirs[key], TRAIN * ours[key], target, note)

    # Features once (the 20 epochs of their head are left out), 50 epochs frozen, 30 tuning.
    forward_passes = TRAIN + VALIDATION + 3 * TEST + 80 * VALIDATION
    usual = forward_passes * theirs["forward"] + TRAIN * (
        50 * theirs["frozen"] + 30 * theirs["fine-tuning"]
    )
    accurate: bool | None = None
    if with_lecture:
        run = measure("course", "lecture")
        seconds, accurate = np.array(run["seconds"]), min(run["accuracy"]) >= 0.975
        note = f"baseline extrapolated; ours is one run: {percent(run['accuracy'])}"
    else:  # Notebook 12: one view beside each photo, 5 epochs for each head, 2 of fine-tuning.
        seconds = (2 * TRAIN + VALIDATION + TEST) * ours["frozen, once"] + TRAIN * (
            5 * 3 * ours["frozen"] + 2 * 2 * ours["fine-tuning"]
        )
        note = "both extrapolated; LECTURE=1 runs ours, and measures its accuracy"
    work = "all three approaches at lecture size" + FEWER
    yield row(work, usual, seconds, 30, note, accurate)


def fashion_row() -> str:
    """Three seeds, with the sides taking turns, so that a slow spell of the machine hits both."""
    usual, seconds, scores = [], [], []
    for seed in range(3):
        usual.append(180 * 48_000 * np.median(measure("textbook", "fashion_epoch")["seconds"]))
        run = measure("course", "fashion", FASHION_EPOCHS, seed)
        seconds += run["seconds"]
        scores += run["accuracy"]
    note = f"baseline extrapolated; ours, by seed: {percent(scores, 2)}"
    accurate = bool(np.median(scores) >= 0.933)
    return row("Fashion-MNIST to 93.3%" + FEWER, usual, seconds, 60, note, accurate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a Python that has benchmarks/requirements-peer.txt")
    parser.add_argument("--lecture", action="store_true", help="run the lecture size for real")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    folder = dogs_cats.folder("full")
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as cache:
        supplied = {path.name: path for path in paths.data_folder().glob("*")}
        for name, path in (supplied | {dogs_cats.NAME: folder}).items():
            Path(data, name).symlink_to(path)
        os.environ.update(COURSE_DATA=data, COURSE_CACHE=cache)  # the same data, nothing cached
        parts: list[Callable[[], Iterable[str]]] = [
            lambda: own_images.small_set_rows(options.peer),
            lambda: own_images.timm_rows(folder, options.peer),
            lambda: vgg_rows(folder, options.lecture),
            lambda: [fashion_row()],
        ]
        print(HEADING)
        for name in options.parts:
            for line in parts[PARTS.index(name)]():
                print(line, flush=True)


if __name__ == "__main__":
    main()
