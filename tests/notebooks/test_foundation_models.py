"""What lessons 17 to 22 write by hand, against independent results."""

import itertools

import keras
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from utils import data, eurosat, images, lessons, weights


@pytest.fixture(scope="module")
def recipes():
    return lessons.load("17")


def test_the_old_recipe_has_other_weights_and_knows_a_cat():
    old = weights.load_old_recipe(lessons.load("07").resnet(18))
    photo, newer = weights.reference("resnet18")
    logits = old.predict_on_batch(photo)
    assert 281 <= logits.argmax() <= 285 and not np.allclose(logits, newer, atol=0.1)


def test_rand_augment_keeps_the_shape_and_does_nothing_at_no_strength(recipes):
    change, cat = recipes.rand_augment, images.sample("cat", size=32)
    keras.utils.set_random_seed(0)
    assert np.array_equal(change(cat, 0.0, count=50), cat)
    changed = change(cat, 0.5, count=50)
    assert changed.shape == cat.shape and changed.dtype == np.uint8 and (changed != cat).any()


@pytest.mark.parametrize("name", ["mix_up", "cut_mix"])
@given(share=st.floats(0, 1), count=st.integers(1, 5), side=st.integers(1, 12))
def test_a_mixed_label_gives_each_image_its_share_of_the_pixels(recipes, name, share, count, side):
    labels = np.eye(count)
    photos = np.tile(labels[:, None, None], (1, side, side, 1))  # Each has a channel of its own.
    before = photos.copy()
    mixed, mixed_labels = getattr(recipes, name)(photos, labels, share)
    np.testing.assert_allclose(mixed.mean(axis=(1, 2)), mixed_labels, atol=1e-9)
    assert share - 1e-9 <= mixed_labels[0, 0] and np.array_equal(photos, before)
    assert count == 1 or mixed_labels[0, 0] <= share + 2 / side


def test_each_pass_of_the_stream_holds_each_image_once_with_its_label(recipes):
    numbers = np.arange(10)
    train = data.Split(np.tile(numbers.reshape(-1, 1, 1, 1), (1, 4, 4, 3)), numbers, [])
    stream = recipes.mixed_batches(recipes.Recipe(batch_size=4), train)
    for _ in range(2):
        x, y = map(np.concatenate, zip(*itertools.islice(stream, 3), strict=True))
        assert sorted(x[:, 0, 0, 0]) == list(numbers)
        np.testing.assert_array_equal(x[:, 0, 0, 0], y.argmax(axis=1))


def test_the_stress_tests_leave_the_network_and_the_images_as_they_were(recipes):
    model, (_, _, test) = recipes.land_resnet(), eurosat.load("smoke", 10, size=32)
    before = [test.images.copy(), *model.get_weights()]
    assert all(0 <= value <= 1 for value in recipes.stress_tests(model, test).values())
    assert all(map(np.array_equal, before, [test.images, *model.get_weights()]))


@pytest.mark.parametrize(("old", "new"), [(37, 16), (37, 2), (37, 37), (5, 32)])
def test_resizing_keeps_a_constant_and_is_symmetric(old, new):
    matrix = lessons.load("18").resize_matrix(old, new)
    np.testing.assert_allclose(matrix.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(matrix, matrix[::-1, ::-1], atol=1e-5)


def test_the_text_tower_matches_the_original_and_refuses_a_text_that_is_too_long():
    lesson = lessons.load("19")
    tokenizer, (sentence, original) = lesson.load_tokenizer(), weights.reference_sentence()
    ours = lesson.pretrained_text().predict_on_batch(lesson.token_numbers(tokenizer, sentence))
    np.testing.assert_allclose(ours, original, atol=1e-3, rtol=0)
    assert lesson.token_numbers(tokenizer, "cat " * 63).shape == (1, 64)
    with pytest.raises(ValueError, match="63 at most"):
        lesson.token_numbers(tokenizer, "cat " * 64)


def test_lora_trains_only_its_adapter_and_survives_reloading(rng, tmp_path):
    layer = lessons.load("20").LoRA(keras.layers.Dense(5, "relu"), rank=2, alpha=3)
    model, x = keras.Sequential([keras.Input((4,)), layer]), rng.normal(size=(3, 4))
    layer.b.assign(rng.normal(size=(2, 5)))
    model.save(tmp_path / "lora.keras")
    reloaded = keras.models.load_model(tmp_path / "lora.keras")
    assert [weight.name for weight in reloaded.trainable_weights] == ["a", "b"]
    np.testing.assert_allclose(reloaded(x), np.maximum(x @ layer.merged_kernel(), 0), atol=1e-5)


def test_the_calibration_error_is_the_gap_between_confidence_and_accuracy(rng):
    error = lessons.load("21").calibration_error
    sure = rng.uniform(0.7, 1, 100_000)
    probabilities, draws = np.c_[sure, 1 - sure], rng.random(len(sure))
    assert error(probabilities, draws > sure) < 0.005
    assert error(probabilities, draws > sure - 0.2) == pytest.approx(0.2, abs=0.005)


@given(arrays(float, (6, 3), elements=st.integers(-1000, 1000)), st.integers(2, 8))
def test_quantisation_is_off_by_half_a_step_at_most(kernel, bits):
    whole, scale = lessons.load("22").quantise(kernel, bits)
    assert np.abs(whole.astype(int)).max() < 2 ** (bits - 1)
    assert (np.abs(whole * scale - kernel) <= scale / 2 + 1e-9).all()
