"""The function `lab_report`, which runs an assignment and generates a report from the results."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nnclone.core.releases import get_current_release
from nnclone.io.atomic_write import open_atomic
from nnclone.lab.documents.document import Handout
from nnclone.lab.documents.formats import validate_document_path
from nnclone.lab.documents.translation import (
    SOURCE_LANGUAGE,
    get_language,
    translate,
    use_language,
)
from nnclone.network.model.input_warnings import warn_once
from nnclone.plots.support.output_paths import select_output_path

from . import background
from .assignment import Assignment, create_assignment, merge_options
from .conclusions import add_conclusions_section
from .context import ReportContext
from .discussion import add_discussion_section
from .experiments import Experiments
from .method import add_method_section
from .problems import CosineProblem, TableProblem
from .steps import add_step_sections
from .theory import add_theory_section

PRODUCER = "lab report"


def lab_report(
    path: str | os.PathLike[str] | None = None,
    seeds: int | None = None,
    workers: int | None = None,
    *,
    config: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Path:
    """Carry out a tuning assignment, and write its report. The default is the course's cosine.

    Parameters
    ----------
    path : path-like, optional
        An ``.html``, ``.docx``, ``.pdf`` or ``.tex`` file. The default is ``report.html``, or
        ``report-2.html`` and so on if an unrelated or edited file has that name.
    seeds : int, default 30
        The number of runs for each setting.
    workers : int, optional
        The number of cores; all by default.
    config : path-like, optional
        A TOML file of `seeds` and `options`, which the arguments override.
    **options
        A function to fit: `function` (MATLAB text such as ``'exp(-x).*sin(3*x)'``), `range` (two
        numbers) and `noise` (a standard deviation). Or a table: `data` (a path), `target`,
        `inputs`, `ignore` and `classes`, as in ``nnclone compare``, and the options of `read_table`
        (`sheet`, `variables`, `encoding`, `delimiter`, `decimal` and `header`).
        The study: `network` (a dict of the script's transferFcn, trainFcn, goal, lr, mc, hidden,
        samples and epochs), `steps` (a list of those names but epochs) and `values` (a dict of a
        list for each step). The document: `title`, `cover` (a dict of labels and values),
        `language` ('en' or 'zh'), `student` (True omits the results) and `variant` (1 or more,
        the seed of one student's data). The discussion: `questions` (a list of dicts, each with a
        'question' and optionally an 'answer' in Markdown) and `builtin_questions` (False omits the
        report's default questions).

    Returns
    -------
    Path
        The file that was written. For a table, the script's CSV file is written beside it.

    Examples
    --------
    >>> lab_report("lab.docx", function="exp(-x).*sin(3*x)", range=(0, 3), language="zh")
    """
    options = merge_options(config, options | {"seeds": seeds})
    if path is not None:
        validate_document_path(path)
    if not isinstance(options.get("cover", {}), Mapping):
        raise TypeError(
            f"cover is {options['cover']!r:.40}; expected a table of labels and values."
        )
    with use_language(options.get("language", SOURCE_LANGUAGE)):
        assignment = create_assignment(options)
        experiments = None if options.get("student") else Experiments(assignment, workers).run()
        is_paged = path is not None and Path(path).suffix.lower() not in (".html", ".htm")
        handout = Handout(
            str(options.get("title") or _create_title(assignment)),
            _create_subtitle(assignment, experiments),
            _create_cover(options, is_paged or not experiments),
        )
        _add_sections(ReportContext(handout, assignment, experiments))
    path = Path(path or select_output_path(_get_default_path(assignment, experiments), PRODUCER))
    handout.save(path, PRODUCER)
    if isinstance(assignment.problem, TableProblem):
        _write_script_data(assignment.problem, path.parent)
    return path


def _add_sections(context: ReportContext) -> None:
    background.add_problem_section(context)
    add_theory_section(context)
    background.add_script_section(context)
    add_method_section(context)
    add_step_sections(context)
    add_conclusions_section(context)
    add_discussion_section(context)
    if get_language() != SOURCE_LANGUAGE:
        context.handout.add_prose(translate("*This translation was written by a language model.*"))


def _create_title(assignment: Assignment) -> str:
    if isinstance(assignment.problem, CosineProblem):
        return translate("Fitting a cosine by backpropagation")
    if not isinstance(assignment.problem, TableProblem):
        return translate("Fitting a function by backpropagation")
    if assignment.problem.class_labels:
        return translate("Classification by backpropagation")
    return translate("Regression by backpropagation")


def _create_subtitle(assignment: Assignment, experiments: Experiments | None) -> str:
    parts = [translate("Student's version")]
    if experiments:
        parts = [
            translate(
                "{count} training runs, by the rules of {release} MATLAB",
                count=f"{experiments.count_runs():,}",
                release=translate("classic")
                if get_current_release().name == "classic"
                else translate("modern"),
            )
        ]
    if assignment.problem.variant:
        parts.append(translate("Variant {number}", number=assignment.problem.variant))
    return " · ".join(parts)


def _create_cover(options: Mapping[str, Any], has_default_cover: bool) -> dict[str, str] | None:
    if "cover" in options:
        return {str(label): str(value) for label, value in options["cover"].items()}
    labels = translate("Name"), translate("Student number"), translate("Class"), translate("Date")
    return dict.fromkeys(labels, "") if has_default_cover else None


def _get_default_path(assignment: Assignment, experiments: Experiments | None) -> Path:
    version = "" if experiments else "-student"
    variant = f"-variant{assignment.problem.variant}" if assignment.problem.variant else ""
    return Path(f"report{version}{variant}.html")


def _write_script_data(problem: TableProblem, directory: Path) -> None:
    path = directory / problem.csv_name
    if not path.exists():
        with open_atomic(path) as file:
            file.write(problem.csv_content)
    if path.read_bytes() == problem.csv_content:
        warn_once(f"The starting script reads {path}; hand it out with the report.")
    else:
        warn_once(f"{path} has been edited, so it is kept. Delete it to get the report's data.")
