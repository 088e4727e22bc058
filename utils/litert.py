"""Convert a frozen Keras model for LiteRT, and run it there, which on a CPU is much quicker."""

import os
import queue
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from utils import quiet

if TYPE_CHECKING:
    import keras

WORKERS = min(os.cpu_count() or 1, 4)  # Each holds its own copy of the weights.
OUTPUTS = ("output", "features")  # The names of a model's first output, and of any second one.


def convert(model: "keras.Model", eight_bits: bool = False) -> bytes:
    """A `.tflite` file for one photo at a time. Raises if LiteRT can't run it, or gets it wrong.

    `model.export` gives the same, but saves more than this one graph, and takes twice as long.
    `from_concrete_functions` needs no SavedModel, but holds fifteen copies of the weights.
    """
    import tensorflow as tf

    def outputs(photos: tf.Tensor) -> dict[str, tf.Tensor]:
        found = tf.nest.flatten(model(photos, training=False))
        return dict(zip(OUTPUTS, found, strict=False))

    forward = tf.function(outputs, autograph=False)
    graph = forward.get_concrete_function(tf.TensorSpec((1, *model.input_shape[1:])))
    holder = tf.Module()
    holder.weights = list(graph.variables)
    with tempfile.TemporaryDirectory() as folder, quiet.muted():
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(holder, folder, graph, options)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.optimizations = [tf.lite.Optimize.DEFAULT] if eight_bits else []
        content = converter.convert()
    if not eight_bits:  # Rounded weights give other numbers, so such a model is judged on photos.
        probe = np.random.default_rng(0).uniform(0, 255, (1, *model.input_shape[1:]))
        expected = graph(tf.constant(probe, "float32"))
        for name, ours in zip(OUTPUTS, runner(content)(probe), strict=False):
            theirs = expected[name].numpy()
            if not np.abs(ours - theirs).max() <= 1e-3 * np.abs(theirs).max():
                raise ValueError(
                    f"On LiteRT, {model.name} is over 0.1% away from Keras. Run it on Keras."
                )
    return content


def runner(content: bytes) -> Callable[[np.ndarray], list[np.ndarray]]:
    """From a batch of photos to each of a `.tflite` model's outputs.

    An interpreter for each core is quicker than one that shares each layer out among them.
    """
    idle: queue.SimpleQueue[Interpreter] = queue.SimpleQueue()
    threads = (os.cpu_count() or 1) // WORKERS
    with quiet.muted():
        for _ in range(WORKERS):
            interpreter = Interpreter(model_content=content, num_threads=threads)
            interpreter.allocate_tensors()
            idle.put(interpreter)
    source = interpreter.get_input_details()[0]["index"]
    named = interpreter.get_signature_runner().get_output_details()
    results = [named[name]["index"] for name in OUTPUTS if name in named]

    def run(image: np.ndarray) -> list[np.ndarray]:
        own = idle.get()
        try:
            own.tensor(source)()[:] = image  # Cast in place, into a batch of one.
            own.invoke()
            return [own.get_tensor(result) for result in results]
        finally:
            idle.put(own)

    def predict(images: np.ndarray) -> list[np.ndarray]:
        with ThreadPoolExecutor(WORKERS) as pool:
            return [np.concatenate(parts) for parts in zip(*pool.map(run, images), strict=True)]

    return predict
