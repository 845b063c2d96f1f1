"""The baselines: linear and logistic regression. Each returns a function from inputs to outputs."""

from collections.abc import Callable

import numpy as np

from nnclone.core.arrays import Array

type Predictor = Callable[[Array], Array]


def _fit_standardizer(p: Array) -> Predictor:
    """Return a function that standardizes inputs by the statistics of `p` and adds a bias row."""
    mean = p.mean(axis=1, keepdims=True)
    deviation = np.where(np.ptp(p, axis=1, keepdims=True), p.std(axis=1, keepdims=True), np.inf)
    return lambda x: np.vstack([(x - mean) / deviation, np.ones(x.shape[1])])


def fit_linear_regression(p: Array, t: Array) -> Predictor:
    standardize = _fit_standardizer(p)
    weights = np.linalg.lstsq(standardize(p).T, t.T)[0].T
    return lambda x: weights @ standardize(x)


def fit_logistic_regression(p: Array, t: Array) -> Predictor:
    """Fit a logistic regression to the inputs `p` and targets `t`, and return its predictor.

    As in scikit-learn, the loss is the summed cross-entropy plus half the squared weights.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax, softmax

    standardize = _fit_standardizer(p)
    design_matrix, one_hot = standardize(p), t if len(t) > 1 else np.vstack([1 - t, t])
    # Two classes have one weight vector, which softmax halves between its two rows.
    decay = np.append(np.full(len(p), 2.0 if len(one_hot) == 2 else 1.0), 0.0)

    def compute_loss(vector: Array) -> tuple[float, Array]:
        weights = vector.reshape(len(one_hot), -1)
        log_y = log_softmax(weights @ design_matrix, axis=0)
        loss = np.sum(decay * weights**2) / 2 - np.sum(one_hot * log_y)
        return loss, ((np.exp(log_y) - one_hot) @ design_matrix.T + decay * weights).ravel()

    initial_weights = np.zeros(len(one_hot) * len(design_matrix))
    weights = minimize(compute_loss, initial_weights, jac=True, method="L-BFGS-B").x.reshape(
        len(one_hot), -1
    )
    return lambda x: softmax(weights @ standardize(x), axis=0)[-len(t) :]
