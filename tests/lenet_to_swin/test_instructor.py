"""The address command and the handouts."""

import shutil

import nbformat
import pytest

from lenet_to_swin import address, assignments, handouts, outputs
from utils import lessons, paths


@pytest.fixture
def copies(tmp_path):
    for path in lessons.every():
        shutil.copy(path, tmp_path)
    return sorted(tmp_path.iterdir())


def test_an_address_reaches_every_notebook_and_replaces_the_last(copies):
    address.write(copies, "https://github.com/old/old", "main")
    assert address.write(copies, "https://github.com/a/b.git/", "v1")
    for path in copies:
        notebook, text = nbformat.read(path, 4), path.read_text("utf-8")
        assert "old/old" not in text and text.count("colab-badge") == 1
        assert f"/github/a/b/blob/v1/notebooks/{path.name})" in notebook.cells[0].source
        first = next(cell for cell in notebook.cells if cell.cell_type == "code")
        assert '\nCOURSE_URL = "https://github.com/a/b.git@v1"' in first.source
        assert outputs.code_digest(notebook) == outputs.code_digest(
            nbformat.read(lessons.find(path.stem), 4)
        )

    assert not address.write(copies, "https://example.org/group/course", "main")
    assert not any("colab-badge" in path.read_text("utf-8") for path in copies)


@pytest.mark.parametrize(
    ("url", "branch"),
    [
        ("", "main"),
        ("git@github.com:a/b.git", "main"),
        ("https://me:secret@github.com/a/b", "main"),
        ("https://github.com/a/b/tree/main", "main"),
        ('https://github.com/a/b"; echo "', "main"),
        ("https://github.com/a/$(b)", "main"),
        ("https://github.com/a/b", "{x}"),
    ],
)
def test_a_bad_address_changes_nothing(copies, url, branch):
    with pytest.raises(ValueError):
        address.write(copies, url, branch)
    assert copies[0].read_bytes() == lessons.every()[0].read_bytes()


def test_handouts_keep_all_the_code_and_lose_solutions_and_outputs(tmp_path):
    handouts.write(tmp_path)
    for path in lessons.every():
        handout = nbformat.read(tmp_path / path.name, 4)
        nbformat.validate(handout)
        assert outputs.code_digest(handout) == outputs.code_digest(nbformat.read(path, 4))
        assert not any(cell.get("outputs") or "<details>" in cell.source for cell in handout.cells)
        assert handout.cells[-1].source.startswith("## Summary")


def test_a_handouts_badge_opens_the_handout(copies, tmp_path, monkeypatch):
    assert not handouts.write(tmp_path / "plain")
    address.write(copies, "https://github.com/a/notebooks", "notebooks")
    monkeypatch.setattr(lessons, "every", lambda: copies)
    assert handouts.write(tmp_path / "out")
    for path in copies:
        title = nbformat.read(tmp_path / "out" / path.name, 4).cells[0].source
        assert f"/github/a/notebooks/blob/notebooks/handouts/{path.name})" in title


@pytest.mark.parametrize("write", [handouts.write, assignments.write])
def test_an_edited_file_is_backed_up_and_no_other(write, tmp_path):
    write(tmp_path)
    edited = min(tmp_path.iterdir())
    fresh = edited.read_bytes()
    edited.write_text("my own notes")
    write(tmp_path)
    write(tmp_path)
    assert edited.read_bytes() == fresh
    assert [file.read_text() for file in (tmp_path / "backups").iterdir()] == ["my own notes"]


@pytest.mark.parametrize("in_checkout", [True, False])
def test_only_a_clone_gets_handouts_to_commit(in_checkout, copies, tmp_path, monkeypatch):
    address.write(copies, "https://github.com/a/b", "main")
    monkeypatch.setattr(lessons, "every", lambda: copies)
    monkeypatch.setattr(paths, "IN_CHECKOUT", in_checkout)
    monkeypatch.setattr(handouts, "PUBLISHED", tmp_path / "published")
    monkeypatch.chdir(tmp_path)
    handouts.main()
    assert len(list(handouts.BUILT.iterdir())) == len(copies)
    assert handouts.PUBLISHED.exists() == in_checkout
