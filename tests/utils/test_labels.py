"""Labels from a table, or from the photos' names."""

import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from photo_folders import at, picture, reasons, sides

from utils.images import scan_folder, tables

LABELS = {f"{n:03}.jpg": ("café", "dog")[n % 2] for n in range(12)}


def photos(root, names):
    for seed, name in enumerate(names):
        picture(seed).save(at(root / name), "JPEG")
    return root


def labelled(scan):
    pairs = [*scan.train, *scan.validation, *scan.test]
    return {file.name: scan.class_names[label] for file, label in pairs}


def table(form, heading="file,label\n"):
    rows = enumerate(LABELS.items())
    return heading + "".join(form.format(f=f, l=label, n=n, s=f[:3]) for n, (f, label) in rows)


@pytest.fixture
def flat(tmp_path):
    return photos(tmp_path / "set", [f"images/{name}" for name in LABELS])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table("{f},{l}\n"), "utf-8"),
        (table("{f},{l}\r\n"), "utf-8-sig"),
        (table("{f}\t{l}\r\n", "File\tLabel\r\n"), "utf-16"),
        (table("{f};{l}\r\n", "sep=;\r\nDatei;Klasse\r\n"), "cp1252"),
        (table("{f},{l}\r", "file,label\r"), "utf-8"),
        (table("{f} {l}\n", ""), "utf-8"),
        (table('"{l}" , "{f}"\n\n', "My pets, 2024\n\n,\nanimal,photo\n"), "utf-8"),
        (table("{n},C:\\pets\\Images\\{s}.JPG,{l},x{n}\n", ",path,Class,note\n"), "utf-8"),
        (table("{n},{l}\n", "id,breed\n"), "utf-8"),
        (table("{n},{s},{l}\n", ",name,animal\n").replace("\n", "\n9", 12), "utf-8"),
        (table("{f},{l}\n").replace("dog", " DOG", 2) + "001.jpg,dog\nfile,label\n", "utf-8"),
    ],
)
def test_a_table_as_people_save_it(flat, text, encoding):
    (flat / "labels.csv").write_bytes(text.encode(encoding))
    scan = scan_folder(flat)
    assert labelled(scan) == LABELS and not any("name no photo" in note for note in scan.notes)


def test_what_is_missing_on_either_side_is_reported(flat, tmp_path):
    photos(flat, [*(f"images/{name}" for name in LABELS), "a.jpg", "b.jpg", "c.jpg"])
    extra = "b.jpg,\nc.jpg,dog\nc.jpg,café\n"
    (tmp_path / "t.csv").write_text(table("{f},{l}\n", "file,label\ngone.jpg,dog\n") + extra)
    scan = scan_folder(flat, labels=tmp_path / "t.csv")
    assert labelled(scan) == LABELS
    assert "Rows that name no photo: 1 (line 2, 'gone.jpg')." in scan.notes
    assert reasons(scan) == {
        "a.jpg": "t.csv has no row for it",
        "b.jpg": "line 15 of t.csv gives it no label",
        "c.jpg": "t.csv gives it a second label, on line 17",
    }


def test_a_column_of_splits_is_kept(flat):
    wanted = {name: ("train", "validation", "test")[n // 4] for n, name in enumerate(LABELS)}
    rows = "".join(f"{name},{wanted[name].title()},{label}\n" for name, label in LABELS.items())
    (flat / "labels.csv").write_text(f"file,split,animal\n{rows}")
    assert sides(scan_folder(flat)) == {f"images/{name}": side for name, side in wanted.items()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table("{f},{l},x\n", "file,a,b\n"), "unclear which column of labels.csv"),
        (table("x{f},{l}\n"), "No column of labels.csv names a photo"),
        (table("{f},,{l}\n", "file,label,by\n"), "no column of labels"),
        (table("{f},\n"), "no column of labels"),
        ("PK\3\4\0\0", "Save the labels as a CSV"),
    ],
)
def test_an_unclear_table_is_refused(flat, content, cause):
    (flat / "labels.csv").write_text(content)
    with pytest.raises(ValueError, match=cause):
        scan_folder(flat)


def test_a_name_that_two_photos_have_is_refused(tmp_path):
    photos(tmp_path, ["a/1.jpg", "b/1.jpg"])
    (tmp_path / "t.csv").write_text("1.jpg,cat\n")
    with pytest.raises(ValueError, match="could be 'a/1.jpg', 'b/1.jpg'"):
        scan_folder(tmp_path, labels="t.csv")


@given(
    st.lists(st.text('abé猫,;"|0', min_size=1, max_size=8), min_size=2, max_size=6),
    st.sampled_from(",;\t|"),
)
def test_any_labels_come_back(labels, separator):
    buffer, files = io.StringIO(), [Path(f"/p/x{n}.jpg") for n in range(len(labels))]
    rows = [("file", "label"), *((f.name, label) for f, label in zip(files, labels, strict=True))]
    csv.writer(buffer, delimiter=separator).writerows(rows)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "t.csv").write_bytes(buffer.getvalue().encode())
        found = tables.read(Path(folder, "t.csv"), Path("/p"), files)
    assert list(found.labels.values()) == labels


@pytest.mark.parametrize(
    "form", ["{l}.{n}.jpg", "train/{l}_{n}.JPG", "{l} ({n}).jpg", "{n}-{l}.jpg"]
)
def test_labels_in_the_names(tmp_path, form):
    wanted = {form.format(l=label, n=n): label for n, label in enumerate(["big cat", "dog"] * 6)}
    scan = scan_folder(photos(tmp_path, [*wanted, "test1/7.jpg"]))
    assert labelled(scan) == {Path(name).name: label for name, label in wanted.items()}
    assert list(reasons(scan)) == ["test1/7.jpg"]


def test_a_cameras_names_are_no_labels(tmp_path):
    photos(tmp_path, [f"{start}_{n}.jpg" for start in ("IMG", "DSC") for n in range(6)])
    with pytest.raises(ValueError, match="no class folders"):
        scan_folder(tmp_path)


def test_class_folders_come_first_unless_told_otherwise(tmp_path):
    photos(tmp_path, [f"{f}/{a}.{n}.jpg" for f in ("in", "out") for a in "xy" for n in range(3)])
    assert scan_folder(tmp_path).class_names == ["in", "out"]
    assert scan_folder(tmp_path, labels="names").class_names == ["x", "y"]
