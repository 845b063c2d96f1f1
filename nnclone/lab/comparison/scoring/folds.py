"""The splits of repeated k-fold cross-validation: stratified, or in time order."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnclone.data.division import Split
from nnclone.data.random.functions import randperm
from nnclone.data.random.streams import use_local_stream


class Trial(NamedTuple):
    """The seed and fold of a run. Runs with equal trials are paired."""

    seed: int
    fold: int | None = None

    @property
    def stream_seed(self) -> int:
        """Return the seed of the run's random stream. It differs by fold to decorrelate runs."""
        if self.fold is None:
            return self.seed
        return int(np.random.SeedSequence([self.seed, self.fold]).generate_state(1)[0])


@dataclass(frozen=True)
class Splitter:
    """A cross-validation splitter for items, which are samples or time steps."""

    strata: np.ndarray  # the class index of each item; all 0 without classes
    validation_fraction: float  # of the items outside the test set
    is_time_ordered: bool

    @property
    def max_fold_count(self) -> int:
        """Return the largest fold count that leaves two items outside every test set."""
        item_count = len(self.strata)
        if self.is_time_ordered:
            return item_count - 2
        return item_count if item_count > 3 else 0

    def split_fold(self, trial: Trial, fold_count: int) -> Split:
        """Return the training, validation and test indices of `trial`."""
        indices, fold = np.arange(len(self.strata)), trial.fold or 0
        if self.is_time_ordered:  # an expanding window: the test block follows all that is fitted
            blocks = np.array_split(indices, fold_count + 1)
            non_test_indices, test_indices = np.concatenate(blocks[: fold + 1]), blocks[fold + 1]
        else:
            test_indices = np.sort(self._shuffle_in_strata(indices, trial.seed)[fold::fold_count])
            non_test_indices = np.setdiff1d(indices, test_indices)
        return *self._split_validation(non_test_indices, trial.stream_seed), test_indices

    def split_without_test(self, seed: int) -> Split:
        indices = np.arange(len(self.strata))
        return *self._split_validation(indices, seed), indices[:0]

    def _shuffle_in_strata(self, indices: np.ndarray, seed: int) -> np.ndarray:
        """Group `indices` by stratum, so that an evenly spaced selection is stratified."""
        with use_local_stream(seed):
            shuffled_indices = indices[randperm(len(indices))]
        return shuffled_indices[np.argsort(self.strata[shuffled_indices], kind="stable")]

    def _split_validation(self, indices: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
        if not self.validation_fraction:
            return indices, indices[:0]
        count = min(max(round(self.validation_fraction * len(indices)), 1), len(indices) - 1)
        if self.is_time_ordered:
            return indices[:-count], indices[-count:]
        offsets = ((np.arange(count) + 0.5) * len(indices) / count).astype(int)
        validation_indices = np.sort(self._shuffle_in_strata(indices, seed)[offsets])
        return np.setdiff1d(indices, validation_indices), validation_indices
