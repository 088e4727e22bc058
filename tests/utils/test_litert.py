"""LiteRT runs when it is asked for, gives Keras's features, and hides no failure."""

import logging

import keras
import numpy as np
import pytest
import tensorflow as tf

from utils import features, images, lessons, litert, paths

pytestmark = pytest.mark.usefixtures("empty_cache")
FILES = sorted(paths.SAMPLES.glob("*.jpg"))[:3]


def tiny(*layers):
    return keras.Sequential([keras.Input((8, 8, 3)), keras.layers.Conv2D(2, 3), *layers])


def assert_equal_to_keras(model, files, **runtime):
    expected = model(images.load_images(files, model.input_shape[1]).astype("float32"))
    np.testing.assert_allclose(features.extract_files(model, files, **runtime), expected, atol=1e-3)


def test_efficientnet_on_litert_is_converted_once(monkeypatch):
    model = lessons.load("16").make_backbone("efficientnet_b0")
    monkeypatch.setattr(features, "_in_batches", lambda *_: pytest.fail("ran on Keras"))
    assert_equal_to_keras(model, FILES, runtime="litert")
    monkeypatch.setattr(litert, "convert", lambda *_, **__: pytest.fail("converted twice"))
    assert_equal_to_keras(model, FILES[:1], runtime="litert")


def test_a_conversion_is_silent_and_leaves_logging_on(caplog, capfd):
    assert_equal_to_keras(tiny(), FILES, runtime="litert")
    logging.getLogger("student").warning("mine")
    assert caplog.messages == ["mine"] and not capfd.readouterr().out


def test_neither_many_photos_nor_an_earlier_conversion_choose_litert(monkeypatch):
    model = tiny()
    assert_equal_to_keras(model, FILES, runtime="litert")
    monkeypatch.setattr(litert, "runner", lambda *_: pytest.fail("not asked for"))
    assert features.extract_files(model, FILES * 500).shape == (1500, 6, 6, 2)


def test_cached_features_load_no_runtime(monkeypatch):
    model = tiny()
    assert_equal_to_keras(model, FILES, runtime="litert")
    monkeypatch.setattr(litert, "runner", lambda *_: pytest.fail("computed twice"))
    assert_equal_to_keras(model, FILES, runtime="litert")


def test_an_edited_model_is_converted_again():
    model = tiny()
    assert_equal_to_keras(model, FILES, runtime="litert")
    model.layers[-1].activation = keras.activations.relu
    assert_equal_to_keras(model, FILES, runtime="litert")


def test_an_operation_that_litert_lacks_is_an_error():
    with pytest.raises(Exception, match="BesselI0e"):
        features.extract_files(tiny(keras.layers.Activation(tf.math.bessel_i0e)), FILES, "litert")


def test_a_conversion_that_disagrees_is_an_error(monkeypatch):
    model = tiny()
    monkeypatch.setattr(litert, "runner", lambda _: lambda x: [1.01 * model(x).numpy()])
    with pytest.raises(ValueError, match="away from Keras"):
        features.extract_files(model, FILES, "litert")


def test_a_misspelt_runtime_is_refused():
    with pytest.raises(ValueError, match="Valid ones: keras, litert"):
        features.extract_files(tiny(), FILES, "tflite")
