"""Checks for NN_TOPIC."""

from typing import Any

import numpy as np

from utils.exercises.verdicts import Unsolved, expect, require

IMAGES = np.arange(24).reshape(2, 3, 4, 1)


def exercise_1(answer: Any) -> None:
    expect(answer, 784, "Count the rows and the columns.", (56, "Multiply them."))


def exercise_2(answer: Any) -> None:
    expect(answer, 255, "It has 8 bits.", (256, "The values start at zero."))


def exercise_3(negative: Any) -> None:
    expect(negative(IMAGES.copy()), 255 - IMAGES, "The values must stay in 0-255.")


def exercise_4(mirrored: Any) -> None:
    found = mirrored(IMAGES.copy())
    if np.array_equal(found, IMAGES[:, ::-1]):
        raise Unsolved
    expect(found, IMAGES[:, :, ::-1], "Which axis runs from left to right?")


def exercise_5(threshold: Any) -> None:
    y = np.arange(40) % 2
    x = np.random.default_rng(0).uniform(0, 50, (40, 4, 4, 1)) + 60 * y.reshape(-1, 1, 1, 1)
    right = (x.mean(axis=(1, 2, 3)) > threshold(x.copy(), y.copy())) == y
    require(right.all(), f"It gets {right.mean():.0%} right.")
