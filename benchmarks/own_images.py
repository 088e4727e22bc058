"""Lesson 16 beside what people use today: DINOv2's class token, fastai and timm."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import measure
from benchmarks.table import percent, row
from utils import paths

SETS = {"flower_photos": "flowers", "trashnet": "TrashNet", "EuroSAT_RGB": "EuroSAT"}
TRAIN, TIMED_TEST, TEST, STRANGERS = 500, 100, 400, 15
COMMAND = Path(sys.executable).with_name("lenet-to-swin")


def link(folder: Path, files: Sequence[Path]) -> Path:
    for file in files:
        (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
        (folder / file.parent.name / file.name).symlink_to(file)
    return folder


def shuffled(folder: Path) -> list[Path]:
    files = sorted(folder.glob("*/*.jpg"))
    if not files:
        raise FileNotFoundError(f"The benchmark needs {folder}/<class>/*.jpg. Set COURSE_DATA.")
    return [files[index] for index in np.random.default_rng(0).permutation(len(files))]


def timed(*command: object, folder: Path = Path()) -> tuple[float, str]:
    """A command's seconds, with nothing in the course's cache, and what it printed."""
    print(*command, file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory() as cache:
        own = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
        started = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)),
            cwd=folder,
            env=own | {"COURSE_CACHE": cache},
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - started
    if done.returncode:
        raise RuntimeError(done.stderr[-3000:])
    return seconds, done.stdout


def one_set(name: str, sets: dict[str, list[Path]], folder: Path, peer: str) -> dict[str, float]:
    """The first photos train, and the last ones test. The recipe was chosen on none of those."""
    train, test = sets[name][:TRAIN], sets[name][TRAIN:][-TEST:]
    link(folder / "photos/train", train), link(folder / "photos/test", test[:TIMED_TEST])
    tested = link(folder / "new/own", test)
    strangers = [file for other in sets.keys() - {name} for file in sets[other][-STRANGERS:]]
    link(folder / "new/strangers", strangers)

    fastai = (peer, "-m", "benchmarks.peer_fastai", folder / "photos", folder / "fastai.pkl")
    result = {"fastai seconds": timed(*fastai)[0]}
    options = ("--setting", "cpu", "-p", "images=photos", "-p", "output=m.keras")
    result["our seconds"], _ = timed(COMMAND, "run", "16", *options, folder=folder)
    result["fastai"] = 1 - float(timed(*fastai, tested)[1].splitlines()[-1])
    result["DINOv2"] = 1 - measure("course", "class_token", folder / "photos", tested)["score"][0]

    _, table = timed(COMMAND, "predict", "m.tflite", "new", folder=folder)
    rows = [(Path(each["file"]).parts, each) for each in csv.DictReader(table.splitlines())]
    own = [(parts[1], each) for parts, each in rows if parts[0] == "own"]
    outcomes = {
        "ours": [each["prediction"] != label for label, each in own],
        "mean probability": [float(each["probability"]) for _, each in own],
        "flagged": [each["unfamiliar"] == "yes" for _, each in own],
        "caught": [each["unfamiliar"] == "yes" for parts, each in rows if parts[0] != "own"],
    }
    return result | {key: float(np.mean(values)) for key, values in outcomes.items()}


def small_set_rows(peer: str) -> Iterator[str]:
    sets, results = {name: shuffled(paths.data_folder() / name) for name in SETS}, []
    for name in SETS:
        with tempfile.TemporaryDirectory() as folder:
            results.append(one_set(name, sets, Path(folder), peer))
            print(name, results[-1], file=sys.stderr, flush=True)
    each = {key: [result[key] for result in results] for key in results[0]}
    listed = {key: percent(values) for key, values in each.items()}
    yield row(
        f"mean error from {TRAIN} photos of {', '.join(SETS.values())}",
        [np.mean(each["DINOv2"])],
        [np.mean(each["ours"])],
        2,
        f"DINOv2-S: {listed['DINOv2']}; ours: {listed['ours']}, at a mean probability of "
        f"{listed['mean probability']}; flagged: {listed['flagged']} of these photos, and "
        f"{listed['caught']} of the other sets'",
        form="{:.1%}",
    )
    note = f"fastai's errors: {listed['fastai']}"
    work = "the same, from the command to the export and its report"
    yield row(work, each["fastai seconds"], each["our seconds"], 1, note)


def best_batch(seconds: Callable[[int], float]) -> int:
    """The quickest of 2, 4 and 8; 16 is tried only if 8 wins."""
    times = {size: seconds(size) for size in (2, 4, 8)}
    if times[8] == min(times.values()):
        times[16] = seconds(16)
    return min(times, key=times.__getitem__)


def timm_rows(dogs_and_cats: Path, peer: str) -> Iterator[str]:
    """Both sides run EfficientNet-B0 on the same photos, and take turns."""
    with tempfile.TemporaryDirectory() as parent:
        folders = {count: Path(parent, str(count)) for count in (3000, 300, 40)}
        for count, folder in folders.items():
            link(folder / "train", shuffled(dogs_and_cats / "train")[: count - count // 3])
            link(folder / "test", shuffled(dogs_and_cats / "test")[: count // 3])
        batch = best_batch(  # On a whole job: the model alone ranks the sizes wrongly.
            lambda n: measure("peer", "classifier", folders[300], n, python=peer)["seconds"][0]
        )
        for count, target in [(3000, 2), (40, 1)]:
            pairs = [
                (
                    measure("peer", "classifier", folders[count], batch, python=peer),
                    measure("course", "classifier", folders[count]),
                )
                for _ in range(3)
            ]
            theirs, ours = ([pair[side]["seconds"][0] for pair in pairs] for side in (0, 1))
            scores = [result["accuracy"][0] for result in pairs[0]]
            note = f"timm at batch {batch}: {scores[0]:.1%}; ours: {scores[1]:.1%}"
            work = f"{count:,} photos on disk to test predictions, any conversion included"
            yield row(work, theirs, ours, target, note, scores[1] >= scores[0])
