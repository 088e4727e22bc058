"""Set two runs of lesson 16 side by side, from the reports beside their exports."""

import json
import re
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.stats import binomtest

Report = dict[str, Any]


def compare(first: Path, second: Path) -> str:
    """The parameters that differ, the scores, and a verdict from the photos that both tested."""
    reports, names = [_read(first), _read(second)], [str(first), str(second)]
    parts = []
    for title in ("parameters", "scores"):
        rows = {
            key: [str(report[title].get(key, "")) for report in reports]
            for key in reports[0][title] | reports[1][title]
        }
        rows = {key: pair for key, pair in rows.items() if title == "scores" or pair[0] != pair[1]}
        table = pd.DataFrame.from_dict(rows, orient="index", columns=names).rename_axis(
            columns=title
        )
        parts.append(table.to_string() if rows else "The parameters are the same.")
    return "\n\n".join([*parts, _verdict(reports, names)])


def _read(path: Path) -> Report:
    stem = re.sub(r"\.(keras|tflite|report\.json|report\.ipynb)$", "", path.name)
    file = path.with_name(f"{stem}.report.json")
    if not file.is_file():
        raise FileNotFoundError(f"There is no {file}. Exports of release 0.1.0 have no report.")
    try:
        report = json.loads(file.read_bytes())
        return {key: report[key] for key in ("parameters", "scores", "photos")}
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{file} is damaged, or is no report of lesson 16.") from error


def _verdict(reports: list[Report], names: list[str]) -> str:
    """McNemar's exact test: only the photos on which the two disagree say which is better."""
    a, b = (
        {
            (photo["file"], photo["label"]): photo["prediction"] == photo["label"]
            for photo in report["photos"]
            if photo["prediction"] is not None
        }
        for report in reports
    )
    shared = a.keys() & b.keys()
    if not shared:
        return "The two were tested on no photo in common, so their scores can't be compared."
    wins = [sum(x[key] and not y[key] for key in shared) for x, y in ((a, b), (b, a))]
    chance = binomtest(wins[0], sum(wins)).pvalue if any(wins) else 1.0
    better = f"{names[wins[1] > wins[0]]} is better" if chance < 0.05 else "That may well be chance"
    return (
        f"Both were tested on {len(shared):,} of the same photos. Only the first is right on "
        f"{wins[0]}, and only the second on {wins[1]}. {better} (p = {chance:.2g})."
    )
