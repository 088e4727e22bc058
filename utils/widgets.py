"""Interactive controls, for ipywidgets 7.7 and 8."""

import io
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from utils import colab, images
from utils.images.depth import Ranges


def explore(function: Callable[..., None], **controls: Any) -> None:
    """Call `function` again whenever a control changes: a list is a menu, (low, high) a slider."""
    panel = ipywidgets.interactive(function, **controls)
    for control in panel.children:
        if hasattr(control, "continuous_update"):
            control.continuous_update = False
    display(panel)


def upload(
    function: Callable[[np.ndarray], None],
    size: int,
    ranges: Ranges | None = None,
    fit: str = "stretch",
) -> ipywidgets.FileUpload:
    """A button that calls `function` with each uploaded photo, and shows what it puts out.

    A photo of more than 8 bits is scaled by `ranges`: give those of the training photos' scan.
    """
    button, output = ipywidgets.FileUpload(description="Your photo"), ipywidgets.Output()

    def uploaded(change: dict[str, Any]) -> None:
        value = change["new"]  # A dict by name in ipywidgets 7, a tuple in 8.
        output.clear_output()
        named = value.items() if isinstance(value, dict) else ((f.get("name"), f) for f in value)
        for name, file in named:
            with output:
                try:
                    photo = images.load_image(io.BytesIO(file["content"]), size, ranges, fit)
                except images.Unreadable as error:
                    print(f"{name or 'The file'}: {error.reason}")
                else:
                    function(photo)

    button.observe(uploaded, "value")
    if colab.is_here():
        print('On Colab this button may drop a photo of over 1 MB. Set new_photos = "upload".')
    display(ipywidgets.VBox([button, output]))
    return button
