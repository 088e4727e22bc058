"""Large photos are decoded once, and the cache never changes what is read."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from utils import cache, images, paths
from utils.images import alike, loading, reduced

pytestmark = pytest.mark.usefixtures("empty_cache")


def large(path, name="cat", **options):
    Image.fromarray(images.sample(name, (1800, 2400))).save(path, **options)
    return path


@pytest.fixture
def decodes(monkeypatch):
    """The files that get decoded."""
    seen, decode = [], loading.decode

    def counted(photo, *rest):
        seen.append(photo._file.name)
        return decode(photo, *rest)

    monkeypatch.setattr(loading, "decode", counted)
    return seen


@pytest.mark.parametrize("size", [64, 200, 224, 300])
def test_cold_and_warm_reads_equal_a_direct_one(tmp_path, size):
    exif = Image.Exif()
    exif[0x0112] = 6
    file = large(tmp_path / "a.jpg", exif=exif)
    for _ in range(2):
        (loaded,) = images.load_images([str(file)], size)
        np.testing.assert_array_equal(loaded, images.load_image(file, size))


def test_a_scan_and_all_later_reads_share_one_decoding(tmp_path, decodes):
    (tmp_path / "photos").mkdir()
    file = large(tmp_path / "photos/a.jpg")
    decodes.clear()
    for _ in range(2):
        images.read_photos(file.parent)
        images.load_images([file, file], 224)
    assert len(decodes) == 1
    assert list(file.parent.iterdir()) == [file]


def test_an_edit_shows_even_with_the_same_length_and_date(tmp_path):
    file = large(tmp_path / "a.bmp")
    stamp = file.stat()
    (before,) = images.load_images([file], 224)
    Image.new("RGB", (2400, 1800), "white").save(file)
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert file.stat().st_size == stamp.st_size and before.min() < 255
    assert images.load_images([file], 224).min() == 255


def test_small_photos_leave_nothing_in_the_cache(tmp_path, empty_cache):
    Image.fromarray(images.sample("cat", (1080, 1920))).save(tmp_path / "a.jpg")
    images.load_images([tmp_path / "a.jpg"], 224)
    assert not list(empty_cache.rglob("*.npy"))


@pytest.mark.parametrize("writable", [True, False])
def test_only_the_damaged_photo_is_skipped(tmp_path, empty_cache, decodes, writable):
    if not writable:
        empty_cache.mkdir()
        (empty_cache / "photos").write_text("in the way")
    (tmp_path / "photos").mkdir()
    good, cut = large(tmp_path / "photos/good.jpg"), tmp_path / "photos/cut.jpg"
    cut.write_bytes(good.read_bytes()[:20_000])
    for _ in range(2):
        decodes.clear()
        _, found, skipped = images.read_photos(good.parent)
        assert decodes.count(str(cut)) == 1
        assert list(found) == [good]
        assert [file for file, why in skipped if "truncated" in why] == [cut]


@pytest.mark.parametrize("name", [file.stem for file in sorted(paths.SAMPLES.glob("*.jpg"))])
def test_a_large_photo_and_its_shrunken_copy_are_one_photo(tmp_path, name):
    (tmp_path / "photos").mkdir()
    with Image.open(large(tmp_path / "photos/a.jpg", name)) as photo:
        photo.resize((640, 480)).save(tmp_path / "photos/b.jpg")
    _, found, _ = images.read_photos(tmp_path / "photos")
    thumbnails = np.array([photo.thumbnail for photo in found.values()])
    assert alike.groups(thumbnails, np.arange(2))[0].tolist() == [0, 0]


def test_a_large_deep_photo_is_cached_for_each_range(tmp_path):
    Image.fromarray(np.full((2000, 2000), 1000, "uint16")).save(file := tmp_path / "a.png")
    for white, wanted in [(4095, 62), (1023, 249), (4095, 62)]:
        assert images.load_images([file], 224, {"integer": (0, white)}).max() == wanted


def test_the_cache_is_private_and_bounded_but_keeps_what_is_in_use(
    tmp_path, empty_cache, monkeypatch
):
    old, *new = (large(tmp_path / f"{name}.jpg", name) for name in ("cat", "coffee", "rocket"))
    code = f"from utils import images; images.load_images([{str(old)!r}], 224)"
    subprocess.run([sys.executable, "-c", code], check=True)
    (stale,) = empty_cache.rglob("*.npy")
    monkeypatch.setattr(reduced, "CACHE_BYTES", 1)
    images.load_images(new, 224)
    assert not stale.exists() and len(list(empty_cache.rglob("*.npy"))) == 2
    assert cache.sizes()["photos"] < 400_000
    assert os.name == "nt" or not any(
        path.stat().st_mode & 0o077 for path in empty_cache.rglob("*")
    )
