"""Exports across releases: the release's on today's code, and today's on the oldest Keras."""

import csv
import os
import sys

import keras
import numpy as np
import outside
import pytest

from lenet_to_swin import cli
from utils import classifier, export, images, lessons, litert, paths
from utils.checkpoints import CHECKPOINTS

RELEASE = "00bd003"


def test_predict_takes_an_export_that_the_release_made(tmp_path):
    release = outside.clone(tmp_path / "release")
    outside.run("git", "-C", release, "checkout", RELEASE)
    dropped = ["pillow-heif", "pooch"]  # The release needs these, and today's code doesn't.
    outside.run(sys.executable, "-m", "pip", "install", "--no-deps", "-t", release, *dropped)
    options = ["-p", "backbone_name", "convnext_tiny_22k", "-p", "output", tmp_path / "old.keras"]
    outside.run(
        *(sys.executable, "-m", "papermill", "notebooks/16_your_own_images.ipynb", "ran.ipynb"),
        *(*options, "-p", "setting", "smoke", "-p", "fine_tune_epochs", "0"),
        cwd=release,
        env=os.environ | {"PYTHONPATH": str(release), "COURSE_CACHE": str(tmp_path / "cache")},
    )
    arguments = [tmp_path / "old.keras", paths.SAMPLES / "cat.jpg", "-o", tmp_path / "out.csv"]
    assert cli.main(["predict", *map(str, arguments)]) == 0
    heading, row = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert heading == ["file", "prediction", "probability"] and row[:2] == ["cat.jpg", "cats"]


@pytest.fixture(scope="module")
def oldest(tmp_path_factory):
    """A Python with Colab's Keras, and without the course."""
    versions = outside.ROOT / "tests/system/requirements-colab.txt"
    python, folder = os.environ.get("COLAB_PYTHON", "python3.13"), tmp_path_factory.mktemp("old")
    return outside.environment(python, folder, "-c", versions, "tensorflow", "keras") / "python"


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_each_backbones_export_runs_on_the_oldest_keras_and_on_litert(name, oldest, tmp_path):
    lesson, photos = (
        lessons.load("16"),
        images.load_images(sorted(paths.SAMPLES.glob("*.jpg")), 224),
    )
    backbone, y = lesson.make_backbone(name), np.array([0, 1] * 4)
    x = backbone.predict(photos, verbose=0)
    head = lesson.fit_head(np.vstack([x, x]), y, np.arange(8) // 2, np.zeros((0, 2)))
    model = keras.Model(backbone.input, keras.layers.Softmax()(head.model(backbone.output)))
    saved = export.save(model, ["a", "b"], tmp_path / "m.keras")
    np.save(tmp_path / "x.npy", photos)
    script = "np.save('y', keras.models.load_model('m.keras').predict(np.load('x.npy')))"
    outside.run(oldest, "-c", f"import keras, numpy as np; {script}", cwd=tmp_path)
    here = classifier.Classifier(saved)(photos).probabilities
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), here, atol=1e-3)
    (small,) = litert.runner(litert.convert(model, lesson.takes_eight_bits(backbone)))(photos)
    np.testing.assert_allclose(small, here, atol=0.1)
