"""A comparison's table: as text, in a notebook, as Markdown and as CSV."""

import html
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnclone.core.text_width import get_display_width, pad_text

from .exports.records import OutputPath, Records, create_frame, export_csv, export_text
from .runs import Run
from .scoring.metrics import CLASSIFICATION_MEASURES, MAXIMIZED_MEASURES, REGRESSION_MEASURES
from .settings import format_setting
from .statistics import (
    HELD_OUT_MEASURES,
    LOG_RATIO_MEASURES,
    MEASURES,
    TRAINING_MEASURES,
    Quartiles,
    Summary,
    describe_untrained_runs,
)
from .verdict import Verdict

OUTCOMES = ("reached", "missed", "finished", "diverged", "failed")
RUN_FIELDS = (
    "seed",
    "outcome",
    "epochs",
    "time",
    "train_error",
    "test_error",
    "test_wrong",
    "stop",
)
NO_VALUE = "–"
MIN_DIGITS, MAX_DIGITS = 3, 6
MEASURE_TITLES = {
    "train_error": "Training {error}",
    "val_error": "Validation {error}",
    "test_error": "Test {error}",
    "test_wrong": "Test samples misclassified",
    "test_rmse": "Test RMSE",
    "test_mae": "Test MAE",
    "test_r2": "Test R²",
    "test_f1": "Test macro F1",
    "test_auc": "Test AUC",
}


def format_error(value: float, digits: int = MIN_DIGITS) -> str:
    """Format `value` with at least `digits` significant digits."""
    if not value or not math.isfinite(value):
        return f"{value:g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -2 <= int(exponent) < 5:
        return f"{value:.{max(digits - 1 - int(exponent), 0)}f}"
    return f"{mantissa}e{int(exponent)}"


def format_score(value: float, digits: int = MIN_DIGITS) -> str:
    return f"{value:.{digits}f}" if abs(value) < 10 else format_error(value, digits)


def format_epochs(value: float) -> str:
    return f"{value:.0f}"


def format_duration(seconds: float) -> str:
    value, unit = (seconds * 1e3, "ms") if seconds < 1 else (seconds, "s")
    return f"{format_error(value, 2)} {unit}"


def format_percent(fraction: float, digits: int = MIN_DIGITS) -> str:
    return f"{100 * fraction:.{digits}g}%"


FORMATTERS: dict[str, Callable[..., str]] = {
    **dict.fromkeys(MEASURES, format_error),
    **dict.fromkeys(MAXIMIZED_MEASURES, format_score),
    **dict.fromkeys(["epochs_to_goal", "epochs"], format_epochs),
    **dict.fromkeys(["time_to_goal", "time"], format_duration),
}
FORMATTERS["test_wrong"] = format_percent


def create_formatter(summaries: Sequence[Summary], measure: str) -> Callable[[float], str]:
    """Return a formatter for `measure` with the fewest digits that distinguish `summaries`."""
    formatter = FORMATTERS[measure]
    if formatter not in (format_epochs, format_duration):
        centers = [row.get_center(measure) for row in summaries]
        digits = max(
            range(MIN_DIGITS, MAX_DIGITS + 1),
            key=lambda digits: len({formatter(center, digits) for center in centers}),
        )
        formatter = partial(formatter, digits=digits)
    return lambda value: formatter(value) if math.isfinite(value) else "∞" if value > 0 else "-∞"


def get_measure_title(measure: str, summary: Summary) -> str:
    title = MEASURE_TITLES.get(measure, measure.replace("_", " ").capitalize())
    return title.format(error=summary.configuration.evaluation.error_name)


def _list_held_out_measures(runs: Sequence[Run]) -> list[str]:
    return [x for x in HELD_OUT_MEASURES if any(getattr(run, x) is not None for run in runs)]


def list_measures(summaries: Sequence[Summary]) -> list[str]:
    """Return the names of the measures that are defined for the runs in `summaries`."""
    runs = [run for summary in summaries for run in summary.runs]
    return [*TRAINING_MEASURES, *_list_held_out_measures(runs)]


def select_cost_measures(summaries: Sequence[Summary]) -> list[str]:
    """Return the names of the epoch and time measures for `summaries`.

    If any configuration reaches a positive goal, these measure the cost of reaching the goal.
    """
    if any(row.goal > 0 and row.get_center("epochs_to_goal") < math.inf for row in summaries):
        return ["epochs_to_goal", "time_to_goal"]
    return ["epochs", "time"]


