"""Run a frozen model over images once, and keep what comes out."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from utils import cache, litert, progress, settings
from utils.images import load_images

BATCH_SIZE = 8
FILES_AT_ONCE = 512
RUNTIMES = ("keras", "litert", "litert-8")

Predict = Callable[[np.ndarray], np.ndarray]
type ConcreteFunction = tf.types.experimental.ConcreteFunction


def extract(model: keras.Model, images: np.ndarray) -> np.ndarray:
    """`model.predict(images)`, read from disk if the same model has seen the same pixels before."""
    return _cached_predictor(model, images.shape[1:], "keras")(images)


def extract_files(
    model: keras.Model, files: Sequence[Path], runtime: str = "keras", fit: str = "stretch"
) -> np.ndarray:
    """`extract` for photos on disk, a few hundred at a time.

    The runtime "litert" gives the same numbers as "keras", and "litert-8" has 8-bit weights.
    """
    settings.require_known("runtime", [runtime], RUNTIMES)
    side = model.input_shape[1]
    predict = _cached_predictor(model, (side, side, 3), runtime)
    starts = progress.over(range(0, len(files), FILES_AT_ONCE), "photos")
    return np.concatenate(
        [predict(load_images(files[i : i + FILES_AT_ONCE], side, fit=fit)) for i in starts]
    )


def traced(model: keras.Model, shape: tuple[int, ...]) -> ConcreteFunction:
    """The model as it is now: `model.predict` keeps its first trace, whatever changes."""
    forward = tf.function(lambda images: model(images, training=False))
    return forward.get_concrete_function(tf.TensorSpec((None, *shape)))


def _cached_predictor(model: keras.Model, shape: tuple[int, ...], runtime: str) -> Predict:
    graph = traced(model, shape)
    key = _identify(graph)

    def convert() -> np.ndarray:
        return np.frombuffer(litert.convert(model, eight_bits=runtime == "litert-8"), np.uint8)

    @functools.cache  # Nothing is converted until a feature is missing from the cache.
    def predictor() -> Predict:
        if runtime == "keras":
            return functools.partial(_in_batches, graph)
        content = cache.array(f"litert/{runtime}-{key}", convert) if key else convert()
        run = litert.runner(content.tobytes())
        return lambda images: run(images)[0]

    def predict(images: np.ndarray) -> np.ndarray:
        if key is None:
            return predictor()(images)
        name = f"features/{runtime}-{key}-{cache.array_digest([images])}"
        return cache.array(name, lambda: predictor()(images))

    return predict


def _identify(function: ConcreteFunction) -> str | None:
    """A digest of the operations, their wiring and the weights, whatever the layers are called.

    None if those don't decide the result: the model draws random numbers, or calls Python.
    """
    definition = function.graph.as_graph_def()
    stateful = {op.type for op in function.graph.get_operations() if op.op_def.is_stateful}
    if stateful - {"ReadVariableOp", "ResourceGather"}:
        return None
    digest = hashlib.sha256(definition.library.SerializeToString(deterministic=True))
    numbers = {node.name: number for number, node in enumerate(definition.node)}
    for node in definition.node:
        sources = [name.lstrip("^").partition(":") for name in node.input]
        digest.update(
            repr([node.op, [(numbers[name], port) for name, _, port in sources]]).encode()
        )
        for name in sorted(name for name in node.attr if not name.startswith("_")):
            digest.update(name.encode() + node.attr[name].SerializeToString(deterministic=True))
    variables = {variable.handle.ref(): variable for variable in function.variables}
    values = (variables.get(tensor.ref(), tensor).numpy() for tensor in function.captured_inputs)
    return digest.hexdigest()[:32] + cache.array_digest(values)


def _in_batches(graph: ConcreteFunction, images: np.ndarray) -> np.ndarray:
    features = np.empty(0)
    for start in progress.over(range(0, len(images), BATCH_SIZE), "features"):
        batch = graph(tf.constant(images[start : start + BATCH_SIZE].astype("float32"))).numpy()
        if start == 0:
            features = np.empty((len(images), *batch.shape[1:]), batch.dtype)
        features[start : start + BATCH_SIZE] = batch
    return features
