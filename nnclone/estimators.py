"""scikit-learn estimators that train a feed-forward network. Samples are rows."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin
    from sklearn.utils import check_random_state, check_scalar
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "nnclone.estimators needs scikit-learn: pip install 'nnclone[sklearn]'.", name=error.name
    ) from error

from .core.arrays import Array, is_finite
from .core.suggestions import format_suggestion, resolve_function_name
from .data.random.streams import draw_uniform, use_local_stream
from .network.constructors.arguments import parse_layer_sizes
from .network.constructors.feedforward import DEFAULT_PROCESSING, create_layered_network
from .network.model.network import Network
from .network.model.parameters import Parameters
from .network.model.templates import cache_template
from .network.model.user_transfer import TRANSFER_FUNCTIONS
from .training.algorithm import get_algorithm
from .training.train import train

__all__ = ["NetworkClassifier", "NetworkRegressor"]

SHARED_DOCUMENTATION = """

Parameters
----------
hiddenSizes : int or sequence of int, default 10
    The number of neurons in each hidden layer. An empty sequence gives a linear model.
transferFcn : str or callable, default 'tansig'
    The transfer function of the hidden layers.
trainFcn : str or callable, optional
    The training function. The default is {trainFcn!r}.
performFcn : str or callable, optional
    The performance function. The default is {performFcn}.
regularization : float, default 0
    The fraction of the performance due to the mean squared weight.
epochs : int, default 1000
    The maximum number of epochs.
valRatio : float, default 0.15
    The fraction of the samples that is held out for early stopping. 0 turns that off.
trainParam : dict, optional
    Other fields of ``net.trainParam``, such as ``{{'max_fail': 20}}``.
random_state : int or numpy.random.RandomState, optional
    Seeds the initial weights and the validation set. The default is unpredictable. Neither
    nnclone's nor NumPy's global random stream is used.

Attributes
----------
net_ : Network
    The trained network, for `sim`, `save`, `genFunction` and the plots. Its samples are columns.
n_iter_ : int
    The number of epochs that were run. ``net_.tr`` is the full record.
n_features_in_ : int
    The number of columns of X.
feature_names_in_ : ndarray of str
    Their names, if X was a data frame.
"""


class _NetworkEstimator(BaseEstimator):
    """The base class with the parameters and training logic of both estimators."""

    _default_training_function = "trainlm"

    def __init__(
        self,
        hiddenSizes: int | Sequence[int] = 10,
        *,
        transferFcn: Any = "tansig",
        trainFcn: Any = None,
        performFcn: Any = None,
        regularization: float = 0.0,
        epochs: int = 1000,
        valRatio: float = 0.15,
        trainParam: Mapping[str, Any] | None = None,
        random_state: Any = None,
    ) -> None:
        self.hiddenSizes, self.transferFcn = hiddenSizes, transferFcn
        self.trainFcn, self.performFcn, self.regularization = trainFcn, performFcn, regularization
        self.epochs, self.valRatio, self.trainParam = epochs, valRatio, trainParam
        self.random_state = random_state

    def _validate_training_data(self, X: Any, y: Any, **checks: Any) -> tuple[Array, np.ndarray]:
        """Validate `X` and `y` with `validate_data`, and return them.

        The array checks take longer than a small fit, so they are skipped if they would leave `X`
        and `y` unchanged.
        """
        is_valid = (
            type(X) is type(y) is np.ndarray
            and (X.dtype, X.ndim, y.shape) == (np.float64, 2, X.shape[:1])
            and y.dtype.kind in "if"
            and min(len(X) - 1, X.size) > 0
            and is_finite(X)
            and is_finite(y)
        )
        if is_valid:
            return validate_data(self, X, y, skip_check_array=True)
        return validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2, **checks)

    def _create_network(self, output_function: str) -> Network:
        sizes = parse_layer_sizes(self.hiddenSizes, "hiddenSizes")
        hidden_function = resolve_function_name(
            self.transferFcn, TRANSFER_FUNCTIONS, "transfer function"
        )
        functions = [hidden_function] * len(sizes) + [output_function]
        trainFcn = self._default_training_function if self.trainFcn is None else self.trainFcn
        return _build_network(type(self).__name__, sizes, functions, trainFcn, self.performFcn)

    def _train_network(self, net: Network, X: Array, targets: Array, strata: np.ndarray) -> None:
        check_scalar(
            self.valRatio, "valRatio", Real, min_val=0, max_val=1, include_boundaries="left"
        )
        if not isinstance(self.trainParam, Mapping | None):
            raise TypeError(f"trainParam is {self.trainParam!r:.40}; expected a dict or None.")
        if "showWindow" in net.trainParam:
            net.trainParam.showWindow = False
        else:
            net.trainParam.show = np.nan
        _assign_fields(net.trainParam, {"epochs": self.epochs, **(self.trainParam or {})})
        if self.regularization:
            _assign_fields(net.performParam, {"regularization": self.regularization})
        with use_local_stream(_get_seed(self.random_state)):
            if self.valRatio:
                is_validation = _draw_validation_mask(strata, self.valRatio)
                net.divideFcn = "divideind"
                net.divideParam.trainInd = np.flatnonzero(~is_validation)
                net.divideParam.valInd = np.flatnonzero(is_validation)
            self.net_ = train(net, X.T, targets)
        if hasattr(self, "feature_names_in_"):
            self.net_.input.rowNames = self.feature_names_in_
        self.n_iter_ = self.net_.tr.num_epochs

    def _simulate_rows(self, X: Any) -> Array:
        check_is_fitted(self, "net_")
        return self.net_(validate_data(self, X, dtype=np.float64, reset=False).T).T


@cache_template
def _build_network(
    name: str, hidden_sizes: Sequence[int], functions: list[str], trainFcn: Any, performFcn: Any
) -> Network:
    net = create_layered_network((*hidden_sizes, 0), functions, trainFcn, None, performFcn)
    net.name = name
    net.input.set_default_steps(*DEFAULT_PROCESSING)
    if functions[-1] == "purelin":
        net.output.set_default_steps(*DEFAULT_PROCESSING)
        if "normalization" in net.performParam:
            net.performParam.normalization = "standard"
    elif performFcn is None and not get_algorithm(net.trainFcn).curvature:
        net.performFcn = "crossentropy"
    return net


def _assign_fields(parameters: Parameters, values: Mapping[str, Any]) -> None:
    """Assign `values` to `parameters`, and raise ValueError for an unused field.

    A grid search over an unused field would have no effect.
    """
    parameters.update(values)
    if unused_fields := parameters.get_unused_fields():
        hint = format_suggestion(unused_fields[0], parameters.get_declared_fields())
        raise ValueError(f"The chosen function has no parameter {unused_fields[0]!r}. {hint}")


def _get_seed(random_state: Any) -> Any:
    if random_state is None:
        return "shuffle"
    if isinstance(random_state, Integral):
        return random_state
    return check_random_state(random_state).randint(2**32, dtype=np.uint32)


def _draw_validation_mask(strata: np.ndarray, ratio: float) -> np.ndarray:
    """Return a random mask that selects the fraction `ratio` of each stratum in `strata`.

    At least one sample of each stratum remains for training.
    """
    order = np.lexsort((draw_uniform(len(strata)), strata))
    counts = np.bincount(strata)
    ranks = np.arange(len(strata)) - (counts.cumsum() - counts).repeat(counts)
    mask = np.empty(len(strata), bool)
    mask[order] = ranks < np.minimum(np.round(ratio * counts), counts - 1).repeat(counts)
    return mask


class NetworkRegressor(MultiOutputMixin, RegressorMixin, _NetworkEstimator):
    __doc__ = """A network like `fitnet`'s, as a scikit-learn regressor.

