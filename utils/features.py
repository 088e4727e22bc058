"""Run a frozen model over images once, and keep what comes out."""

import functools
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

import keras
import numpy as np

from utils import cache, litert, progress
from utils.images import load_images, sample

BATCH_SIZE = 8
FILES_AT_ONCE = 512

Predict = Callable[[np.ndarray], np.ndarray]


def extract(model: keras.Model, images: np.ndarray) -> np.ndarray:
    """`model.predict(images)`, read from disk if the same model has seen the same pixels before."""
    key, _ = _identify(model, _probe(images[0]))
    return _cached(key, images, functools.partial(_in_batches, model))


def extract_files(model: keras.Model, files: Sequence[Path]) -> np.ndarray:
    """`extract` for photos on disk: a few hundred at a time, and on LiteRT if they are many."""
    side = model.input_shape[1]
    probe = _probe(sample("cat", side))
    key, answer = _identify(model, probe)

    @functools.cache  # Nothing is converted or loaded until a feature is missing from the cache.
    def predictor() -> Predict:
        quick = litert.predictor(model, key, len(files))
        agrees = quick and np.abs(quick(probe) - answer).max() <= 1e-3 * np.abs(answer).max()
        return quick if quick and agrees else functools.partial(_in_batches, model)

    chunks = (
        load_images(files[start : start + FILES_AT_ONCE], side)
        for start in progress.over(range(0, len(files), FILES_AT_ONCE), "photos")
    )
    return np.concatenate([_cached(key, chunk, lambda x: predictor()(x)) for chunk in chunks])


def _probe(image: np.ndarray) -> np.ndarray:
    return np.stack([image, np.random.default_rng(0).uniform(0, 255, image.shape)], dtype="float32")


def _identify(model: keras.Model, probe: np.ndarray) -> tuple[str, np.ndarray]:
    """A key made of the model's weights and of its answer to a probe; and that answer.

    The probe catches what the weights miss: preprocessing, activations, or a custom layer's code.
    """
    answer = keras.ops.convert_to_numpy(model(probe, training=False))
    weights = (weight.numpy() for weight in model.weights)  # One copy in memory at a time.
    return cache.array_digest(itertools.chain([answer], weights)), answer


def _cached(key: str, images: np.ndarray, predict: Predict) -> np.ndarray:
    name = f"features/{key}-{cache.array_digest([images])}"
    folder = cache.entry(name, lambda folder: np.save(folder / "features.npy", predict(images)))
    return np.load(folder / "features.npy")


def _in_batches(model: keras.Model, images: np.ndarray) -> np.ndarray:
    features = np.empty(0)
    for start in progress.over(range(0, len(images), BATCH_SIZE), "features"):
        batch = model.predict_on_batch(images[start : start + BATCH_SIZE].astype("float32"))
        if start == 0:
            features = np.empty((len(images), *batch.shape[1:]), batch.dtype)
        features[start : start + BATCH_SIZE] = batch
    return features
