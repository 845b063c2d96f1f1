"""The state shared by the report's sections: the document, the assignment and the results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from matplotlib.figure import Figure

from nnclone.lab.documents.document import Handout
from nnclone.lab.documents.translation import join_sentences, translate
from nnclone.network.model.network import Network

from .assignment import Assignment
from .experiments import Experiments
from .figures import draw_placeholder


@dataclass
class ReportContext:
    """The state of one report. `experiments` is None in the student's version."""

    handout: Handout
    assignment: Assignment
    experiments: Experiments | None
    table_numbers: dict[str, int] = field(default_factory=dict)  # by the name of the step

    def get_experiments(self) -> Experiments:
        if self.experiments is None:
            raise LookupError("The student's version has no results.")
        return self.experiments

    @cached_property
    def final_network(self) -> Network:
        """Return the network, trained with the final settings, that has the median test error."""
        return self.get_experiments().final_summary.get_median_run("test_error").reproduce()

    def add_scripts(self, matlab: str, python: str) -> None:
        self.handout.add_prose(translate("In MATLAB:"))
        self.handout.add_code(matlab, "matlab")
        self.handout.add_prose(translate("In Python, with nnclone:"))
        self.handout.add_code(python, "python")

    def add_answer_space(self, line_count: int) -> None:
        """Add `line_count` blank lines, only in the student's version."""
        if not self.experiments:
            self.handout.add_space(line_count)

    def add_task(self, *sentences: str) -> None:
        self.handout.add_prose(join_sentences(translate("**Task.**"), *sentences))

    def add_result_figure(self, plot: Callable[[Experiments], Figure], caption: str) -> None:
        """Add the figure that `plot` draws, or a placeholder in the student's version."""
        if self.experiments:
            figure = plot(self.experiments)
        else:
            figure = draw_placeholder(translate("Insert your figure here"))
        self.handout.add_figure(figure, caption)

    def add_findings(self, describe: Callable[[Experiments], str]) -> None:
        """Add the prose that `describe` returns, except in the student's version."""
        if self.experiments:
            self.handout.add_prose(describe(self.experiments))
