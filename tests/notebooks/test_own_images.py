"""Notebook 16 as a tool: a user's zip in, a model out."""

import json
import re
import subprocess
import sys
import zipfile

import keras
import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from safetensors import safe_open
from scipy.special import softmax

from lenet_to_swin import cli
from utils import export, hub, images, lessons, weights


@pytest.mark.parametrize(
    "counts", [[200, 7], [60, 7, 7], [7] * 100], ids=["two", "three", "hundred"]
)
def test_the_head_finds_every_class_however_rare(counts, rng):
    centres = 5 + rng.normal(size=(len(counts), 64))
    labels, others = np.repeat(range(len(counts)), counts), np.repeat(range(len(counts)), 5)
    x, other_x = (centres[y] + rng.normal(size=(len(y), 64)) for y in (labels, others))
    lesson, columns = lessons.load("16"), np.zeros((0, len(counts)))
    head = lesson.fit_head(x, labels, lesson.deal(labels, np.arange(len(x))), columns)
    logits = np.asarray(head.model(other_x))
    assert logits.shape == (len(others), len(counts))
    assert np.mean(logits.argmax(axis=1) == others) > 0.95


def test_the_head_is_calibrated_and_believes_names_only_as_far_as_they_deserve(rng):
    lesson, centres, y = lessons.load("16"), 0.12 * rng.normal(size=(4, 200)), np.arange(4200) % 4
    x = centres[y] + rng.normal(size=(len(y), 200))
    scores = {}
    for name, columns in [("none", centres[:, :0]), ("true", centres), ("wrong", centres[::-1])]:
        head = lesson.fit_head(x[:200], y[:200], np.arange(200) % 5, columns.T)
        probabilities = softmax(head.model(x[200:]), axis=1)
        scores[name] = np.mean(probabilities.argmax(axis=1) == y[200:])
        assert probabilities.max(axis=1).mean() == pytest.approx(scores[name], abs=0.08)
    assert scores["true"] > scores["none"] + 0.05 and scores["wrong"] > scores["none"] - 0.02


@given(st.lists(st.integers(0, 60), min_size=1), st.integers(2, 10))
def test_folds_keep_groups_whole_and_classes_even(groups, count):
    groups = np.array(groups)
    folds = lessons.load("16").deal(groups % 3, groups, count)
    by_group = dict(zip(groups, folds, strict=True))
    assert [by_group[group] for group in groups] == folds.tolist()
    for label in range(3):
        own = [fold for group, fold in by_group.items() if group % 3 == label]
        assert np.ptp(np.bincount(np.array(own, int), minlength=count)) <= 1


def is_plain(model):
    return all(
        is_plain(layer) if isinstance(layer, keras.Model) else "keras." in type(layer).__module__
        for layer in model.operations
    )


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("convnext_tiny_22k", "head.fc"),
        ("resnet18", "fc"),
        ("swin_tiny", "classifier"),
        ("dinov2_small", None),
    ],
)
def test_a_backbone_has_only_plain_layers_and_starts_with_the_original_features(name, last):
    backbone = lessons.load("16").make_backbone(name)
    photo, original = weights.reference(name)
    found = backbone.predict_on_batch(photo)[:, : backbone.get_layer("last").output.shape[1]]
    if last:
        with safe_open(hub.checkpoint(name), "np") as file:
            found = found @ file.get_tensor(f"{last}.weight").T + file.get_tensor(f"{last}.bias")
    assert is_plain(backbone)
    np.testing.assert_allclose(found, original, atol=1e-3)


def test_other_image_sizes():
    make = lessons.load("16").make_backbone
    for name, side in [("resnet18", 100), ("dinov2_small", 98)]:
        assert np.isfinite(make(name, 100)(np.zeros((1, side, side, 3)))).all()
    with pytest.raises(ValueError, match="Swin-T takes only image_size = 224"):
        make("swin_tiny", 100)


def test_an_export_names_no_option_that_is_off(tmp_path):
    layers = [
        keras.Input((2,)),
        keras.layers.Dense(2),
        keras.layers.BatchNormalization(scale=False),
    ]
    saved = export.save(keras.Sequential(layers), ["a", "b"], tmp_path / "m.keras")
    config = zipfile.Path(saved, "config.json").read_text()
    assert "renorm" not in config and "quantization" not in config and "epsilon" in config
    assert keras.models.load_model(saved).layers[-1].scale is False


def test_an_unfinished_export_leaves_no_file(tmp_path):
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(2)])
    with pytest.raises(TypeError):
        export.save(model, [object()], tmp_path / "m.keras")
    assert not list(tmp_path.iterdir())


def test_an_export_never_replaces_a_file(tmp_path, capsys):
    (tmp_path / "m.keras").write_text("mine")
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(2)])
    assert export.save(model, ["a", "b"], tmp_path / "m.keras").name == "m-2.keras"
    assert (tmp_path / "m.keras").read_text() == "mine" and "m-2.keras" in capsys.readouterr().out
    (tmp_path / "m-3.tflite").write_text("mine")
    assert export.save(model, ["a", "b"], tmp_path / "m.keras").name == "m-4.keras"
    with pytest.raises(ValueError, match="ends in .keras"):
        export.destination("m.h5")


def test_a_zip_becomes_a_model_that_plain_keras_can_use(tmp_path, monkeypatch, rng):
    classes = {"$x$ café": "coffee", "จรวด": "rocket", "猫": "cat"}
    with zipfile.ZipFile(tmp_path / "my photos.zip", "w") as archive:
        for name, sample in classes.items():
            for n, (top, left) in enumerate(rng.integers(0, 80, (10, 2))):
                crop = images.sample(sample, 300)[top : top + 220, left : left + 220]
                with archive.open(f"wrap/{name}/{n}.JPG", "w") as file:
                    Image.fromarray(crop).save(file, "JPEG")
        archive.writestr("wrap/猫/empty.jpg", b"")
    monkeypatch.chdir(tmp_path)
    options = ["-p", "images=my photos.zip", "-p", "output=out/m.keras", "-p", "fine_tune_epochs=0"]
    assert cli.main(["run", "16", "--setting", "cpu", *options]) == 0

    cells = nbformat.read(next(tmp_path.glob("build/*.ipynb")), 4).cells
    streams = [out for cell in cells for out in cell.get("outputs", []) if "text" in out]
    assert all(out.name == "stdout" for out in streams)
    assert "empty.jpg: the file is empty" in "".join(out.text for out in streams)
    assert nbformat.read("out/m.report.ipynb", 4).cells[-1].source == cells[-1].source
    report = json.loads((tmp_path / "out/m.report.json").read_text())
    assert report["scores"]["tested by"] == "cross-validation" and len(report["photos"]) == 30
    assert all(photo["prediction"] == photo["label"] for photo in report["photos"])
    assert not re.search(
        r"\b[cC]ats?\b", "".join(cell.source for cell in cells[6:]).split("## 7.")[0]
    )

    np.save("photos.npy", [images.sample(sample, 224) for sample in classes.values()])
    script = """
import sys
sys.modules["utils"] = None
import keras, numpy as np
np.save("out.npy", keras.models.load_model("out/m.keras").predict(np.load("photos.npy"), verbose=0))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert json.loads(zipfile.Path("out/m.keras", "class_names.json").read_text()) == list(classes)
    np.testing.assert_allclose(np.load("out.npy").sum(axis=1), 1, atol=1e-5)  # not logits
    assert np.load("out.npy").argmax(axis=1).tolist() == [0, 1, 2]
