"""The base classes of the learners, which apply learning functions to presented samples."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.validation import Indices
from nnclone.engine.graph import allocate_aligned
from nnclone.engine.online.epochs import OnlineState, get_epoch_kernel
from nnclone.engine.parallel.thread_pool import MIN_CHUNK_WORK
from nnclone.engine.stopping import RUNNING
from nnclone.network.model.components import ComponentKey
from nnclone.network.model.network import Network

from ..run.base import Run, get_trainable_indices
from ..setup import TrainingSetup

MAX_CALL_WORK = 2e8  # multiply-adds in one call, so that Ctrl-C is handled promptly
NO_OUTPUTS = np.empty((0, 0))  # passed when the outputs are not requested


def allocate_filled(row_count: int, column_count: int, value: float = 0.0) -> Array:
    array = allocate_aligned(row_count, column_count)
    array.fill(value)
    return array


class Learner:
    """The base class that holds and updates a network's weights during online training."""

    def __init__(self, setup: TrainingSetup) -> None:
        self.setup, self.trainable = setup, get_trainable_indices(setup)
        self.column_work = 3.0 * len(setup.net.weights)  # multiply-adds for one column
        self.is_supervised = bool(setup.dataset.t)  # whether there is a performance to measure
        self.has_samples = True  # False if every training sample has NaN

    def present_groups(
        self, columns: Indices, group_ends: Indices, outputs: Array | None = None
    ) -> None:
        """Make one update for each group of `columns`; group k ends at index ``group_ends[k]``.

        At `columns`, `outputs` receives the network's outputs from before each group's update.
        """
        raise NotImplementedError

    def get_weights(self) -> Array:
        """Return all the weights, in getwb order."""
        raise NotImplementedError

    def score_subset(self, run: Run, subset: int) -> float:
        """Return the performance on `subset`: 0 training, 1 validation, 2 test."""
        return run.score(subset, self.get_trainable_weights())

    def get_final_states(self) -> Any:
        """Return the layers' delay states after the last column, or None if there are none."""
        return None

    def run_epochs(self, run: Run, orders: Indices, group_ends: Indices) -> int:
        """Present and record an epoch for one or more rows of `orders`; return the epoch count."""
        self.present_in_chunks(orders[0], group_ends)
        self.record_epoch(run)
        return 1

    def get_trainable_weights(self) -> Array:
        weights = self.get_weights()
        return weights if self.trainable is None else weights[self.trainable]

    def present_in_chunks(
        self, columns: Indices, group_ends: Indices, outputs: Array | None = None
    ) -> None:
        """Call `present_groups` on chunks of at most MAX_CALL_WORK multiply-adds."""
        group_count = max(
            int(MAX_CALL_WORK * len(group_ends) / (self.column_work * len(columns) + 1)), 1
        )
        start = 0
        for first in range(0, len(group_ends), group_count):
            chunk = group_ends[first : first + group_count]
            self.present_groups(columns[start : chunk[-1]], chunk - start, outputs)
            start = chunk[-1]

    def record_epoch(self, run: Run) -> None:
        setup = self.setup
        perfs = [0.0, np.nan, np.nan]
        for subset, explicit_dataset in enumerate(
            [None, *setup.explicit_datasets] if self.is_supervised else []
        ):
            if explicit_dataset or len(setup.indices[subset]):
                perfs[subset] = float(self.score_subset(run, subset))
        run.record(self.get_trainable_weights(), *perfs)


class CompiledLearner[State: OnlineState](Learner):
    """A learner whose short epochs run in the compiled loop of `engine.online.epochs`."""

    state: State
    subsets: tuple[Indices, ...]  # the columns of training, validation and test
    loss_scales: Array  # for each subset, the factor that converts its loss to a performance

    def __init__(self, setup: TrainingSetup) -> None:
        super().__init__(setup)
        self._weights = setup.net.weights.copy()
        self.datasets = setup.get_datasets()
        self.subsets = tuple(np.array(x, np.intp) for x in setup.get_concatenated_columns())
        self.column_count = sum(dataset.column_count for dataset in self.datasets)

    def compute_performance(self, subset: int) -> float:
        """Return the performance on `subset` at the current weights."""
        raise NotImplementedError

    def score_subset(self, run: Run, subset: int) -> float:
        return self.compute_performance(subset)

    def is_short_epoch(self, presentation_count: int) -> bool:
        """Return whether an epoch of `presentation_count` samples is too short for threading."""
        return self.column_work * max(presentation_count, self.column_count) <= 3 * MIN_CHUNK_WORK

    def run_epochs(self, run: Run, orders: Indices, group_ends: Indices) -> int:
        if not self.is_short_epoch(orders.shape[1]):
            return super().run_epochs(run, orders, group_ends)
        trainable = np.arange(len(self._weights)) if self.trainable is None else self.trainable
        epoch_count = get_epoch_kernel(type(self.state)).call_unchecked(
            self.state,
            orders,
            group_ends,
            self.subsets,
            self.loss_scales,
            run.training_state,
            self._weights,
            trainable,
            np.empty(len(trainable)),
        )
        _, buffered_epochs, report_interval, stop = run.training_state.status.item()[:4]
        if buffered_epochs >= report_interval and stop == RUNNING:
            run.report_progress()
        return epoch_count


def format_component_name(key: ComponentKey) -> str:
    return f"b[{key[1]}]" if key[0] == "b" else f"{key[0]}[{key[1]}, {key[2]}]"


def get_learning_components(net: Network) -> dict[ComponentKey, Any]:
    components = {key: net.components[key] for key in net.weight_slices}
    return {
        key: component
        for key, component in components.items()
        if component.learn and component.learnFcn
    }


def get_rule_names(net: Network) -> set[str]:
    """Return the names of the learning functions of the trainable weights and biases of `net`."""
    return {component.learnFcn for component in get_learning_components(net).values()}
