"""The real download, in a process of its own, with a loopback server as the hub."""

import hashlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import loopback
import pytest

from utils import hub

pytestmark = pytest.mark.usefixtures("empty_data")
REVISION, GOOD = "a" * 40, hashlib.sha256(b"good").hexdigest()
SCRIPT = f"""
import sys, time
time.sleep = lambda _: None  # the pauses between attempts
from utils import hub
try:
    print(hub.fetch("a/b", "{REVISION}", "file", sys.argv[1]).read_text("latin-1")[:4])
except OSError as error:
    print(error)
"""


@pytest.fixture
def server():
    with loopback.serve(b"good") as state:
        yield state


@pytest.fixture
def fetch(server, tmp_path):
    """What `hub.fetch` gives: the file's text, or the error's."""

    def run(digest=GOOD, **variables):
        ours = {"HF_ENDPOINT": server.address, "HF_HOME": str(tmp_path / "hf"), **variables}
        others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        command = [sys.executable, "-c", SCRIPT, digest]
        return subprocess.check_output(command, env=others | ours, text=True).strip()

    return run


def test_a_corrupt_file_is_fetched_again(server, fetch):
    server.body = b"evil"
    assert "wrong SHA-256" in fetch()
    server.body = b"good"
    assert fetch() == "good"


def test_a_download_that_gave_up_goes_on_in_the_next_process(server, fetch, tmp_path):
    server.body = bytes(range(256)) * 1024
    digest = hashlib.sha256(server.body).hexdigest()
    server.cuts, server.errors = [2**17], [None] + [503] * 50
    assert "Run this again to continue" in fetch(digest)
    server.starts, server.errors = [], []
    fetch(digest)
    assert server.starts == [2**17]
    found = huggingface_hub.hf_hub_download(
        "a/b", "file", revision=REVISION, cache_dir=tmp_path / "hf/hub", local_files_only=True
    )
    assert Path(found).read_bytes() == server.body


@pytest.mark.parametrize(("withheld", "sent"), [("0", "Bearer made-up"), ("1", None)])
def test_a_token_is_sent_unless_it_is_withheld(server, fetch, withheld, sent):
    assert fetch(HF_TOKEN="made-up", HF_HUB_DISABLE_IMPLICIT_TOKEN=withheld) == "good"
    assert server.tokens == [sent]


def test_a_damaged_file_in_the_cache_is_replaced(fetch, tmp_path):
    fetch()
    next(tmp_path.glob("hf/hub/*/snapshots/*/file")).write_text("evil")
    assert fetch() == "good"


@pytest.mark.parametrize("replies", [0, 1], ids=["at once", "after a break"])
def test_a_rate_limit_is_reported_as_one(server, fetch, replies):
    server.cuts, server.errors = [2] * replies, [None] * replies + [429] * 50
    message = fetch()
    assert "rate limit" in message and "HF_TOKEN" in message
    assert "connection" not in message


@pytest.mark.parametrize("status", [403, 404, 503])
def test_another_refusal_is_reported_by_its_status(server, fetch, status):
    server.errors = [status] * 50
    message = fetch()
    assert f"{status} " in message
    assert "rate limit" not in message and "connection" not in message


def test_offline_mode_and_an_unusable_folder_are_named(fetch, tmp_path):
    assert "HF_HUB_OFFLINE" in fetch(HF_HUB_OFFLINE="1")
    (tmp_path / "file").touch()
    assert "Set HF_HOME" in fetch(HF_HOME=str(tmp_path / "file" / "hf"))


def test_a_failed_download_says_which_file_to_put_where(fetch, empty_data):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        wanted, message = empty_data / "a/b/file", fetch(HF_ENDPOINT=endpoint)
        assert "ConnectionError" in message and "HF_HOME" not in message
        assert f"huggingface.co/a/b/resolve/{REVISION}/file" in message and str(wanted) in message
        wanted.parent.mkdir(parents=True)
        wanted.write_text("good")
        assert fetch(HF_ENDPOINT=endpoint) == "good"


def test_a_damaged_file_of_the_users_is_refused_and_left(empty_data):
    (empty_data / "a/b").mkdir(parents=True)
    (empty_data / "a/b/file").write_text("evil")
    with pytest.raises(ValueError, match="damaged"):
        hub.fetch("a/b", REVISION, "file", GOOD)
    assert (empty_data / "a/b/file").read_text() == "evil"


def test_weights_that_were_fetched_once_need_no_network(monkeypatch):
    first, attempts = hub.checkpoint("resnet18"), []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *where, **_: attempts.append(where))
    assert hub.checkpoint("resnet18") == first and not attempts
