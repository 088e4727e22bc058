"""Baselines: the usual Keras recipes, in a process that has TensorFlow's default settings.

That holds because TensorFlow is imported here before `utils` sets its environment. The one
change favours them: their data sets have no autotuner, whose naps can double a short epoch.
"""

import functools
from pathlib import Path

import keras
from keras import layers

from benchmarks import harness
from utils import batches, lessons, mnist, weights

SAMPLE = 64  # photos in each timed pass


def vgg_model(trainable_layers: int) -> tuple[keras.Model, keras.Model]:
    """Augmentation, the whole base and a head in one model; and that base."""
    base = keras.applications.VGG16(weights=weights.vgg16_file(False), include_top=False)
    for layer in base.layers[: len(base.layers) - trainable_layers]:
        layer.trainable = False
    lesson, photos = lessons.load("11_dogs_cats_features"), keras.Input((224, 224, 3))
    x = photos
    for layer in (
        layers.RandomFlip("horizontal"),
        layers.RandomRotation(0.1),
        layers.RandomZoom(0.2),
    ):
        x = layer(x)
    x = base(keras.applications.vgg16.preprocess_input(x))
    model = keras.Model(photos, lesson.make_head()(x))
    model.compile("rmsprop", "binary_crossentropy")
    return model, base


def vgg_epochs(folder: str) -> harness.Result:
    """Seconds per photo. The photos are decoded beforehand, which favours the baseline."""
    files = keras.utils.image_dataset_from_directory(Path(folder, "train"), image_size=(224, 224))
    photos = batches.without_autotuning(files.take(SAMPLE // 32).cache())
    frozen, base = vgg_model(0)
    tuned, _ = vgg_model(4)
    work = {
        "forward": functools.partial(base.predict, photos, verbose=0),
        "frozen": functools.partial(frozen.fit, photos, shuffle=False, verbose=0),
        "fine-tuning": functools.partial(tuned.fit, photos, shuffle=False, verbose=0),
    }
    return {name: harness.repeat(run, per=SAMPLE) for name, run in work.items()}


def fashion_epoch() -> harness.Result:
    """Seconds per image of the reference recipe's last rung."""
    lesson = lessons.load("03_regularization")
    model = lesson.ladder_net(lesson.clothes_augmenter(), batch_norm=True, dropout=0.3)
    train, _, _ = mnist.load("fashion_mnist", "full", 3200)
    stream = batches.of(train.images, train.labels, 128)
    fit = functools.partial(model.fit, stream, shuffle=False, verbose=0)
    return {"seconds": harness.repeat(fit, per=len(train.labels))}


if __name__ == "__main__":
    harness.serve(globals())
