"""Photos in and exports out, against a stand-in for `google.colab.files`."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from utils import colab


@pytest.fixture
def browser(monkeypatch):
    browser = SimpleNamespace(chosen={}, received=[])

    def upload(target_dir=""):
        for name, content in browser.chosen.items():
            Path(target_dir, name).write_bytes(content)

    files = SimpleNamespace(upload=upload, download=browser.received.append)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(files=files))
    return browser


def test_an_upload_is_a_zip_or_a_folder_of_its_own(browser):
    browser.chosen = {"My photos.ZIP": bytes(3 * 10**6)}
    assert Path(colab.fetched("upload")).stat().st_size == 3 * 10**6
    browser.chosen = {"cat.1.jpg": b"a", "dog.1.jpg": b"b"}
    assert sorted(f.name for f in Path(colab.fetched("upload")).iterdir()) == list(browser.chosen)
    browser.chosen = {}
    with pytest.raises(ValueError, match="Nothing was uploaded"):
        colab.fetched("upload")
    assert colab.fetched("photos") == "photos"


def test_what_is_not_on_drive_is_downloaded(browser):
    colab.hand_over([Path("m.keras"), Path("/content/drive/MyDrive/m.keras")])
    assert browser.received == ["m.keras"]


def test_elsewhere_upload_is_a_folders_name():
    assert colab.fetched("upload") == "upload"
