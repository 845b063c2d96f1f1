"""The result of `compare`: ranking, testing, plotting and exporting its runs."""

import html
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from nnclone.core.suggestions import resolve_function_name
from nnclone.network.model.network import Network

from .exports.latex import format_latex_table
from .exports.records import OutputPath, create_frame, export_csv, export_text, write_workbook
from .runs import Run, refit_configuration
from .settings import format_setting
from .statistics import Summary
from .tables import (
    Table,
    create_run_records,
    create_test_records,
    list_measures,
    select_cost_measures,
)
from .verdict import Verdict, decide_verdict
from .verdict_text import describe_test_result, describe_verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison:
    """The result of `compare`: every run in `runs`, and a `summaries` item per configuration.

    `baseline` summarizes `baseline_runs`, which are not ranked. It is None if there are none.
    """

    def __init__(self, runs: list[Run]) -> None:
        self.runs: list[Run] = []
        self.baseline_runs: list[Run] = []
        for run in runs:
            is_baseline = run.configuration and run.configuration.is_baseline
            (self.baseline_runs if is_baseline else self.runs).append(run)
        groups: dict[int, list[Run]] = {}
        for run in self.runs:
            groups.setdefault(id(run.configuration), []).append(run)
        settings = [group[0].settings for group in groups.values()]
        self.varied_names = [
            name for name in (settings or [{}])[0] if len({repr(s[name]) for s in settings}) > 1
        ]
        self.summaries = [self._summarize_runs(group) for group in groups.values()]
        self.baseline: Summary | None = None
        if self.runs and self.baseline_runs:
            first_run: Any = self.baseline_runs[0]
            self.baseline = Summary(first_run.settings, self.baseline_runs, first_run.configuration)

    def _summarize_runs(self, runs: list[Run]) -> Summary:
        configuration: Any = runs[0].configuration
        varied_settings = {
            name: configuration.settings[name] for name in self.varied_names
        } or configuration.settings
        return Summary(
            varied_settings or {"trainFcn": configuration.net.trainFcn}, runs, configuration
        )

    def table(self, *measures: str) -> Table:
        """Return each configuration's success rate, epochs, time and errors.

        Parameters
        ----------
        *measures : str
            The columns, such as 'test_rmse'. The default depends on the data and its division.

        Returns
        -------
        Table
            Medians with quartiles, or with folds, means with standard deviations. It prints as
            text, and renders in a notebook.
        """
        return Table(self.summaries, [self.select_measure(x) for x in measures], self.baseline)

    def select_measure(self, name: str | None = None) -> str:
        """Return the validated measure `name`, or the default ranking measure if it is None."""
        if not self.runs:
            raise LookupError("No run finished, so the comparison cannot be ranked or plotted.")
        applicable_measures = list_measures(self.summaries)
        if name is not None:
            return resolve_function_name(name, dict.fromkeys(applicable_measures), "measure")
        if "val_error" in applicable_measures:
            return "val_error"
        if self.summaries[0].goal > 0 and "goal" not in self.varied_names:
            return (
                "epochs_to_goal"
                if "epochs_to_goal" in select_cost_measures(self.summaries)
                else "train_error"
            )
        return "test_error" if "test_error" in applicable_measures else "train_error"

    def ranking(self, by: str | None = None) -> list[Summary]:
        """Sort the configurations by the median of a measure, or with folds by its mean.

        Parameters
        ----------
        by : str, optional
            A measure, such as 'time_to_goal' or 'test_wrong'. The default is 'val_error' if there
            are validation samples. Otherwise, with one goal for all, it is 'epochs_to_goal', or
            'train_error' if no configuration reaches the goal. Otherwise it is 'test_error'.

        Returns
        -------
        list of Summary
            From best to worst.
        """
        measure = self.select_measure(by)
        return sorted(self.summaries, key=lambda summary: summary.get_sort_key(measure))

    def best(self, by: str | None = None) -> Summary:
        """Return the first-ranked configuration. `verdict` tests whether its lead is significant.

        Parameters
        ----------
        by : str, optional
            The measure, as in `ranking`.

        Returns
        -------
        Summary
        """
        return self.ranking(by)[0]

    def verdict(self, by: str | None = None) -> Verdict:
        """Test whether the first-ranked configuration is significantly better than the others.

        Parameters
        ----------
        by : str, optional
            The measure, as in `ranking`.

        Returns
        -------
        Verdict
            `winner` (None if there is no clear one), the `tied` group, and the tests.
        """
        return decide_verdict(self.ranking(by), self.select_measure(by), self.baseline)

    def describe(self, by: str | None = None) -> str:
        """Return a text description of the verdict and the leader's test result.

        Parameters
        ----------
        by : str, optional
            The measure, as in `ranking`.

        Returns
        -------
        str
        """
        verdict = self.verdict(by)
        return "\n".join(filter(None, [describe_verdict(verdict), describe_test_result(verdict)]))

    def refit(self, by: str | None = None) -> Network:
        """Train the first-ranked configuration with no samples held out for testing.

        Of five initializations, the one with the lowest validation error is returned.

        Parameters
        ----------
        by : str, optional
            The measure, as in `ranking`.

        Returns
        -------
        Network
        """
        return refit_configuration(self.best(by).configuration)

    def where(self, **settings: Any) -> Comparison:
        """Select runs by their settings: ``result.where(trainFcn='traingdm')``.

        Parameters
        ----------
        **settings
            The required value of each setting.

        Returns
        -------
        Comparison
        """
        requested_settings = {
            (name, format_setting(tuple(value) if isinstance(value, list) else value))
            for name, value in settings.items()
        }
        runs = [
            run
            for run in self.runs
            if requested_settings
            <= {(name, format_setting(value)) for name, value in run.settings.items()}
        ]
        if not runs:
            raise LookupError(
                f"No run has {settings}. The varied settings are {self.varied_names}."
            )
        return Comparison([*runs, *self.baseline_runs])

    def plot(self, *kinds: str, by: str | None = None, figure: Figure | None = None) -> Figure:
        """Plot the runs, with one panel for each of `kinds`.

        Parameters
        ----------
        *kinds : str
            'curves' draws median learning curves with interquartile bands. A measure, such as
            'time_to_goal', draws each run as a dot. 'heatmap' draws the median of `by` over two
            varied settings. The default depends on the varied settings.
        by : str, optional
            The measure, as in `ranking`.
        figure : Figure, optional
            A figure to clear and reuse.

        Returns
        -------
        Figure
        """
        from .charts import plot_comparison

        return plot_comparison(self, kinds, by, figure)

    def to_csv(self, path: OutputPath = None) -> str:
        """Export one CSV row for each run. ``table().to_csv`` exports the medians.

        Parameters
        ----------
        path : path-like, optional
            A file to write the text to.

        Returns
        -------
        str
        """
        return export_csv(create_run_records(self.runs), path)

    def to_frame(self) -> Any:
        """Return a data frame with a row for each run.

        For a row per configuration, call ``table().to_frame()``.

        Returns
        -------
        pandas.DataFrame
        """
        return create_frame(create_run_records(self.runs))

    def to_latex(self, path: OutputPath = None, caption: str = "The configurations.") -> str:
        """Export the table and the verdict as LaTeX that compiles alone or through ``\\input``.

        Parameters
        ----------
        path : path-like, optional
            A file to write the text to.
        caption : str, optional
            The table's caption, as plain text.

        Returns
        -------
        str
        """
        text = format_latex_table(self.table(), self.verdict(), caption, self.describe())
        return export_text(text, path, "utf-8")

    def to_excel(self, path: str | os.PathLike[str], notes: Sequence[str] = ()) -> None:
        """Write a workbook with the sheets Table, Summary, Tests and Runs.

        Parameters
        ----------
        path : path-like
            The .xlsx file.
        notes : sequence of str, optional
            Further lines to put below the table.
        """
        table = self.table()
        footer = [[line] for line in ("", table.note, *self.describe().splitlines(), *notes)]
        sheets = {
            "Table": [table.header, *table.cells, *footer],
            "Summary": table.create_records(),
            "Tests": create_test_records(self.verdict()),
            "Runs": create_run_records([*self.runs, *self.baseline_runs]),
        }
        write_workbook(path, sheets)

    def to_markdown(self, path: OutputPath = None) -> str:
        """Export the table as Markdown.

        Parameters
        ----------
        path : path-like, optional
            A file to write the text to.

        Returns
        -------
        str
        """
        return self.table().to_markdown(path)

    def __repr__(self) -> str:
        return f"{self.table()!r}\n\n{self.describe()}" if self.runs else "No run finished."

    def _repr_html_(self) -> str:
        conclusion = html.escape(self.describe()) if self.runs else "No run finished."
        return f"{self.table()._repr_html_()}\n<p>{conclusion}</p>"
