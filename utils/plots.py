"""Figures, in one colour-blind-safe style. Each function draws one, and shows it with alt text."""

import io
import textwrap
import warnings
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import SVG, DisplayObject, Image, display
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter
from matplotlib.transforms import Bbox
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix

from utils import metrics

# Okabe and Ito's palette: blue, orange, green, vermilion, purple, sky blue, black, yellow.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#F0E442"]
PALETTE = ListedColormap([*COLOURS, "#FFFFFF"])  # for numbers that name groups
WIDTH = 5.5  # inches: any wider, and 9-point text is too small on a phone
MOST_CLASSES = 10  # in a confusion matrix of that width


def use_style() -> None:
    """Set the course's style for every later Matplotlib figure."""
    plt.rcParams.update(
        {
            "axes.prop_cycle": plt.cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 10,
            "figure.constrained_layout.use": True,
            "figure.dpi": 100,
            "figure.facecolor": "white",
            "figure.figsize": (WIDTH, 3.4),
            "legend.frameon": False,
            "legend.fontsize": 9,
        }
    )


def show(figure: Figure, photo: bool = False, alt: str = "") -> None:
    """Display and close a figure; as JPEG if it holds photos, which keeps a notebook small.

    Text in a script that Matplotlib's font lacks goes out as SVG, for the browser to draw.
    """
    buffer, kind = io.BytesIO(), "jpeg" if photo else "png"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(buffer, format=kind, bbox_inches="tight", pil_kwargs={"quality": 82})
        about = {"alt": alt} if alt else None  # Colab's IPython has no argument `alt`.
        picture: DisplayObject = Image(buffer.getvalue(), format=kind, metadata=about)
        if any("missing from" in str(warning.message) for warning in caught):
            with plt.rc_context({"svg.fonttype": "none"}):
                figure.savefig(buffer := io.BytesIO(), format="svg", bbox_inches="tight")
            picture = SVG(buffer.getvalue())
    plt.close(figure)
    display(picture)


