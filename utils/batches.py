"""Batches for `fit`, from arrays or from photos on disk."""

from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from utils import images

BATCH_SIZE = 16


def of(inputs: np.ndarray, labels: np.ndarray, size: int = 32) -> tf.data.Dataset:
    """The batches that `fit` would cut from two arrays, in a new order on every pass."""
    order = tf.data.Dataset.range(len(labels)).shuffle(len(labels)).batch(size)
    return without_autotuning(order.map(lambda rows: (_take(inputs, rows), _take(labels, rows))))


def _take(array: np.ndarray, rows: tf.Tensor) -> tf.Tensor:
    """`array[rows]`, read in place. As a tensor, the array would be held two more times."""
    batch = tf.numpy_function(array.__getitem__, [rows], tf.as_dtype(array.dtype))
    return tf.ensure_shape(batch, (None, *array.shape[1:]))


def without_autotuning(dataset: tf.data.Dataset) -> tf.data.Dataset:
    """tf.data's tuning thread often sleeps past the end of an epoch, and `fit` waits for it.

    Its naps double in length, so the wait can be as long as the epoch itself.
    """
    options = tf.data.Options()
    options.autotune.enabled = False
    return dataset.with_options(options)


class Shuffled(keras.utils.PyDataset):
    """Batches of (photos, labels), read as needed, in orders that the seed decides."""

    def __init__(
        self, pairs: Sequence[tuple[Path, int]], size: int, seed: int, fit: str = "stretch"
    ) -> None:
        super().__init__(workers=2)  # With threads of its own, Keras turns autotuning off.
        self.pairs, self.size, self.fit, self.rng = pairs, size, fit, np.random.default_rng(seed)
        self.on_epoch_end()

    def on_epoch_end(self) -> None:
        self.pairs = [self.pairs[i] for i in self.rng.permutation(len(self.pairs))]

    def __len__(self) -> int:
        return -(-len(self.pairs) // BATCH_SIZE)

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        files, labels = zip(*self.pairs[index * BATCH_SIZE : (index + 1) * BATCH_SIZE], strict=True)
        return images.load_images(files, self.size, fit=self.fit).astype("float32"), np.array(
            labels
        )
