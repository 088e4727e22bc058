"""Checks for 17_training_recipes."""

from typing import Any

import numpy as np

from utils.exercises import tasks
from utils.exercises.verdicts import Unsolved, expect, require


def exercise_1(answer: Any) -> None:
    expect(
        answer,
        np.log(1000),
        "What probability should each class get? The loss is minus its logarithm.",
        (3.0, "The cross-entropy uses the natural logarithm."),
        (0.001, "That is the probability."),
        tolerance=0.005,
    )


def exercise_2(answer: Any) -> None:
    expect(
        answer,
        (0.92, 0.02),
        "The five targets must add up to 1.",
        ((0.9, 0.025), "The 0.1 is spread over all the classes, the right one among them."),
    )


def exercise_3(mixup: Any) -> None:
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(3, 3, 3, 3)), np.eye(3)
    partners, shares = np.array([1, 2, 0]), np.array([0.9, 0.6, 0.2])
    mixing = np.diag(shares) + (1 - shares)[:, np.newaxis] * y[partners]
    new_x, new_y = mixup(x.copy(), y.copy(), partners, shares)
    expect(new_x, np.tensordot(mixing, x, 1), "Each image has a share of its own: mind the axes.")
    expect(new_y, mixing, "Mix the labels in the same shares.", (y, "The labels are unmixed."))


def exercise_4(schedule_for: Any) -> None:
    schedule = schedule_for(0.1, 4, 1000, 300)
    rates = [float(schedule(step)) for step in (0, 4, 8, 16)]
    if rates[1] < 1e-6:
        raise Unsolved
    expect(
        rates,
        0.05 * (1 + np.cos(np.pi * np.array([0, 0.25, 0.5, 1]))),
        "Count the steps of the whole run. How many batches of 300 do 1,000 images make?",
    )


def exercise_5(trained: Any) -> None:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1000, 10)).astype("float32")
    y = (x @ np.linspace(-20, 20, 10) + rng.normal(0, 25, 1000)).astype("float32")
    model = tasks.model_from(trained, x, y)
    steps = int(model.optimizer.iterations.numpy())
    require(0 < steps <= 200, f"It was trained for {steps} steps.")
    best = np.linalg.lstsq(np.c_[x, np.ones(1000)], y)[0]
    off = np.abs(np.concatenate([w.ravel() for w in model.get_weights()]) - best).max()
    require(off < 0.025, f"A weight is {off:.3f} from its best value. Look at the rate's course.")
