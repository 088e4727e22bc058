"""Interactive controls, for ipywidgets 7.7 and 8."""

import io
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from IPython.utils.capture import capture_output
from ipywidgets.widgets.interaction import show_inline_matplotlib_plots

from utils import colab, images
from utils.images.depth import Ranges


class _Panel(ipywidgets.interactive):
    """Controls whose first result arrives as part of their state.

    Ordinarily it is sent to the notebook's front end, which sends it back. Papermill can then
    miss the end of the cell, and wait for ever: https://github.com/jupyter/nbclient/issues/312
    """

    _started = False

    def update(self, *change: object) -> None:
        if self._started or colab.is_here():  # Colab draws widgets its own way, without papermill.
            super().update(*change)
            return
        self._started = True
        with capture_output() as first:
            self.f(**{w._kwarg: w.get_interact_value() for w in self.kwargs_widgets})
            show_inline_matplotlib_plots()
        texts = {"stdout": first.stdout, "stderr": first.stderr}
        self.out.outputs = [
            *({"output_type": "stream", "name": n, "text": t} for n, t in texts.items() if t),
            *(
                {"output_type": "display_data", "data": shown.data, "metadata": shown.metadata}
                for shown in first.outputs
                if not shown.transient  # a progress bar
            ),
        ]


def explore(function: Callable[..., None], **controls: Any) -> None:
    """Call `function` again whenever a control changes: a list is a menu, (low, high) a slider."""
    panel = _Panel(function, **controls)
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