def select_measures(summaries: Sequence[Summary]) -> list[str]:
    """Return the default measures for a table of `summaries`.

    With a validation set or folds, the test scores are included.
    """
    available_measures = list_measures(summaries)
    preferred_measures = ["train_error", "test_error", "test_wrong"]
    if "val_error" in available_measures or any(row.statistic == "mean" for row in summaries):
        preferred_measures = (
            ["val_error"] if "val_error" in available_measures else preferred_measures[:2]
        )
        preferred_measures += [*REGRESSION_MEASURES, *CLASSIFICATION_MEASURES]
    return [
        *select_cost_measures(summaries),
        *(name for name in preferred_measures if name in available_measures),
    ]


def _format_cell(row: Summary, measure: str, format_value: Callable[[float], str]) -> str:
    """Format `measure` of `row` as the median and quartiles, or the mean and standard deviation."""
    center = row.get_center(measure)
    if not math.isfinite(center) or (row.configuration.fit_function and "epochs" in measure):
        return NO_VALUE
    text = format_value(center)
    unit = "".join(text.partition(" ")[1:])
    if row.statistic == "median":
        _, low, high = map(format_value, row.get_quartiles(measure))
        return (
            text if low == high else f"{text} [{low.removesuffix(unit)}, {high.removesuffix(unit)}]"
        )
    if math.isnan(deviation := row.get_deviation(measure)):
        return text
    number = text.removesuffix(unit)
    if "e" in number or "%" in number:
        return f"{text} ± {format_value(deviation)}"
    deviation *= 1e3 if unit == " ms" else 1
    return f"{number} ± {deviation:.{len(number.partition('.')[2])}f}{unit}"


class Table:
    """A table with one row per configuration.

    `header` and `cells` hold text, and iteration yields each `Summary`. `rows` and `cells` end with
    the baseline, if there is one.
    """

    def __init__(
        self,
        summaries: Sequence[Summary],
        measures: Sequence[str] = (),
        baseline: Summary | None = None,
    ) -> None:
        self.summaries, self.measures = summaries, list(measures) or select_measures(summaries)
        self.rows = [*summaries, baseline] if baseline else list(summaries)
        self.setting_names = list(summaries[0].settings) if summaries else []
        has_goal = any(row.goal > 0 for row in summaries)
        failure_outcomes = [
            name for name in OUTCOMES[-2:] if any(row.count_outcome(name) for row in self.rows)
        ]
        self.header = [
            *self.setting_names,
            "Reached" if has_goal else "Runs",
            *map(str.capitalize, failure_outcomes),
            *(get_measure_title(name, row) for row in summaries[:1] for name in self.measures),
        ]
        formatters = {
            name: create_formatter(self.rows, name) for name in self.measures if summaries
        }
        self.cells = [
            [
                *map(format_setting, self._get_setting_values(row)),
                f"{row.count_outcome('reached')}/{len(row.runs)}"
                if has_goal and row is not baseline
                else str(len(row.runs)),
                *(str(row.count_outcome(name)) for name in failure_outcomes),
                *(_format_cell(row, name, formatters[name]) for name in self.measures),
            ]
            for row in self.rows
        ]
        self.note = self._create_note()

    def _get_setting_values(self, row: Summary) -> list[Any]:
        return [*row.settings.values(), *[""] * (len(self.setting_names) - len(row.settings))]

    def _create_note(self) -> str:
        sentences = ["Median [quartiles] over the seeds."]
        if self.rows and (fold_count := self.rows[0].configuration.evaluation.fold_count):
            seed_count = len({run.seed for run in self.rows[0].runs})
            seeds = "1 seed" if seed_count == 1 else f"{seed_count} seeds"
            sentences = [f"Mean ± standard deviation over {fold_count} folds and {seeds}."]
        trained_cells = [
            cell
            for row, cells in zip(self.rows, self.cells, strict=True)
            if not row.configuration.fit_function
            for cell in cells[-len(self.measures) :]
        ]
        if NO_VALUE in trained_cells or "∞" in "".join(trained_cells):
            has_goal = any(row.goal > 0 for row in self.summaries)
            causes = "missed the goal, diverged" if has_goal else "diverged"
            sentences.append(f"A dash or ∞: too many runs {causes} or failed.")
        return " ".join(filter(None, [*sentences, describe_untrained_runs(self.summaries)]))

    def __iter__(self) -> Iterator[Summary]:
        return iter(self.summaries)

    def __len__(self) -> int:
        return len(self.summaries)

    def __getitem__(self, index: int) -> Summary:
        return self.summaries[index]

    def __repr__(self) -> str:
        lines = ["  ".join(row).rstrip() for row in _pad_columns([self.header, *self.cells])]
        return "\n".join([*lines, self.note])

    def _repr_html_(self) -> str:
        def format_row(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(x)}</{tag}>" for x in cells) + "</tr>"

        body = "\n".join(format_row("td", cells) for cells in self.cells)
        return (
            f"<table><thead>{format_row('th', self.header)}</thead>\n"
            f"<tbody>{body}</tbody></table>\n"
            f"<p><small>{html.escape(self.note)}</small></p>"
        )

    def to_markdown(self, path: OutputPath = None) -> str:
        """Return the table as Markdown, and write it to `path` unless that is None."""
        header, *rows = _pad_columns(
            [list(map(_escape_markdown, row)) for row in (self.header, *self.cells)]
        )
        separator = ["-" * len(cell) for cell in header]
        lines = [f"| {' | '.join(row)} |" for row in (header, separator, *rows)]
        return export_text("\n".join([*lines, "", _escape_markdown(self.note), ""]), path, "utf-8")

    def create_records(self) -> Records:
        """Return a header, and each row's counts and statistics at full precision."""
        measures = list_measures(self.summaries)
        if not any(row.goal > 0 for row in self.summaries):
            measures = [name for name in measures if not name.endswith("_to_goal")]
        statistics = (*Quartiles._fields, "mean", "sd")
        columns = [f"{name}_{statistic}" for name in measures for statistic in statistics]
        records: Records = [[*self.setting_names, "runs", *OUTCOMES, *columns]]
        for row in self.rows:
            record = [*self._get_setting_values(row), len(row.runs)]
            record += map(row.count_outcome, OUTCOMES)
            for name in measures:
                mean = float(np.mean(row.get_values(name)))
                record += [*row.get_quartiles(name), mean, row.get_deviation(name)]
            records.append(record)
        return records

    def to_csv(self, path: OutputPath = None) -> str:
        """Return the counts and statistics as CSV, and write it to `path` unless that is None."""
        return export_csv(self.create_records(), path)

    def to_frame(self) -> Any:
        """Return the counts and statistics as a pandas DataFrame."""
        return create_frame(self.create_records())


