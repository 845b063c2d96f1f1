"""Probability distributions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from nnclone.mscript.semantics.options import match_keyword
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import Value, is_text, to_doubles


def _wrap_distribution(
    create_distribution: Callable[..., Any], method: str
) -> Callable[..., Value]:
    def evaluate_distribution(x: Value, *parameters: Value) -> Value:
        is_upper_tail = bool(parameters) and is_text(parameters[-1])
        if is_upper_tail:
            if method != "cdf":
                raise TypeError("The distribution's parameters must be numbers, not text.")
            match_keyword("A cumulative distribution", parameters[-1], ["upper"])
            parameters = parameters[:-1]
        distribution, points = create_distribution(*map(to_doubles, parameters)), to_doubles(x)
        result = getattr(distribution, "sf" if is_upper_tail else method)(points)
        if method == "ppf":  # SciPy's discrete quantile at 0 is one below the support
            return np.maximum(result, distribution.support()[0])
        return result

    return evaluate_distribution


def _create_uniform(low: Value = 0, high: Value = 1) -> Any:
    return stats.uniform(low, high - low)


def _create_exponential(mean: Value = 1) -> Any:
    return stats.expon(scale=mean)


def _create_lognormal(mean: Value = 0, sigma: Value = 1) -> Any:
    return stats.lognorm(sigma, scale=np.exp(mean))


def _create_gamma(shape: Value, scale: Value = 1) -> Any:
    return stats.gamma(shape, scale=scale)


normpdf = builtin(_wrap_distribution(stats.norm, "pdf"))
normcdf = builtin(_wrap_distribution(stats.norm, "cdf"))
norminv = builtin(_wrap_distribution(stats.norm, "ppf"))
unifpdf = builtin(_wrap_distribution(_create_uniform, "pdf"))
unifcdf = builtin(_wrap_distribution(_create_uniform, "cdf"))
unifinv = builtin(_wrap_distribution(_create_uniform, "ppf"))
exppdf = builtin(_wrap_distribution(_create_exponential, "pdf"))
expcdf = builtin(_wrap_distribution(_create_exponential, "cdf"))
expinv = builtin(_wrap_distribution(_create_exponential, "ppf"))
lognpdf = builtin(_wrap_distribution(_create_lognormal, "pdf"))
logncdf = builtin(_wrap_distribution(_create_lognormal, "cdf"))
logninv = builtin(_wrap_distribution(_create_lognormal, "ppf"))
gampdf = builtin(_wrap_distribution(_create_gamma, "pdf"))
gamcdf = builtin(_wrap_distribution(_create_gamma, "cdf"))
gaminv = builtin(_wrap_distribution(_create_gamma, "ppf"))
betapdf = builtin(_wrap_distribution(stats.beta, "pdf"))
betacdf = builtin(_wrap_distribution(stats.beta, "cdf"))
betainv = builtin(_wrap_distribution(stats.beta, "ppf"))
tpdf = builtin(_wrap_distribution(stats.t, "pdf"))
tcdf = builtin(_wrap_distribution(stats.t, "cdf"))
tinv = builtin(_wrap_distribution(stats.t, "ppf"))
chi2pdf = builtin(_wrap_distribution(stats.chi2, "pdf"))
chi2cdf = builtin(_wrap_distribution(stats.chi2, "cdf"))
chi2inv = builtin(_wrap_distribution(stats.chi2, "ppf"))
fpdf = builtin(_wrap_distribution(stats.f, "pdf"))
fcdf = builtin(_wrap_distribution(stats.f, "cdf"))
finv = builtin(_wrap_distribution(stats.f, "ppf"))
binopdf = builtin(_wrap_distribution(stats.binom, "pmf"))
binocdf = builtin(_wrap_distribution(stats.binom, "cdf"))
binoinv = builtin(_wrap_distribution(stats.binom, "ppf"))
poisspdf = builtin(_wrap_distribution(stats.poisson, "pmf"))
poisscdf = builtin(_wrap_distribution(stats.poisson, "cdf"))
poissinv = builtin(_wrap_distribution(stats.poisson, "ppf"))


@builtin
def mvnpdf(x: Value, mean: Value = 0.0, covariance: Value = None) -> Value:
    points = to_doubles(x) - to_doubles(mean)
    sigma = np.eye(points.shape[1]) if covariance is None else to_doubles(covariance)
    sigma = np.diag(sigma[0]) if len(sigma) == 1 else sigma
    return np.reshape(stats.multivariate_normal(cov=sigma).pdf(points), (-1, 1))
