"""For exercises whose answer trains a model: small made-up data sets, and the test on new rows."""

from typing import Any, NamedTuple

import keras
import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from utils.exercises.verdicts import expect, require

HELD_OUT = 2000


def model_from(trained: Any, *arrays: np.ndarray) -> keras.Model:
    """The model that a student's function returns. It gets copies, which it is free to change."""
    model = trained(*(array.copy() for array in arrays))
    require(isinstance(model, keras.Model), "Return the model.")
    return model


class Task(NamedTuple):
    """Inputs and their labels, 0 or 1. The student's code never sees the last `HELD_OUT`."""

    x: np.ndarray
    y: np.ndarray

    def train(self, trained: Any) -> keras.Model:
        """The model that a student's `trained(x, y)` returns."""
        return model_from(trained, self.x[:-HELD_OUT], self.y[:-HELD_OUT])

    def require_score(self, model: keras.Model, target: float) -> None:
        outputs = np.asarray(model(self.x))
        expect(outputs.shape, (len(self.y), 1), "The model should have one output.")
        correct = (outputs[:, 0] > 0.5) == self.y
        seen, new = correct[:-HELD_OUT].mean(), correct[-HELD_OUT:].mean()
        advice = "It overfits." if seen > target else "It underfits."
        require(new >= target, f"It scores {seen:.0%} in training, {new:.1%} on new data. {advice}")


def few_columns_matter(count: int) -> Task:
    """Rows of 200 standardised numbers, of which three decide the label."""
    x = np.random.default_rng(0).normal(size=(count + HELD_OUT, 200)).astype("float32")
    return Task(x, (x[:, 17] - x[:, 90] + x[:, 141] > 0).astype(int))


def ring(count: int) -> Task:
    """Points in a square of side 255, labelled 1 inside the circle that covers half of it."""
    x = np.random.default_rng(0).uniform(0, 255, (count + HELD_OUT, 2)).astype("float32")
    return Task(x, (np.pi * ((x - 127.5) ** 2).sum(axis=1) < 255**2 / 2).astype(int))


def marks(count: int, offsets: tuple[int, ...], channels: int = 1) -> Task:
    """Noisy 12 x 12 images with bright pixels at `offsets` along a row (0) or a column (1).

    Each channel shows the same marks, under noise of its own.
    """
    rng, total = np.random.default_rng(0), count + HELD_OUT
    x, y = rng.normal(0, 0.1, (total, 12, 12, channels)), rng.integers(2, size=total)
    for image, label in zip(x, y, strict=True):
        # The middle is drawn in the same way for both labels, so that its place tells nothing.
        row, column = rng.integers(max(offsets), 12 - max(offsets), size=2)
        image[row + label * np.array(offsets), column + (1 - label) * np.array(offsets)] += 1
    return Task(x.astype("float32"), y)


def one_peak(count: int) -> Task:
    """Feature maps of 7 x 7 x 16, labelled 1 if one of them has a peak, at any position."""
    rng, total = np.random.default_rng(0), count + HELD_OUT
    x, y = rng.uniform(0, 1, (total, 7, 7, 16)), rng.integers(2, size=total)
    x[np.arange(total), *rng.integers(7, size=(2, total)), 5] += 2 * y
    return Task(x.astype("float32"), y)


def which_is_first(count: int) -> Task:
    """Sequences of 6 tokens that hold an A and a B, labelled 1 if the A comes first."""
    rng, total = np.random.default_rng(0), count + HELD_OUT
    x = rng.normal(0, 0.05, (total, 6, 16))
    a, b = rng.random((total, 6)).argsort(axis=1)[:, :2].T
    x[np.arange(total), a, 0] += 1
    x[np.arange(total), b, 1] += 1
    return Task(x.astype("float32"), (a < b).astype(int))


def across_the_middle(count: int) -> Task:
    """Grids of 4 x 4 tokens with a mark on each side of the middle, labelled 1 if they differ."""
    rng, total = np.random.default_rng(0), count + HELD_OUT
    x, row = rng.normal(0, 0.05, (total, 4, 4, 8)), rng.integers(4, size=total)
    left, right = rng.integers(2, size=(2, total))
    x[np.arange(total), row, 1, left] += 1
    x[np.arange(total), row, 2, right] += 1
    return Task(x.astype("float32"), (left != right).astype(int))


def two_scales(count: int) -> Task:
    """Rows of 20 numbers, the last 10 a thousand times as large. Both halves decide the label."""
    x = np.random.default_rng(0).normal(size=(count + HELD_OUT, 20))
    y = (x[:, 3] + x[:, 14] > 0).astype(int)
    return Task(((x + 2) * np.repeat([1, 1000], 10)).astype("float32"), y)


def one_in_twenty(count: int) -> Task:
    """Two overlapping clouds of points in four dimensions, the second one rare."""
    y = (np.arange(count + HELD_OUT) % 20 == 0).astype(int)
    x = np.random.default_rng(0).normal(size=(len(y), 4)) + 1.25 * y[:, np.newaxis]
    return Task(x.astype("float32"), y)


def one_column_cheats(count: int) -> Task:
    """Rows of 10 numbers. Two decide the label, and a third gives it away, but not in new rows."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(count + HELD_OUT, 10))
    y = (x[:, 1] - x[:, 8] > 0).astype(int)
    x[:, 4] = 4 * np.concatenate([y[:count], rng.integers(2, size=HELD_OUT)]) - 2
    return Task(x.astype("float32"), y)


class Pairs(NamedTuple):
    """Two descriptions of each thing. The student's code never sees the last 100 things."""

    a: np.ndarray
    b: np.ndarray

    def train(self, trained: Any) -> keras.Model:
        """The model that a student's `trained(a, b)` returns."""
        return model_from(trained, self.a[:-100], self.b[:-100])


def noisy_views(count: int) -> tuple[Pairs, np.ndarray]:
    """Two views of 20 numbers, and the 4 that they share. The other 16 directions are noise."""
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(count + 100, 4))
    rotation, _ = np.linalg.qr(rng.normal(size=(20, 20)))
    views = (np.hstack([shared, rng.normal(0, 2, (len(shared), 16))]) @ rotation for _ in "ab")
    return Pairs(*(view.astype("float32") for view in views)), shared.astype("float32")


def require_partners(a: Any, b: Any, target: float) -> None:
    """In the last 100 rows, each row of `a` should have its highest cosine with its own of `b`."""
    expect(a.shape, b.shape, f"Each vector should have {b.shape[-1]} numbers.")
    found = np.mean(cosine_similarity(a[-100:], b[-100:]).argmax(axis=1) == np.arange(100))
    require(found >= target, f"It finds {found:.0%} of the partners. Does the loss fall?")
