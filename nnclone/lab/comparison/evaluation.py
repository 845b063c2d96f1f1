"""The data of a comparison, its splits, and the scores of all configurations on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, is_cell
from nnclone.core.validation import require_integer
from nnclone.data.division import INDEX_PARAMETERS, Split
from nnclone.network.functions.initialization import fit_ports
from nnclone.network.functions.performance import perform
from nnclone.network.model.network import Network
from nnclone.network.simulation.signals import Signals, parse_signals, stack_rows
from nnclone.network.simulation.sim import build_history, sim
from nnclone.training.setup import Dataset, TrainingSetup

from .scoring.baseline import Predictor
from .scoring.folds import Splitter, Trial
from .scoring.metrics import (
    assign_classes,
    compute_classification_scores,
    compute_regression_scores,
    is_one_hot,
)


class EvaluationData:
    """The data of a comparison, scored by the `performFcn` of `net` without regularization.

    The score is independent of the performance function that a configuration trains with. An
    unconfigured `net` takes its sizes from the data. `error_name` overrides the `performFcn`.
    """

    def __init__(
        self,
        net: Network,
        p: Any,
        t: Any,
        test: Any,
        states: tuple[Any, ...],
        folds: Any = None,
        error_name: str | None = None,
    ) -> None:
        self.p, self.t, self._states = p, t, states
        dataset = _validate_data(net, p, t, *states)
        self.targets, self.size = dataset.targets, dataset.targets.size
        self.is_sequence = dataset.x.step_count > 1
        self._features = _get_features(dataset)
        self._test = None if test is None else _parse_test_set(net, test)
        self._sizes = [port.size for port in net.get_components("outputs").values()]
        self.is_classification = is_one_hot(self.targets)
        self.error_name = error_name or ("mse" if net.performFcn == "msereg" else net.performFcn)
        self._scoring_net = net.copy()
        self._scoring_net.performFcn = self.error_name
        self._scoring_net.performParam.normalization = net.performParam.get("normalization", "none")
        # Concurrent sequences are divided as wholes if the network asks for that.
        divides_samples = net.divideMode == "sample" and dataset.x.sample_count > 1
        self._divide_mode = "time" if self.is_sequence and not divides_samples else "sample"
        self.splitter = self._create_splitter(dataset)
        self.fold_count = None if folds is None else self._validate_fold_count(folds)
        self.is_resampled = bool(self.fold_count) or net.divideFcn == "dividerand"

    def _create_splitter(self, dataset: Dataset) -> Splitter:
        by_time = self._divide_mode == "time"
        strata = np.zeros(dataset.x.step_count if by_time else dataset.x.sample_count, int)
        if self.is_classification and not by_time:
            strata = assign_classes(self.targets[:, -len(strata) :])
        train_count, val_count, _ = map(len, TrainingSetup(dataset.net, dataset).indices)
        is_time_ordered = by_time or dataset.net.divideFcn == "divideblock"
        return Splitter(strata, val_count / (train_count + val_count), is_time_ordered)

    def _validate_fold_count(self, folds: Any) -> int:
        if self._test:
            raise ValueError("folds and test both define the test samples. Pass one of them.")
        fold_count, item_count = require_integer(folds, "folds", 2), len(self.splitter.strata)
        if fold_count > self.splitter.max_fold_count:
            items = "time steps" if self._divide_mode == "time" else "samples"
            raise ValueError(
                f"folds is {fold_count}, but {item_count} {items} allow at most "
                f"{max(self.splitter.max_fold_count, 0)}."
            )
        return fold_count

    def list_folds(self) -> Sequence[int | None]:
        return range(self.fold_count) if self.fold_count else [None]

    def get_split(self, trial: Trial) -> Split | None:
        """Return the split for the fold of `trial`, or None if `divideFcn` divides the samples."""
        return self.splitter.split_fold(trial, self.fold_count) if self.fold_count else None

    def get_states(self, net: Network) -> tuple[Any, ...]:
        return _trim_states(net, self._states)

    def configure_network(self, net: Network) -> None:
        """Validate `net` against the data, and set its sizes and data division."""
        _validate_data(net, self.p, self.t, *self.get_states(net))
        for name in ("divideFcn", "divideMode"):
            setattr(net, name, getattr(self._scoring_net, name))
        net.divideParam.update(self._scoring_net.divideParam)

    def _create_setup(self, net: Network, split: Split | None) -> TrainingSetup:
        """Return the training setup of `net`. A `split` overrides its division function."""
        if split is not None:
            net.divideFcn, net.divideMode = "divideind", self._divide_mode
            net.divideParam.update(dict(zip(INDEX_PARAMETERS, split, strict=True)))
        return TrainingSetup(net, Dataset(net, self.p, self.t, *self.get_states(net)))

    def apply_split(self, net: Network, split: Split) -> None:
        """Make `net` divide by `split`, and refit its processing without the test samples."""
        setup = self._create_setup(net, split)
        columns = np.union1d(setup.get_columns(0), setup.get_columns(1))

        def select_columns(signals: Any) -> Signals:
            return Signals([x[:, columns] for x in signals.arrays], len(columns), 1, "matrix")

        ports = net.get_ports()
        row_names = [port.rowNames for port in ports]
        fit_ports(net, select_columns(setup.dataset.x), select_columns(setup.dataset.t))
        for port, names in zip(ports, row_names, strict=True):
            port.rowNames = names

    def build_masks(self, split: Split | None) -> list[Array]:
        """Return the training, validation and test masks that `train` would use for `split`.

        A random division draws from the current random stream.
        """
        setup = self._create_setup(self._scoring_net.copy(), split)
        return [setup.build_mask(subset) for subset in range(3)]

    def select_samples(self, mask: Array) -> tuple[Array, Array]:
        """Return the inputs and targets of the samples in `mask` that have no NaN."""
        is_selected = ~np.isnan(np.vstack([self._features, self.targets * mask])).any(axis=0)
        return self._features[:, is_selected], self.targets[:, is_selected]

    def score_network(self, net: Network) -> dict[str, Any]:
        """Return the scores of a trained `net` on the subsets in its training record."""
        tr, test_y = net.tr, None
        y = self._flatten_signals(sim(net, self.p, *self.get_states(net)))
        if self._test:
            p, *states = self._test[0]
            test_y = self._flatten_signals(sim(net, p, *_trim_states(net, states)))
        masks = [self._flatten_signals(mask) for mask in (tr.trainMask, tr.valMask, tr.testMask)]
        return self._compute_scores(y, test_y, masks)

    def score_predictor(self, predict: Predictor, masks: list[Array]) -> dict[str, Any]:
        test_y = self._flatten_signals(predict(self._test[2])) if self._test else None
        return self._compute_scores(self._flatten_signals(predict(self._features)), test_y, masks)

    def _compute_scores(self, y: Array, test_y: Any, masks: list[Array]) -> dict[str, Any]:
        """Return the fields of `Run` that the outputs `y` and `test_y` determine."""
        counts = tuple(int(np.count_nonzero(mask == 1)) for mask in masks)
        train_t, val_t, t = (self.targets * mask for mask in masks)
        scores: dict[str, Any] = {
            "target_counts": (*counts[:2], 0) if self._test else counts,
            "train_error": perform(self._scoring_net, train_t, y),
        }
        if counts[1] and not np.isnan(val_t + y).all():
            scores["val_error"] = perform(self._scoring_net, val_t, y)
        if self._test:
            t, y = self._test[1], test_y
        if (self._test or counts[2]) and not np.isnan(t + y).all():
            scores["test_error"] = perform(self._scoring_net, t, y)
            with np.errstate(all="ignore"):  # a diverged network's errors may overflow
                if self.is_classification:
                    scores |= compute_classification_scores(t, y)
                else:
                    scores |= compute_regression_scores(t, y)
        return scores

    def _flatten_signals(self, data: Any) -> Array:
        outputs = parse_signals(data, self._sizes, "T")
        return stack_rows(outputs.arrays, outputs.sample_count * outputs.step_count)


def _trim_states(net: Network, states: Sequence[Any]) -> tuple[Any, ...]:
    """Truncate `states` to the most recent time steps that the delays of `net` require."""
    if not states:
        return ()
    return tuple(
        (state[:, -count:] if count else None) if is_cell(state) and state.ndim == 2 else state
        for state, count in zip(states, (net.numInputDelays, net.numLayerDelays), strict=False)
    )


def _get_features(dataset: Dataset) -> Array:
    """Return the inputs of `dataset` for a static model, one column per sample and time step."""
    if dataset.net.numInputDelays:
        return dataset.build_taps()
    return stack_rows(dataset.x.arrays, dataset.column_count)


def _validate_data(net: Network, p: Any, t: Any, *states: Any) -> Dataset:
    dataset = Dataset(net, p, t, *states)
    if dataset.t is None:
        raise TypeError("compare ranks its configurations by their errors, so it needs targets.")
    if states:
        build_history(net, dataset.x, *[*states, None][:2])  # validate before any run
    return dataset


def _parse_test_set(net: Network, test: Any) -> tuple[Any, Array, Array]:
    """Split `test` into the arguments of `sim`, the targets, and the features of a baseline."""
    if not isinstance(test, tuple | list) or not 2 <= len(test) <= 4:
        raise TypeError(f"test is {test!r:.40}; expected inputs and targets: test=(p2, t2).")
    try:
        dataset = _validate_data(net, *test)
        return (test[0], *test[2:]), dataset.targets, _get_features(dataset)
    except ValueError as error:
        raise ValueError(f"In test: {error}") from None
