"""Our side of each comparison: the notebooks' and `utils`' own code."""

import contextlib
import functools
import io
import re
import tempfile
from pathlib import Path

import nbformat
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from benchmarks import harness
from benchmarks.fashion import run as run_fashion
from lenet_to_swin import runner
from utils import batches, cache, data, features, images, lessons, settings, timing

SAMPLE = 128  # photos in each timed pass


def vgg_epochs(folder: str) -> harness.Result:
    """Seconds per photo: to fill the cache, and then for an epoch."""
    settings.start("full")
    lesson_11, lesson_12 = lessons.load("11"), lessons.load("12")
    train, clock = data.load_split(Path(folder, "train"), 224, SAMPLE), timing.Stopwatch()
    trunk, rest = lesson_12.split_vgg16()
    with clock("trunk"):
        maps = features.extract(trunk, lesson_11.augmented_view(train.images, 0))
    with clock("rest"):
        vectors = features.extract(rest, maps)

    head = lesson_11.make_head()
    head.compile("sgd", "binary_crossentropy")
    top = lesson_12.fine_tuning_model(rest, lesson_11.make_head())
    many = np.tile(vectors, (8, 1, 1, 1)), np.tile(train.labels, 8)
    return {
        "frozen": harness.repeat(functools.partial(head.fit, *many, verbose=0), 8 * SAMPLE),
        "frozen, once": [sum(clock.values()) / SAMPLE],
        "fine-tuning": harness.repeat(
            functools.partial(top.fit, batches.of(maps, train.labels), shuffle=False, verbose=0),
            SAMPLE,
        ),
        "fine-tuning, once": [clock["trunk"] / SAMPLE],
    }


def lecture() -> harness.Result:
    """Notebook 12 at `full`, with all but the three approaches cut short; and their accuracies."""
    clock, notebook = timing.Stopwatch(), lessons.find("12")
    short = {"scratch_epochs": "1", "recipe_batches": "1", "land_images": "20", "land_epochs": "1"}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with clock("run"), contextlib.redirect_stdout(io.StringIO()):
            if not runner.run([notebook], "full", short, replace=False):
                raise RuntimeError("Notebook 12 failed.")
        cells = nbformat.read(runner.BUILD / notebook.name, as_version=4).cells
    (cell,) = (cell for cell in cells if "metrics.table(results)" in cell.source)
    table = cell.outputs[-1].data["text/plain"]
    scores = re.findall(r"^(?:2A|2B|3):.*?([\d.]+)%", table, re.MULTILINE)
    return {"seconds": [clock["run"]], "accuracy": [float(score) / 100 for score in scores]}


def classifier(folder: str) -> harness.Result:
    """Notebook 16's steps with EfficientNet-B0, from photos on disk to test predictions."""
    settings.start("cpu")
    cache.trim("litert", 0)
    lesson, clock = lessons.load("16"), timing.Stopwatch()
    with clock("all"):
        scan, backbone = images.scan_folder(folder), lesson.make_backbone("efficientnet_b0")
        files, labels = zip(*scan.train, *scan.validation, *scan.test, strict=True)
        x = features.extract_files(backbone, files, lesson.quicker_runtime(len(files)))
        y, groups, cut = np.array(labels), [scan.groups[f] for f in files], -len(scan.test)
        folds = lesson.deal(y[:cut], np.array(groups[:cut]))
        columns = lesson.name_columns("efficientnet_b0", scan.class_names)
        predicted = np.argmax(lesson.fit_head(x[:cut], y[:cut], folds, columns).model(x[cut:]), 1)
    return {"seconds": [clock["all"]], "accuracy": [float(np.mean(predicted == y[cut:]))]}


def class_token(folder: str, test_folder: str) -> harness.Result:
    """The baseline: a logistic regression on DINOv2-S, with its penalty cross-validated."""
    settings.start("cpu")
    model = lessons.pretrained("dinov2_small")

    def read(place: Path) -> tuple[np.ndarray, list[str]]:
        files = sorted(place.glob("*/*.jpg"))
        return features.extract_files(model, files, "litert"), [f.parent.name for f in files]

    search = GridSearchCV(LogisticRegression(max_iter=2000), {"C": [0.001, 0.01, 0.1, 1, 10]})
    return {"score": [search.fit(*read(Path(folder, "train"))).score(*read(Path(test_folder)))]}


def fashion(epochs: str, seed: str) -> harness.Result:
    settings.start("full")
    seconds, accuracy = run_fashion(int(epochs), light=True, seed=int(seed))
    return {"seconds": [seconds], "accuracy": [accuracy]}


if __name__ == "__main__":
    cache.trim("features", 0)  # In the benchmark's own cache, which `make bench` sets up.
    harness.serve(globals())
