"""Use an export, `.keras` or `.tflite`, on photos as it remembers that they must be prepared."""

import functools
import io
import json
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from utils import images, litert, quiet

FORMAT = 2
# An export of format 1 has no usage.json. Release 0.1.0 prepared every photo in this way.
_FORMAT_1: dict[str, Any] = {
    "format": 1,
    "size": 224,
    "fit": "stretch",
    "ranges": {"integer": (0, 65535)},
}
PHOTOS_AT_ONCE = 64


class Answers(NamedTuple):
    """For each photo: one probability for each class, and whether it is unlike those it knows."""

    probabilities: np.ndarray
    unfamiliar: np.ndarray


def nearness(features: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each row of `features`, its highest cosine with a row of `known`."""
    a, b = features.astype("float64"), known.astype("float64")  # The cosines are all near 1.
    a, b = (rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9) for rows in (a, b))
    return (a @ b.T).max(axis=1)


class Classifier:
    """An export. Its model is loaded when the first photo comes."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        try:
            with zipfile.ZipFile(self.path) as archive:
                self.class_names: list[str] = json.loads(archive.read("class_names.json"))
                has = archive.namelist().__contains__
                usage = json.loads(archive.read("usage.json")) if has("usage.json") else _FORMAT_1
                known = io.BytesIO(archive.read("known.npy")) if has("known.npy") else None
                self._is_keras = has("config.json")
        except (zipfile.BadZipFile, KeyError) as error:
            raise ValueError(
                f"{self.path} is not a whole export of lesson 16, which holds class_names.json. "
                "Saving it again with Keras drops that."
            ) from error
        if usage["format"] > FORMAT:
            raise ValueError(f"{self.path} was made by a later release. Upgrade the course.")
        self.size, self.fit, self.threshold = usage["size"], usage["fit"], usage.get("threshold")
        self.ranges = {kind: tuple(ends) for kind, ends in usage["ranges"].items()}
        self.known = np.load(known) if known else None

    def load(self, file: str | Path) -> np.ndarray:
        """A photo's pixels, as the model takes them."""
        return images.load_image(file, self.size, self.ranges, self.fit)

    def __call__(self, photos: np.ndarray) -> Answers:
        """The answers for a batch of loaded photos."""
        probabilities, *features = self._run(photos)
        if self.known is None:
            return Answers(probabilities, np.zeros(len(photos), bool))
        near = nearness(features[0] / self.known[0], self.known[1:])
        return Answers(probabilities, near < self.threshold)

    def on_files(self, files: Sequence[Path]) -> Answers:
        """The answers for photos on disk, of which few are in memory at a time."""
        starts = quiet.Line(range(0, len(files), PHOTOS_AT_ONCE), desc=self.path.name)
        batches = (files[start : start + PHOTOS_AT_ONCE] for start in starts)
        parts = [self(images.load_images(b, self.size, self.ranges, self.fit)) for b in batches]
        return Answers(*map(np.concatenate, zip(*parts, strict=True)))

    @functools.cached_property
    def _run(self) -> Callable[[np.ndarray], list[np.ndarray]]:
        if not self._is_keras:
            return litert.runner(self.path.read_bytes())
        with quiet.muted():  # TensorFlow takes seconds to import, and a .tflite needs none of it.
            import keras

            from utils import export, features

        model = keras.models.load_model(self.path, compile=False)
        if self.known is not None:
            model = export.with_features(model)

        def run(photos: np.ndarray) -> list[np.ndarray]:
            starts = range(0, len(photos), features.BATCH_SIZE)
            batches = (photos[i : i + features.BATCH_SIZE].astype("float32") for i in starts)
            parts = [keras.tree.flatten(forward(batch)) for batch in batches]
            return [np.concatenate(outputs) for outputs in zip(*parts, strict=True)]

        forward = features.traced(model, model.input_shape[1:])
        return run
