import errno
import hashlib
import random
from pathlib import Path

import loopback
import pytest

from utils import cache, download

pytestmark = pytest.mark.usefixtures("empty_cache")
STEP = 2**17
BODY = random.Random(0).randbytes(8 * STEP)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    with loopback.serve(BODY) as state:
        yield state


def fetch(server):
    return download.fetch(f"{server.address}/file.zip", hashlib.sha256(BODY).hexdigest())


def test_a_download_resumes_for_as_long_as_it_makes_progress(server):
    server.cuts = [STEP] * 7
    assert fetch(server).read_bytes() == fetch(server).read_bytes() == BODY
    assert server.starts == list(range(0, len(BODY), STEP))


def test_a_server_that_ignores_ranges_is_read_from_the_start(server):
    server.ranges, server.cuts = False, [2 * STEP, STEP]
    assert fetch(server).read_bytes() == BODY


def test_a_server_that_never_gets_further_is_given_up(server):
    server.ranges, server.cuts = False, [STEP] * 50
    with pytest.raises(OSError, match="IncompleteRead"):
        fetch(server)
    assert len(server.starts) == 3


def test_a_later_call_continues_a_download_that_failed(server):
    server.cuts = [3 * STEP, 0, 0]
    with pytest.raises(OSError):
        fetch(server)
    server.starts.clear()
    assert fetch(server).read_bytes() == BODY
    assert server.starts == [3 * STEP]


def test_a_download_that_was_stopped_during_its_check_is_not_fetched_again(server, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cache, "file_digest", interrupted)
        fetch(server)
    assert fetch(server).read_bytes() == BODY
    assert server.starts == [0, len(BODY)]


def test_a_busy_server_is_asked_again_and_a_missing_file_is_not(server):
    server.errors = [404]
    with pytest.raises(OSError, match="404"):
        fetch(server)
    assert len(server.starts) == 1
    server.errors = [503, 429]
    assert fetch(server).read_bytes() == BODY


def test_wrong_content_is_never_resumed(server):
    server.body = BODY[::-1]
    with pytest.raises(OSError, match="wrong SHA-256"):
        fetch(server)
    server.body = BODY
    assert fetch(server).read_bytes() == BODY
    assert server.starts == [0, 0]


def test_a_cache_that_fills_midway_is_left_without_the_part(server, empty_cache, monkeypatch):
    append = download._append

    def filling(url, file: Path, *rest):
        if file.is_relative_to(empty_cache):
            file.write_bytes(BODY[:STEP])
            raise OSError(errno.ENOSPC, "No space left on device")
        append(url, file, *rest)

    monkeypatch.setattr(download, "_append", filling)
    assert fetch(server).read_bytes() == BODY
    assert not list(empty_cache.rglob("*.zip"))
