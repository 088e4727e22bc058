"""A large file from the web: resumed after a break, checked, and kept in the cache."""

import time
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import requests

from utils import cache, quiet

PAUSES = (1, 2, 4, 8)  # Seconds before each new attempt. Any progress starts the series again.
TIMEOUT = 60


def fetch(url: str, sha256: str, by_hand: str = "") -> Path:
    """The file at `url`. What arrives before a failure is kept, and the next call continues it.

    `by_hand` ends the error's advice: where to put the file, if the user fetches it.
    """
    name = urlsplit(url).path.rpartition("/")[2]

    def build(folder: Path) -> None:
        (folder / name).touch(0o600)
        complete(url, folder / name, sha256, {}, TIMEOUT)

    try:
        return cache.entry(f"downloads/{name}-{sha256}", build, resume=True) / name
    except OSError as error:
        advice = f" Or fetch {url} yourself, and {by_hand}." * bool(by_hand)
        raise OSError(
            f"{name} could not be downloaded: {error}\n"
            f"Run this again to continue the download.{advice}"
        ) from error


def complete(url: str, file: Path, sha256: str, headers: dict[str, str], timeout: float) -> None:
    """Add to `file` what it still lacks. If the whole is then wrong, it is removed."""
    file.touch()
    furthest, pauses = file.stat().st_size, list(PAUSES)
    while True:
        try:
            _append(url, file, headers, timeout)
            break
        except requests.RequestException as error:
            if file.stat().st_size > furthest:
                furthest, pauses = file.stat().st_size, list(PAUSES)
            status = error.response.status_code if error.response is not None else None
            if not pauses or (status and status < 500 and status not in (408, 429)):
                raise
        time.sleep(pauses.pop(0))
    if cache.file_digest(file) != sha256:
        file.unlink()
        raise OSError(f"{url} arrived with the wrong SHA-256, and was discarded.")


def _append(url: str, file: Path, headers: dict[str, str], timeout: float) -> None:
    start = file.stat().st_size
    headers = headers | {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # Nothing is left to send.
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            start = 0  # The server sends the whole file.
        total = start + int(response.headers.get("Content-Length", 0))
        bar = quiet.Line(total=total, initial=start, unit="B", unit_scale=True)
        with bar, file.open("ab" if start else "wb") as target:
            for chunk in response.iter_content(2**16):
                bar.update(target.write(chunk))
