"""Get photos into a Colab runtime, and exports out of it, through the browser."""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

UPLOAD = "upload"


def is_here() -> bool:
    """Colab imports its own package into every kernel."""
    return "google.colab" in sys.modules


def fetched(path: str) -> str:
    """`path` itself; but on Colab, "upload" asks for a zip or some photos, and gives their place.

    Colab's own dialog sends a file in pieces, so it takes larger ones than a widget does.
    """
    if path != UPLOAD or not is_here() or Path(path).exists():
        return path
    folder = Path(tempfile.mkdtemp(prefix="uploaded-"))
    sys.modules["google.colab"].files.upload(str(folder))
    match sorted(folder.iterdir()):
        case []:
            raise ValueError("Nothing was uploaded. Run the cell again, and choose the files.")
        case [archive] if archive.suffix.lower() == ".zip":
            return str(archive)
    return str(folder)


def hand_over(files: Iterable[Path]) -> None:
    """On Colab, have the browser download what would be lost with the runtime."""
    for file in files if is_here() else ():
        if not file.resolve().is_relative_to("/content/drive"):
            sys.modules["google.colab"].files.download(str(file))