Features and targets are scaled to [-1, 1], and errors are measured on that scale, so the fit does
not depend on their units.""" + SHARED_DOCUMENTATION.format(trainFcn="trainlm", performFcn="'mse'")

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network on the samples `X` and the targets `y`.

        Parameters
        ----------
        X : array_like, shape (n_samples, n_features)
            The inputs.
        y : array_like, shape (n_samples,) or (n_samples, n_outputs)
            The targets.

        Returns
        -------
        NetworkRegressor
            The estimator itself.
        """
        X, y = self._validate_training_data(X, y, multi_output=True, y_numeric=True)
        net = self._create_network("purelin")
        self._target_shape = y.shape[1:]
        self._train_network(net, X, y.reshape(len(y), -1).T, np.zeros(len(y), np.intp))
        return self

    def predict(self, X: Any) -> Array:
        """Return the network's outputs for the samples `X`.

        Parameters
        ----------
        X : array_like, shape (n_samples, n_features)
            The inputs.

        Returns
        -------
        ndarray, shape (n_samples,) or (n_samples, n_outputs)
            The predictions, in the form that `y` had in `fit`.
        """
        return self._simulate_rows(X).reshape(-1, *self._target_shape)


class NetworkClassifier(ClassifierMixin, _NetworkEstimator):
    __doc__ = (
        """A network like `patternnet`'s, as a scikit-learn classifier.

Features are scaled to [-1, 1]. The softmax output layer has a neuron for each class, and the
validation set is stratified."""
        + SHARED_DOCUMENTATION.format(
            trainFcn="trainscg", performFcn="'crossentropy', or 'mse' for trainlm and trainbr"
        )
        + "classes_ : ndarray\n    The class labels, in the order of the network's outputs.\n"
    )

    _default_training_function = "trainscg"

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network on the samples `X` and the class labels `y`.

        Parameters
        ----------
        X : array_like, shape (n_samples, n_features)
            The inputs.
        y : array_like, shape (n_samples,)
            The class labels.

        Returns
        -------
        NetworkClassifier
            The estimator itself.
        """
        X, y = self._validate_training_data(X, y)
        if y.dtype.kind != "i" or np.ptp(y) >= len(y) // 2:  # few integers are valid labels
            check_classification_targets(y)
        classes, class_indices = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y has one class, {classes.tolist()[0]!r}; expected two or more.")
        net = self._create_network("softmax")
        targets = np.arange(len(classes))[:, None] == class_indices
        self._train_network(net, X, targets.astype(float), class_indices)
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class for the samples `X`.

        Parameters
        ----------
        X : array_like, shape (n_samples, n_features)
            The inputs.

        Returns
        -------
        ndarray, shape (n_samples, n_classes)
            The network's outputs, in the order of `classes_`.
        """
        return self._simulate_rows(X)

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class for each sample in `X`.

        Parameters
        ----------
        X : array_like, shape (n_samples, n_features)
            The inputs.

        Returns
        -------
        ndarray, shape (n_samples,)
            Items of `classes_`.
        """
        class_indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[class_indices]
