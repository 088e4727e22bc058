"""Checks for 20_lora."""

import functools
from typing import Any

import keras
import numpy as np

from utils.exercises import tasks
from utils.exercises.verdicts import Unsolved, expect, require


def exercise_1(answer: Any) -> None:
    expect(
        answer,
        30_720,
        "Count the entries of A and of B.",
        (6_144, "That is A alone."),
        (24_576, "That is B alone."),
        (33_792, "The bias stays frozen."),
    )


def exercise_2(answer: Any) -> None:
    expect(answer, 384, "Set r(m + n) equal to mn.", (768, "The adapter has two matrices."))


def exercise_3(switched: Any) -> None:
    rng = np.random.default_rng(0)
    kernel = rng.normal(size=(6, 5))
    old, new = ((rng.normal(size=(6, r)), rng.normal(size=(r, 5))) for r in (2, 4))
    before, after = old[0] @ old[1], new[0] @ new[1]
    expect(
        switched(kernel + 4 * before, old, new, 8.0),
        kernel + 2 * after,
        "Take one change off and put the other on, each scaled by alpha over its own rank.",
        (kernel + 4 * before + 2 * after, "The old adapter is still in there."),
    )


def exercise_4(new_adapter: Any) -> None:
    a, b = map(np.asarray, new_adapter(12, 7, 3))
    expect((a.shape, b.shape), ((12, 3), (3, 7)), "A is (inputs, rank), and B (rank, outputs).")
    if not a.any() and not b.any():
        raise Unsolved
    require(not (a @ b).any(), "Their product must start at zero.")
    require(max(map(np.linalg.matrix_rank, (a, b))) == 3, "Equal terms stay equal. Draw at random.")


def exercise_5(trained: Any) -> None:
    rng = np.random.default_rng(0)
    dense = keras.layers.Dense(32)
    dense.build((None, 32))
    change = rng.normal(0, 0.2, (32, 3)) @ rng.normal(0, 0.5, (3, 32))
    x = rng.normal(size=(1000, 32)).astype("float32")
    y = (x @ (dense.get_weights()[0] + change)).astype("float32")
    model = tasks.model_from(functools.partial(trained, dense), x[:500], y[:500])
    count = sum(np.prod(weight.shape) for weight in model.trainable_weights)
    require(count <= 256, f"It trains {count:,} weights.")
    error = np.mean((np.asarray(model(x[500:])) - y[500:]) ** 2)
    require(error < 0.01, f"Its error is {error:.3f}. Try a higher rank or rate, or more steps.")
