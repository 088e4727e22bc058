"""Checks for 01_convolutions."""

from typing import Any

import keras
import numpy as np
from scipy.signal import correlate2d

from utils.exercises import tasks
from utils.exercises.verdicts import Unsolved, expect, require


def exercise_1(answer: Any) -> None:
    require(np.shape(answer) == (4,), "Give four numbers: (height, width, channels, weights).")
    expect(
        answer[:2],
        (29, 29),
        "The side is n - f + 1.",
        ((28, 28), "Count the filter's first position too: n - f + 1."),
    )
    expect(answer[2], 64, "The output has one channel for each filter.")
    expect(
        answer[3],
        9408,
        "The shape is right. Count one filter's weights, and multiply by the filters.",
        (3136, "Each filter is as deep as the input: 7 x 7 x 3."),
        (9472, "That includes 64 biases, and this layer has none."),
        (147, "That is one filter, and there are 64."),
    )


def exercise_2(answer: Any) -> None:
    expect(
        answer,
        (7, 7, 3, 0),
        "The side is (n - f) / s + 1. What does pooling learn?",
        ((7, 7, 1, 0), "Pooling treats each channel separately, and keeps them all."),
        ((31, 31, 3, 0), "That is for a stride of 1. This window moves by 5."),
        *[((7, 7, 3, count), "Taking a maximum needs no weights.") for count in (25, 75)],
    )


def exercise_3(make: Any) -> None:
    model = tasks.model_from(make)
    require(model.built, "Begin with keras.Input((32, 32, 3)).")
    uncounted = (keras.layers.InputLayer, keras.layers.Activation, keras.layers.ReLU)
    layers = [layer for layer in model.layers if not isinstance(layer, uncounted)]
    require(len(layers) == 4, f"There should be four layers, and there are {len(layers)}.")
    shapes = [(28, 28, 8), (14, 14, 8), (12, 12, 20), (4, 4, 20)]
    for number, (layer, shape) in enumerate(zip(layers, shapes, strict=True), 1):
        found = layer.output.shape[1:]
        require(found == shape, f"Layer {number} gives {found}, and should give {shape}.")
    for number, layer in [(2, layers[1]), (4, layers[3])]:
        require(hasattr(layer, "pool_size"), f"The shapes fit, but layer {number} is no pooling.")
        require(
            layer.pool_size == layer.strides,
            f"The shapes fit, but layer {number}'s windows overlap or leave gaps.",
        )


def exercise_4(output_side: Any) -> None:
    for n, f, s, p in [(32, 5, 1, 0), (28, 5, 1, 2), (224, 7, 2, 3), (10, 3, 4, 0)]:
        expect(
            output_side(n, f, s, p),
            (n + 2 * p - f) // s + 1,
            "The filter travels side + 2 * padding - kernel pixels, in steps of the stride.",
            ((n + 2 * p - f) // s, "Add one, for the filter's first position."),
            ((n + p - f) // s + 1, "The padding is on both sides."),
            ((n + 2 * p - f) / s + 1, "Round down, with //: a part of a step doesn't count."),
        )


def exercise_5(feature_map: Any) -> None:
    rng = np.random.default_rng(0)
    for shape, size in [((5, 7), 3), ((6, 4), 2)]:
        image, kernel = rng.normal(size=shape), rng.normal(size=(size, size))
        answer, right = feature_map(image, kernel), correlate2d(image, kernel, "valid")
        require(np.shape(answer) == right.shape, "The output's shape was right as it was.")
        if np.allclose(answer, np.pad(right[:-1, :-1], (0, 1))):
            raise Unsolved
        expect(
            answer,
            right,
            "Each number is the sum of the kernel times the patch under it.",
            (np.pad(right[:-1], ((0, 1), (0, 0))), "Look at the last row too."),
            (np.pad(right[:, :-1], ((0, 0), (0, 1))), "Look at the last column too."),
        )


def exercise_6(learned_kernel: Any) -> None:
    secret = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
    images = np.random.default_rng(0).normal(size=(100, 8, 8, 1)).astype("float32")
    maps = np.stack([correlate2d(image[..., 0], secret, "valid") for image in images])
    kernel = np.squeeze(learned_kernel(images, maps[..., np.newaxis].astype("float32")))
    require(kernel.shape == (3, 3), "Return the kernel, from `get_weights()`, as a 3 x 3 array.")
    error = np.abs(kernel - secret).max()
    require(error <= 0.05, f"One number is off by {error:.2f}. Train longer, or at another rate.")
