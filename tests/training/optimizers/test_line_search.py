"""Tests that each line search satisfies the termination condition of its method."""

import pickle

import numpy as np
import pytest

import nnclone as nn
from nnclone.training.optimizers.line_search import SearchParameters

P, T = np.random.default_rng(5).normal(size=(2, 2, 13))


class Line:
    """A line search problem along d = -scale g.

    It evaluates f(a) with `sim` and `mse`, independently of the training kernels.
    """

    def __init__(self, transfer_function, scale):
        net = nn.newff(nn.minmax(P), [3, 2], [transfer_function, "purelin"], "traincgf")
        self.net, self.parameters = net, net.trainParam
        self.d = -scale * nn.num5deriv("dperf_dwb", net, P, T)

    def evaluate(self, a):
        return nn.mse(T - nn.setwb(self.net, nn.getwb(self.net) + a * self.d)(P))

    def differentiate(self, a):
        h = 1e-6 / np.linalg.norm(self.d)
        return (self.evaluate(a + h) - self.evaluate(a - h)) / (2 * h)

    def search(self, name):
        a, perf, g = getattr(nn, name)(self.net, P, T, self.d)
        assert a > 0 and perf == pytest.approx(self.evaluate(a))
        assert g @ self.d == pytest.approx(self.differentiate(a), abs=1e-7 * np.linalg.norm(self.d))
        return a

    def satisfies_armijo(self, a):
        predicted_change = a * self.differentiate(0)
        return self.evaluate(a) <= self.evaluate(0) + self.parameters.alpha * predicted_change

    def has_minimum_near(self, a, radius):
        return self.differentiate(a - radius) < 0 < self.differentiate(a + radius)


@pytest.fixture(params=["purelin", "tansig", "radbas"])
def transfer_function(request):
    return request.param


@pytest.fixture(params=[0.001, 0.1, 1, 30])  # the first trial step is too short or too long
def line(request, transfer_function):
    return Line(transfer_function, request.param)


@pytest.mark.parametrize(("alpha", "beta"), [(0.001, 0.1), (0.3, 0.9)])
def test_srchbac_satisfies_wolfe_conditions(line, alpha, beta):
    line.parameters.update(alpha=alpha, beta=beta)
    a = line.search("srchbac")
    assert line.satisfies_armijo(a)
    assert line.differentiate(a) >= beta * line.differentiate(0)


@pytest.mark.parametrize(("name", "max_ratio"), [("srchcha", 0.1), ("srchhyb", 0.001)])
def test_cubic_search_satisfies_strong_wolfe_conditions(line, name, max_ratio):
    line.parameters.scale_tol = 1e9  # so that the bracket's width does not end the search
    a = line.search(name)
    assert line.satisfies_armijo(a)
    assert abs(line.differentiate(a)) <= -max_ratio * line.differentiate(0)


@pytest.mark.parametrize("scale_tol", [20, 1000])
@pytest.mark.parametrize("name", ["srchgol", "srchbre"])
def test_value_search_brackets_minimum_within_tolerance(line, name, scale_tol):
    line.parameters.scale_tol = scale_tol
    a = line.search(name)
    assert line.evaluate(a) < line.evaluate(0)
    assert line.has_minimum_near(a, 2 * a / scale_tol)


@pytest.mark.parametrize("name", ["srchbac", "srchbre", "srchcha", "srchgol", "srchhyb"])
def test_search_rejects_ascent_direction_and_is_assignable(name):
    line, search = Line("purelin", -1), getattr(nn, name)
    with pytest.raises(ValueError, match="descent direction"):
        search(line.net, P, T, line.d)
    line.parameters.searchFcn = search
    assert line.parameters.searchFcn == name


def test_search_parameters_pickle_by_reference():
    """Check that `SearchParameters` pickles by reference.

    Otherwise a cached kernel's signature holds a copy of the class, and fails to link.
    """
    assert pickle.loads(pickle.dumps(SearchParameters)) is SearchParameters
