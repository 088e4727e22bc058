"""Notebook 17's fast or light recipe on all 60,000 Fashion-MNIST training images."""

import argparse
import math
import time

from utils import batches, lessons, settings

# isort: split
import keras  # After `utils`, which sets TensorFlow's variables.


def run(epochs: int, light: bool, seed: int = 0) -> tuple[float, float]:
    """The seconds of training, and the test accuracy."""
    lesson = lessons.load("17_training_recipes")
    train, test = lesson.all_clothes("full", 60_000)
    images, labels = train.images, train.labels

    keras.utils.set_random_seed(seed)
    started = time.perf_counter()
    steps = epochs * math.ceil(len(labels) / 128)
    model = lesson.fast_net(steps, light)
    model.fit(batches.of(images, labels, 128), shuffle=False, epochs=epochs, verbose=2)
    seconds = time.perf_counter() - started
    _, accuracy = model.evaluate(test.images, test.labels, batch_size=250, verbose=0)
    return seconds, accuracy


if __name__ == "__main__":
    settings.start("full")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=24)
    parser.add_argument("--light", action="store_true")
    print("{:.0f} s, {:.2%} on the test set".format(*run(**vars(parser.parse_args()))))
