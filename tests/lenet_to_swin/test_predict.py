"""`lenet-to-swin predict` and `compare`, and the manual's recipes for using an export."""

import csv
import json
import re
import shutil
import zipfile

import keras
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lenet_to_swin import cli, spreadsheet
from utils import classifier, export, images, paths

NAMES = ["=1+1", "007", "猫"]
COLOURS = {"a/b/red.png": (200, 30, 30), "@green.png": (30, 200, 30), "é.jpg": (30, 30, 200)}


def by_colour(side=224, top_only=False):
    """Its classes are red, green and blue."""
    x = photos = keras.Input((side, side, 3))
    x = x[:, : side // 2, : side // 3] if top_only else x
    x = keras.layers.GlobalAveragePooling2D(name="features")(x)
    return keras.Model(photos, keras.layers.Softmax()(x / 50))


def table(file):
    return list(csv.reader(file.read_text("utf-8-sig").splitlines()))


def predict(*arguments):
    return cli.main(["predict", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path, empty_cache):
    (tmp_path / "new/a/b").mkdir(parents=True)
    for name, colour in COLOURS.items():
        Image.new("RGB", (30, 20), colour).save(tmp_path / "new" / name)
    (tmp_path / "new/cut.jpg").write_bytes((paths.SAMPLES / "cat.jpg").read_bytes()[:3000])
    return tmp_path / "new"


@pytest.fixture
def released(tmp_path):
    """Format 1: a Keras file with the class names added. `make test-released` makes a real one."""
    by_colour().save(tmp_path / "old.keras")
    with zipfile.ZipFile(tmp_path / "old.keras", "a") as archive:
        archive.writestr("class_names.json", json.dumps(NAMES))
    return tmp_path / "old.keras"


def test_a_folder_a_zip_and_a_photo_with_an_old_export(released, folder, tmp_path, capsys):
    assert predict(released, folder, "-o", tmp_path / "out.csv") == 0
    assert "Skipped 'cut.jpg': can't be read" in capsys.readouterr().err
    heading, *rows = table(tmp_path / "out.csv")
    assert heading == ["file", "prediction", "probability"]
    assert [r[:2] for r in rows] == [
        ["'@green.png", "'007"],
        ["a/b/red.png", "'=1+1"],
        ["é.jpg", "猫"],
    ]
    assert float(rows[0][2]) == pytest.approx(1 / (1 + 2 * np.exp(-170 / 50)), abs=1e-3)

    archive = shutil.make_archive(tmp_path / "new", "zip", folder)
    assert predict(released, archive, "-o", tmp_path / "out.csv") == 0
    assert table(tmp_path / "out-1.csv") == table(tmp_path / "out.csv")
    capsys.readouterr()
    assert predict(released, folder / "é.jpg") == 0
    assert list(csv.reader(capsys.readouterr().out.splitlines())) == [heading, rows[2]]


def test_few_photos_are_in_memory_at_once(released, folder, monkeypatch):
    for n in range(150):
        shutil.copy(folder / "é.jpg", folder / f"{n}.jpg")
    sizes, call = [], classifier.Classifier.__call__
    monkeypatch.setattr(
        classifier.Classifier, "__call__", lambda c, x: sizes.append(len(x)) or call(c, x)
    )
    assert predict(released, folder) == 0
    assert sum(sizes) == 153 and max(sizes) <= 64


@pytest.mark.parametrize("suffix", [".keras", ".tflite"])
def test_an_export_remembers_how_to_prepare_a_photo_and_what_it_knows(suffix, folder, tmp_path):
    wide = np.full((20, 100, 3), (30, 30, 200), "uint8")
    wide[:, 38:62] = 200, 30, 30
    Image.fromarray(wide).save(folder / "wide.png")
    Image.fromarray(np.full((9, 9), 900, "uint16")).save(folder / "deep.png")
    usage = export.Usage("crop", {"integer": (0, 4095)}, np.eye(3)[:1], np.ones(3), 0.9)
    saved = export.save(model := by_colour(32), NAMES, tmp_path / "m.keras", usage)
    export.save_litert(model, NAMES, saved, usage, eight_bits=False)
    assert predict(saved.with_suffix(suffix), folder, "-o", tmp_path / "out.csv") == 0
    rows = {row[0]: (row[1], row[3]) for row in table(tmp_path / "out.csv")}
    assert rows["file"] == ("prediction", "unfamiliar")
    assert rows["wide.png"] == ("'=1+1", "no") and rows["é.jpg"] == ("猫", "yes")
    assert classifier.Classifier(saved.with_suffix(suffix)).load(folder / "deep.png").max() == 56


@pytest.mark.parametrize("fit", ["stretch", "crop", "pad"])
def test_the_manuals_recipes_agree_with_predict_on_a_photo_on_its_side(fit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo = Image.fromarray(images.sample("astronaut", (900, 600))).rotate(90, expand=True)
    (exif := Image.Exif())[274] = 6
    photo.save("photo.jpg", exif=exif)
    model, usage = by_colour(64, top_only=True), export.Usage(fit)
    saved = export.save(model, NAMES, "flowers.keras", usage)
    export.save_litert(model, NAMES, saved, usage, eight_bits=False)
    assert predict(saved, "photo.jpg", "-o", "out.csv") == 0
    _, (_, name, probability) = table(tmp_path / "out.csv")

    manual = (paths.NOTEBOOKS.parent / "docs/own-images.md").read_text("utf-8")
    prepare, *recipes = re.findall(r"(?s)```python\n(.*?)```", manual)[:3]
    for recipe in recipes:
        exec(prepare + recipe, found := {})
        assert found["class_name"] == name.removeprefix("'")
        assert found["probabilities"].max() == pytest.approx(float(probability), abs=2e-4)


def test_clear_refusals(released, folder, tmp_path, capsys):
    by_colour().save(tmp_path / "bare.keras")
    (tmp_path / "empty").mkdir()
    for arguments, cause in [
        ((tmp_path / "bare.keras", folder), "class_names.json"),
        ((released, tmp_path / "empty"), "No photo could be read"),
        ((released, folder / "cut.jpg"), "nor a photo (can't be read"),
        ((released, folder, "-o", released), "ends in .csv"),
    ]:
        assert predict(*arguments) == 2 and cause in capsys.readouterr().err


@given(st.text(st.characters(codec="utf-8")) | st.sampled_from(["=A1", " +1", "3-4", "1e5"]))
def test_text_comes_back_from_a_table_and_starts_no_formula(text):
    _, (cell, number) = csv.reader(spreadsheet.text([["a", "b"], [text, -1.5]]).splitlines(True))
    assert cell in (text, f"'{text}") and number == "-1.5"
    assert not cell.lstrip().startswith(tuple("=+-@")) and cell not in ("3-4", "1e5")


def test_two_runs_are_compared_on_the_photos_that_both_tested(tmp_path, capsys):
    for name, size, wrong, tested in [("a", 224, range(9), 30), ("b", 160, [9], 20)]:
        photos = [
            {"file": str(n), "label": "x", "prediction": "xy"[n in wrong] if n < tested else None}
            for n in range(40)
        ]
        report = {"parameters": {"size": size, "same": 1}, "scores": {"accuracy": name * 3}}
        export.save_report(tmp_path / f"{name}.keras", report | {"photos": photos})
    capsys.readouterr()
    assert cli.main(["compare", str(tmp_path / "a.keras"), str(tmp_path / "b.report.json")]) == 0
    text = capsys.readouterr().out
    assert re.search(r"size +224 +160", text) and re.search("aaa +bbb", text)
    assert "20 of the same photos. Only the first is right on 1, and only the second on 9" in text
    assert "b.report.json is better (p = 0.021)" in text and "same  " not in text