def photos(
    images: Iterable[Any],
    titles: Iterable[str] = (),
    columns: int = 6,
    heatmaps: Iterable[Any] = (),
    side: float = 1.7,
    cmap: str = "gray",
    signed: Container[int] = (),
    alt: str = "",
) -> None:
    """A grid of RGB images in 0-255 or of single-channel maps, under heatmaps in 0-1 if given.

    The maps whose indices are in `signed` run from blue, through white at zero, to red. A row that
    is too wide is broken in equal parts. `alt` says what the pictures show, before their titles.
    """
    arrays = [np.squeeze(image) for image in images]
    columns = min(columns, len(arrays))
    parts = -(-columns // int(WIDTH / min(side, 1.3)))
    columns = -(-columns // parts)
    side, titles = min(side, WIDTH / columns), list(titles)
    rows, letters = -(-len(arrays) // columns), max(10, int(13 * side))
    named = "; ".join(dict.fromkeys(title.replace("\n", ", ") for title in titles))
    alt = f"{alt or 'Pictures.'} Titles: {named}." if named else alt
    titles = ["\n".join(_wrapped(line, letters, 3) for line in t.split("\n")) for t in titles]
    title_lines = max((title.count("\n") + 1 for title in titles), default=0)
    height = side * arrays[0].shape[0] / arrays[0].shape[1] + 0.17 * title_lines
    figure, grid = plt.subplots(
        rows, columns, figsize=(side * columns, height * rows), squeeze=False
    )
    for axes in grid.flat:
        axes.axis("off")
    for index, (axes, array) in enumerate(zip(grid.flat, arrays, strict=False)):
        axes.axis("on")
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="#bbbbbb")
        if array.ndim == 3:
            axes.imshow(array.clip(0, 255).astype(np.uint8))
        elif index in signed:
            reach = np.percentile(np.abs(array), 99.5) or 1
            axes.imshow(array, cmap="RdBu_r", vmin=-reach, vmax=reach)
        else:  # A few extreme values would leave the rest of a map black.
            bright = np.percentile(array, 99.5)
            axes.imshow(array, cmap=cmap, vmax=bright if bright > array.min() else None)
    for axes, title in zip(grid.flat, titles, strict=False):
        axes.set_title(title, fontsize=9)
    for axes, heatmap in zip(grid.flat, heatmaps, strict=False):
        if heatmap is not None:
            extent = axes.images[0].get_extent()
            axes.imshow(
                heatmap, "inferno", alpha=0.6, clim=(0, 1), extent=extent, interpolation="bilinear"
            )
    _show_literally(figure, alt, photo=True)


def numbers(
    tables: Mapping[str, Any],
    boxes: Sequence[tuple[int, int, int] | None] = (),
    cmap: str | Colormap = "Blues",
) -> None:
    """Small arrays with their values written in. A box outlines a square: (row, column, side)."""
    arrays = [np.squeeze(table) for table in tables.values()]
    widths = [array.shape[1] for array in arrays]
    cell = min(0.42, WIDTH / (sum(widths) + len(arrays)))
    size = (cell * (sum(widths) + len(arrays)), cell * max(map(len, arrays)) + 0.5)
    figure, (row,) = plt.subplots(1, len(arrays), figsize=size, width_ratios=widths, squeeze=False)
    for axes, title, array in zip(row, tables, arrays, strict=True):
        axes.imshow(array, cmap=cmap, alpha=0.5)
        for (y, x), value in np.ndenumerate(array):
            axes.text(x, y, f"{value:.3g}", ha="center", va="center", fontsize=9)
        title = textwrap.fill(title, max(10, int(12 * cell * array.shape[1])))
        axes.set(title=title, xticks=[], yticks=[])
        axes.spines[:].set_visible(True)
    for axes, box in zip(row, boxes, strict=False):
        if box:
            corner, side = (box[1] - 0.5, box[0] - 0.5), box[2]
            axes.add_patch(Rectangle(corner, side, side, fill=False, ec=COLOURS[3], lw=3, zorder=3))
    told = (
        f"{name}: {array.round(3).tolist()}" for name, array in zip(tables, arrays, strict=True)
    )
    _show_literally(figure, f"Grids of numbers, row by row. {'. '.join(told)}.")


def predictions(
    images: Sequence[np.ndarray] | np.ndarray, probabilities: np.ndarray, names: Sequence[str]
) -> None:
    """Each photo beside its five most probable classes."""
    size, told = (WIDTH, 1.8 * len(images)), []
    figure, pairs = plt.subplots(len(images), 2, figsize=size, squeeze=False, width_ratios=[2, 3])
    for (left, right), image, row in zip(pairs, images, probabilities, strict=False):
        left.imshow(np.asarray(image).astype(np.uint8))
        left.axis("off")
        best = np.argsort(row)[::-1][:5]
        told.append(", ".join(f"{names[index]} {row[index]:.0%}" for index in best))
        _bars(right, [_wrapped(names[index], 26, 2) for index in best], row[best], "{:.1%}")
        right.set(xlim=(0, 1.35), xticks=[0, 0.5, 1], xlabel="probability")
    alt = f"Each photo beside bars for its most probable classes. {'. Next photo: '.join(told)}."
    _show_literally(figure, alt, photo=True)


def bars(values: Mapping[str, float], label: str, form: str = "{:,.0f}") -> None:
    """Horizontal bars, each with its value written beside it."""
    figure, axes = plt.subplots(figsize=(WIDTH, 0.8 + 0.3 * len(values)))
    _bars(axes, list(values), list(values.values()), form)
    axes.set_xlabel(label)
    axes.xaxis.set_major_formatter(lambda value, _: form.format(value))
    axes.locator_params(axis="x", nbins=5)
    axes.margins(x=0.15)
    told = "; ".join(f"{name} {form.format(value)}" for name, value in values.items())
    _show_literally(figure, f"Bars for {label}: {told}.")


def lines(
    series: Mapping[str, Any], xlabel: str, ylabel: str, x: Any = None, log: bool = False
) -> None:
    """One line per series, against `x` or against 1, 2, 3...

    A series of several runs is drawn as their mean, in a band from the lowest to the highest.
    """
    figure, axes = plt.subplots(figsize=(WIDTH, 3.5))
    told = []
    for name, values in series.items():
        runs = np.atleast_2d(values)
        positions = range(1, runs.shape[1] + 1) if x is None else x
        (line,) = axes.plot(
            positions, runs.mean(0), ".-" if runs.shape[1] < 60 else "-", label=name
        )
        axes.fill_between(positions, runs.min(0), runs.max(0), fc=line.get_color(), alpha=0.2)
        told.append(_course(name, runs.mean(0)))
    axes.set(xlabel=xlabel, ylabel=ylabel, yscale="log" if log else "linear")
    if log:
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2 if len(series) > 3 else 3)
    _show_literally(figure, f"Lines of {ylabel} against {xlabel}. {' '.join(told)}")


def curves(histories: Mapping[str, Mapping[str, Sequence[float]]]) -> None:
    """Loss and accuracy by epoch from Keras histories: training dashed, validation solid."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 2.7 + 0.22 * len(histories)))
    for axes, metric in ((left, "loss"), (right, "accuracy")):
        for colour, (name, history) in zip(COLOURS, histories.items(), strict=False):
            epochs = range(1, len(history[metric]) + 1)
            dot = "." if len(epochs) < 25 else ""
            axes.plot(epochs, history[metric], f"{dot}--", color=colour, label=f"{name}: training")
            if validation := history.get(f"val_{metric}"):
                axes.plot(epochs, validation, f"{dot}-", color=colour, label=f"{name}: validation")
        axes.set(xlabel="epoch", ylabel=metric)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1, steps=[1, 2, 5]))
        axes.grid(alpha=0.3)
    right.yaxis.set_major_formatter(PercentFormatter(1))
    # A legend fills its columns first: training on the left, and validation on the right.
    handles = sorted(left.lines, key=lambda line: line.get_linestyle() == "-")
    figure.legend(handles=handles, loc="outside lower center", ncols=2, columnspacing=1)
    told = (
        _course(f"{line.get_label()} {axes.get_ylabel()}", line.get_ydata())
        for axes in (left, right)
        for line in axes.lines
    )
    _show_literally(figure, f"Loss and accuracy against the epoch. {' '.join(told)}")


def accuracies(results: Mapping[str, np.ndarray]) -> None:
    """Each model's test accuracy with its 95% interval, from its True or False per image."""
    figure, axes = plt.subplots(figsize=(WIDTH, 0.9 + 0.35 * len(results)))
    for row, correct in enumerate(results.values()):
        axes.plot(metrics.interval(correct), [row, row], color=COLOURS[0])
        axes.plot(correct.mean(), row, "o", color=COLOURS[0])
    axes.set_yticks(range(len(results)), list(results))
    axes.set(xlabel="test accuracy, with its 95% interval", ylim=(len(results) - 0.5, -0.5))
    axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    told = "; ".join(f"{name} {correct.mean():.1%}" for name, correct in results.items())
    _show_literally(figure, f"Test accuracies, each on a line that spans its interval: {told}.")


def scatter(points: Mapping[str, tuple[float, float]], xlabel: str, ylabel: str) -> None:
    """Named points: a share against a cost, which is on a logarithmic axis."""
    figure, axes = plt.subplots(figsize=(WIDTH, 4.2))
    axes.plot(*np.transpose(list(points.values())), "o", color=COLOURS[0])
    axes.set(xlabel=xlabel, ylabel=ylabel, xscale="log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(0.2, 0.1)
    axes.grid(alpha=0.3)
    _name_points(axes, points)
    told = "; ".join(f"{name} {y:.1%} at {x:.3g}" for name, (x, y) in points.items())
    _show_literally(figure, f"Points for {ylabel}, against {xlabel}: {told}.")


def reliability(bins: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Each model's accuracy against its confidence, bin by bin, beside the line of equality."""
    figure, axes = plt.subplots(figsize=(4.2, 4))
    axes.plot([0.2, 1], [0.2, 1], "--", color="#888888", label="calibrated")
    told = []
    for name, (confidence, accuracy) in bins.items():
        axes.plot(confidence, accuracy, "o-", label=name)
        pairs = (f"{a:.0%} at {c:.0%}" for c, a in zip(confidence, accuracy, strict=True))
        told.append(f"{name}: {', '.join(pairs)}.")
    axes.set(xlabel="confidence", ylabel="accuracy")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend()
    _show_literally(figure, f"Accuracy against confidence. {' '.join(told)}")


def confusion(labels: np.ndarray, predicted: np.ndarray, names: Sequence[str]) -> None:
    """The confusion matrix: a row per true class, a column per predicted class.

    Of many classes it shows those in the commonest mix-ups. Long names get numbers.
    """
    counts = confusion_matrix(labels, predicted, labels=range(len(names)))
    mistakes = counts - np.diag(counts.diagonal())
    pairs = np.unravel_index(np.argsort(-mistakes, axis=None, kind="stable"), counts.shape)
    shown = sorted(list(dict.fromkeys(np.transpose(pairs).ravel().tolist()))[:MOST_CLASSES])
    rows = columns = [names[index] for index in shown]
    if max(map(len, rows)) > 12:
        columns = [str(index + 1) for index in shown]
        rows = [_wrapped(f"{index + 1}. {names[index]}", 24, 2) for index in shown]
    side = min(2.4 + 0.35 * len(shown), WIDTH)
    figure, axes = plt.subplots(figsize=(side if rows is columns else WIDTH, side))
    ConfusionMatrixDisplay(counts[np.ix_(shown, shown)], display_labels=columns).plot(
        xticks_rotation="vertical" if len(shown) > 3 and rows is columns else "horizontal",
        values_format="d",
        cmap="Blues",
        colorbar=False,
        text_kw={"size": 10 if len(shown) < 7 else 8},
        ax=axes,
    )
    axes.set_yticks(range(len(shown)), rows)
    axes.tick_params(labelsize=9)
    if len(shown) < len(names):
        axes.set_title(f"The {len(shown)} most confused of {len(names):,} classes")
    told = "; ".join(f"{names[i]} {counts[i, i]} of {counts[i].sum()}" for i in shown)
    _show_literally(figure, f"A confusion matrix. Right, on the diagonal: {told}.")


def _wrapped(text: str, letters: int, lines: int) -> str:
    """What doesn't fit is cut from the middle, since long names often differ at one end only."""
    short, keep = text, min(len(text), letters * lines) // 2
    while len(textwrap.wrap(short, letters)) > lines:
        keep -= 1
        short = f"{text[:keep]}…{text[-keep:]}"
    return textwrap.fill(short, letters)


def _course(name: str, values: Any) -> str:
    """A line in words: its two ends, and its lowest or highest point if that lies between them."""
    ends = values[0], values[-1]
    turns = [v for v in (min(values), max(values)) if not min(ends) <= v <= max(ends)]
    through = "".join(f" through {value:.3g}" for value in turns[:1])
    return f"{name} goes from {ends[0]:.3g}{through} to {ends[1]:.3g}."


def _name_points(axes: Axes, points: Mapping[str, tuple[float, float]]) -> None:
    """Write each name on the side of its point where it covers the least."""
    axes.figure.canvas.draw()
    centres = axes.transData.transform(list(points.values()))
    taken = [Bbox([centre - 3, centre + 3]) for centre in centres]
    sides = [(5, 0, "left", "center"), (-5, 0, "right", "center")]
    sides += [(0, 5, "center", "bottom"), (0, -5, "center", "top")]
    for name, point in points.items():
        tries = [
            axes.annotate(
                name,
                point,
                (x, y),
                textcoords="offset points",
                ha=ha,
                va=va,
                size=9,
                parse_math=False,
            )
            for x, y, ha, va in sides
        ]
        best = min(tries, key=lambda text: text.get_window_extent().count_overlaps(taken))
        taken.append(best.get_window_extent())
        for text in set(tries) - {best}:
            text.remove()


def _show_literally(figure: Figure, alt: str, photo: bool = False) -> None:
    """`show` for a figure that holds names, in which a "$" is a dollar sign and not mathematics."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    show(figure, photo, alt)


def _bars(axes: Axes, names: Sequence[str], values: Any, form: str) -> None:
    axes.bar_label(axes.barh(range(len(names)), values), fmt=form, padding=3, fontsize=9)
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