def create_run_records(runs: Sequence[Run]) -> Records:
    """Return a header, and a record for each of `runs`."""
    names = list(dict.fromkeys(name for run in runs for name in run.settings))
    fields = list(dict.fromkeys([*RUN_FIELDS, *_list_held_out_measures(runs)]))
    if runs and runs[0].fold is not None:
        fields.insert(1, "fold")
    header = [f"trainParam.{name}" if name in fields else name for name in names]
    records = ([*map(run.settings.get, names), *(getattr(run, x) for x in fields)] for run in runs)
    return [[*header, *fields], *records]


def create_test_records(verdict: Verdict) -> Records:
    """Return a header, and a record for each paired test of `verdict`."""
    header = ["first", "other", "measure", "pairs", "wins", "losses"]
    header += ["advantage", "ci_low", "ci_high", "statistic", "scale", "p_value", "holm_p_value"]
    tests = [(verdict.measure, pair) for pair in verdict.pairs]
    if verdict.baseline_test:
        tests.append((verdict.test_measure, verdict.baseline_test))
    records = (
        [
            *(verdict.leader.label, pair.other.label, measure, pair.pair_count),
            *(pair.wins, pair.losses, *pair.advantage),
            "log ratio" if measure in LOG_RATIO_MEASURES else "difference",
            *(pair.p_value, pair.adjusted_p_value),
        ]
        for measure, pair in tests
    )
    return [header, *records]


def _pad_columns(rows: list[list[str]]) -> list[list[str]]:
    widths = [max(map(get_display_width, column)) for column in zip(*rows, strict=False)]
    return [
        [pad_text(cell, width) for cell, width in zip(row, widths, strict=False)] for row in rows
    ]


def _escape_markdown(text: str) -> str:
    escaped = html.escape(" ".join(text.split()), quote=False)
    return re.sub(r"[\\`*|$~]|\](?=[(\[])|\b_|_\b", r"\\\g<0>", escaped)
