"""Run a frozen Keras model on LiteRT, which on a CPU is twice as quick for the mobile CNNs."""

import contextlib
import os
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter

from utils import cache, quiet, settings

PAIR = 2  # The batch size. `tuning` may pad a batch of one, which would double the work.
WORKERS = min(os.cpu_count() or 1, 4)  # Each holds its own copy of the weights.
WORTH_CONVERTING = 1200  # So many photos repay the seconds that a conversion takes.


def predictor(
    model: keras.Model, key: str, count: int
) -> Callable[[np.ndarray], np.ndarray] | None:
    """A function like `model.predict` for `count` photos, or None if Keras is the better choice.

    The converted model is cached under `key`, which must identify it.
    """

    def convert(folder: Path) -> None:
        # Not `model.export`: that takes twice as long, and Keras 3.13's ignores the batch size.
        forward = tf.function(lambda images: model(images, training=False))
        graph = forward.get_concrete_function(tf.TensorSpec((PAIR, *model.input_shape[1:])))
        converter = tf.lite.TFLiteConverter.from_concrete_functions([graph])
        (folder / "model.tflite").write_bytes(converter.convert())

    name = f"litert/{key}"
    if settings.has_gpu() or (count < WORTH_CONVERTING and not cache.has(name)):
        return None
    # LiteRT lacks some of TensorFlow's operations, and its errors share no narrower base class.
    with contextlib.suppress(Exception), quiet.muted():
        return _on_all_cores(cache.entry(name, convert) / "model.tflite")
    return None


def _on_all_cores(file: Path) -> Callable[[np.ndarray], np.ndarray]:
    """An interpreter for each core is quicker than one that shares each layer out among them."""
    idle: queue.SimpleQueue[Interpreter] = queue.SimpleQueue()
    for _ in range(WORKERS):
        interpreter = Interpreter(str(file), num_threads=(os.cpu_count() or 1) // WORKERS)
        interpreter.allocate_tensors()
        idle.put(interpreter)
    source = interpreter.get_input_details()[0]["index"]
    result = interpreter.get_output_details()[0]["index"]

    def run(images: np.ndarray) -> np.ndarray:
        own = idle.get()
        try:
            own.tensor(source)()[:] = images  # Cast in place. A lone image fills both places.
            own.invoke()
            return own.get_tensor(result)[: len(images)]
        finally:
            idle.put(own)

    def predict(images: np.ndarray) -> np.ndarray:
        pairs = (images[start : start + PAIR] for start in range(0, len(images), PAIR))
        with ThreadPoolExecutor(WORKERS) as pool:
            return np.concatenate(list(pool.map(run, pairs)))

    return predict
