"""Keep TensorFlow clear of its slow spots on a CPU. Lessons stay plain Keras either way."""

import functools
import os
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from numpy._core._multiarray_umath import __cpu_features__

from utils import settings, timing

CLIFF = 20  # One image taking this many times as long as two is no accident.


@functools.cache
def apply() -> None:
    """Mend both slow spots, for the rest of this process. No result changes."""
    tf.data.Dataset.prefetch = _without_autotuner(tf.data.Dataset.prefetch)
    mend_single_images()


@functools.cache
def mend_single_images() -> None:
    """Where a convolution is slow on one image, never let it have just one."""
    if _one_image_is_slow():
        tf.nn.convolution = never_alone(tf.nn.convolution)
        tf.nn.separable_conv2d = never_alone(tf.nn.separable_conv2d)


def training_policy() -> str:
    """The Keras dtype policy to train with: bfloat16 pays only where the CPU has it built in."""
    runs_on_onednn = os.environ["TF_ENABLE_ONEDNN_OPTS"] == "1"
    built_in = __cpu_features__.get("AVX512BF16") and not settings.has_gpu()
    return "mixed_bfloat16" if runs_on_onednn and built_in else "float32"


def _without_autotuner(prefetch: Callable[..., Any]) -> Callable[..., Any]:
    """Every `fit` and `predict` reads from a prefetched data set, which starts a tuning thread.

    That thread often misses the call to stop, and the next epoch waits for it to wake. Its naps
    double in length, so the wait can be as long as the epoch itself.
    """
    options = tf.data.Options()
    options.autotune.enabled = False

    @functools.wraps(prefetch)
    def patched(*arguments: Any, **keywords: Any) -> Any:
        return prefetch(*arguments, **keywords).with_options(options)

    return patched


def _one_image_is_slow() -> bool:
    """Without AVX-512, oneDNN has no fast kernel for the layout that a lone image is given."""
    kernel = tf.ones((3, 3, 32, 32))
    one, two = (
        timing.fastest(lambda x: tf.nn.conv2d(x, kernel, 1, "SAME").numpy(), batch)
        for batch in (tf.ones((1, 28, 28, 32)), tf.ones((2, 28, 28, 32)))
    )
    return one > CLIFF * two


def never_alone(convolution: Callable[..., Any]) -> Callable[..., Any]:
    """Give a lone image a blank companion, and drop the companion's output."""

    @functools.wraps(convolution)
    def patched(input: Any, *arguments: Any, **keywords: Any) -> Any:
        x = tf.convert_to_tensor(input)
        if x.shape.rank != 4 or x.shape[0] not in (None, 1):
            return convolution(x, *arguments, **keywords)
        # On a larger batch, this padding and this slice pass their input on without a copy.
        count = tf.shape(x)[0]
        padded = tf.pad(x, [[0, tf.cast(count == 1, tf.int32)], [0, 0], [0, 0], [0, 0]])
        y = convolution(tf.ensure_shape(padded, (None, *x.shape[1:])), *arguments, **keywords)
        return tf.ensure_shape(
            tf.slice(y, [0] * 4, [count, -1, -1, -1]), (x.shape[0], *y.shape[1:])
        )

    return patched
