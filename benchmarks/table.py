"""One row of the benchmark's Markdown table."""

from collections.abc import Sequence

import numpy as np

HEADING = "| work | baseline | ours | ratio (spread) | target | note |\n" + "| --- " * 6 + "|"


def row(
    work: str,
    theirs: Sequence[float] | np.ndarray,
    ours: Sequence[float] | np.ndarray,
    target: int,
    note: str = "",
    accurate: bool | None = True,
    form: str = "{:,.1f} s",
) -> str:
    """Medians, and the ratio with its spread from the least to the most favourable pairing.

    `accurate` is whether ours reached the accuracy that the target asks for: None if not measured.
    """
    ratio = np.median(theirs) / np.median(ours)
    spread = f" ({min(theirs) / max(ours):.2f} to {max(theirs) / min(ours):.2f})"
    outcomes = {True: "met", False: "**missed**", None: "**accuracy unchecked**"}
    verdict = f"{target}x: {outcomes[bool(ratio >= target) and accurate]}"
    sides = [form.format(np.median(side)) for side in (theirs, ours)]
    measured = f"{ratio:.2f}x" + spread * (len(theirs) + len(ours) > 2)
    return "| " + " | ".join([work, *sides, measured, verdict, note]) + " |"


def percent(scores: Sequence[float], decimals: int = 1) -> str:
    return ", ".join(f"{score:.{decimals}%}" for score in scores)
