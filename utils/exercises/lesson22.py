"""Checks for 22_deployment."""

import functools
from typing import Any

import numpy as np

from utils.exercises import tasks
from utils.exercises.verdicts import Unsolved, expect, require


def exercise_1(answer: Any) -> None:
    expect(
        answer,
        0.002,
        "How large is one step, and how far can rounding move a value?",
        (0.004, "That is a whole step. Rounding goes to the nearer side."),
        tolerance=0.005,
    )


def exercise_2(answer: Any) -> None:
    expect(
        answer,
        595_968,
        "Count the weights' bytes, and the scales'.",
        (589_824, "Add the scales."),
        (591_360, "There are 1,536 output channels, and a scale has four bytes."),
    )


def exercise_3(affine: Any) -> None:
    x = np.random.default_rng(0).uniform(1, 4, 500)
    numbers, scale, offset = affine(x.copy())
    require(numbers.dtype == np.uint8, "The numbers should have the type uint8.")
    expect((numbers.min(), numbers.max()), (0, 255), "Use the whole range, from 0 to 255.")
    error = np.abs(float(scale) * numbers + offset - x).max()
    require(error < 0.51 * 3 / 255, "A value is over half a step off. Round, and don't cut off.")


def exercise_4(whole_dense: Any) -> None:
    rng = np.random.default_rng(0)
    x, w = (rng.integers(-127, 128, shape, "int8") for shape in ((3, 400), (400, 5)))
    answer = whole_dense(x.copy(), w.copy(), 0.5, 0.25)
    if np.allclose(answer, (x @ w) / 8):
        raise Unsolved
    expect(
        answer,
        x.astype(int) @ w / 8,
        "How large can the sum get, and which type holds it?",
        (x.astype("int16") @ w / 8, "Sixteen bits hold one product, but not the sum of 400."),
    )


def exercise_5(trained: Any) -> None:
    def teacher(x: np.ndarray) -> np.ndarray:
        inside = 8 * (0.6 - np.square(x).sum(axis=1))
        return np.stack([-inside, inside], axis=1)

    student = tasks.model_from(functools.partial(trained, teacher))
    require(student.count_params() <= 200, f"It has {student.count_params():,} parameters.")
    x = np.random.default_rng(1).uniform(-1, 1, (2000, 2)).astype("float32")
    logits = np.asarray(student(x))
    expect(logits.shape, (2000, 2), "The student should have two outputs.")
    agreed = np.mean(logits.argmax(axis=1) == teacher(x).argmax(axis=1))
    require(agreed >= 0.95, f"It agrees on {agreed:.1%}. Has it seen points from the whole square?")
