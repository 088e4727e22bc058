"""Checked downloads from huggingface.co."""

import json
from functools import cache
from pathlib import Path

import huggingface_hub
import requests
from filelock import FileLock
from huggingface_hub import constants

from utils import checkpoints, download, paths, settings
from utils.cache import file_digest


def fetch(repo: str, revision: str, name: str, sha256: str) -> Path:
    """One file of a model: the user's copy in `COURSE_DATA/<repo>/`, or a cached download.

    The hub's own client discards a download that fails. So we fetch the file, and put it where
    the client would: https://huggingface.co/docs/huggingface_hub/guides/manage-cache
    """
    supplied = paths.data_folder() / repo / name
    if supplied.is_file():
        if file_digest(supplied) != sha256:
            raise ValueError(f"{supplied} is damaged or another version: its SHA-256 differs.")
        return supplied

    folder = Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}")
    kept = folder / "snapshots" / revision / name
    url = huggingface_hub.hf_hub_url(repo, name, revision=revision)
    try:
        if not _is_whole(kept, sha256):
            _download(url, sha256, folder / "blobs" / f"{sha256}.incomplete", kept)
    except OSError as error:
        raise OSError(
            f"The download failed: {_cause(error)}\nRun this again to continue it. "
            f"Or fetch https://huggingface.co/{repo}/resolve/{revision}/{name} yourself, "
            f"and save it as {supplied}."
        ) from error
    return kept


def _is_whole(file: Path, sha256: str) -> bool:
    return file.is_file() and file_digest(file) == sha256


def _download(url: str, sha256: str, partial: Path, kept: Path) -> None:
    if constants.HF_HUB_OFFLINE:
        raise OSError("HF_HUB_OFFLINE is set.")
    token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else huggingface_hub.get_token()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    for file in (partial, kept):
        file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(partial.with_suffix(".lock")):
        if not _is_whole(kept, sha256):  # Another kernel may have held the lock.
            patience = max(download.TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT)
            download.complete(url, partial, sha256, headers, patience)
            partial.replace(kept)


def _cause(error: OSError) -> str:
    cause = f"{type(error).__name__}: {error}"
    reply = error.response if isinstance(error, requests.HTTPError) else None
    if reply is not None and reply.status_code == 429:
        return (
            "you have reached the model hub's rate limit, which everyone on your network may "
            "share. Wait five minutes, or set HF_TOKEN to the token of a free account, which has "
            f"a limit of its own.\n{cause}"
        )
    if error.errno:
        return f"{cause}\nSet HF_HOME to a folder that has room and can be written."
    return cause


def checkpoint(name: str) -> Path:
    """The weights file of one of the course's checkpoints."""
    settings.require_known("checkpoint", [name], checkpoints.CHECKPOINTS)
    return weights_file(checkpoints.CHECKPOINTS[name])


def weights_file(source: checkpoints.Checkpoint) -> Path:
    return fetch(source.repo, source.revision, "model.safetensors", source.sha256)


def siglip_tokenizer() -> Path:
    """The file that says how SigLIP cuts a sentence into tokens."""
    source = checkpoints.CHECKPOINTS["siglip_base"]
    return fetch(source.repo, source.revision, "spiece.model", checkpoints.TOKENIZER_SHA256)


@cache
def imagenet_classes() -> tuple[str, ...]:
    """The short names of ImageNet's 1,000 classes, in the order of a model's outputs."""
    vit = checkpoints.CHECKPOINTS["vit_b16"]
    config = fetch(vit.repo, vit.revision, "config.json", checkpoints.CLASS_NAMES_SHA256)
    names = json.loads(config.read_bytes())["id2label"]
    return tuple(names[str(index)].split(",")[0] for index in range(1000))
