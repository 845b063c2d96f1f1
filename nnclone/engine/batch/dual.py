"""The damped Gauss-Newton step from JJ', for problems with fewer errors than weights.

Since (J'J + s I)^-1 J' = J' (JJ' + s I)^-1, the smaller matrix gives the same step. The Jacobian is
not formed: a layer adds (D'D) * (A'A) to JJ', for its sensitivities D and its source rows A.
"""

import numpy as np

from ..linalg.cholesky import solve_shifted
from .jacobian_factors import JacobianFactorizer


class DualSystem:
    """The Jacobian J and the Gram matrix JJ' at one weight vector.

    Error k of sample q is row ``k*Q + q``, scaled so that perf = e'e.
    """

    def __init__(self, factorizer: JacobianFactorizer, w: np.ndarray) -> None:
        self.layers, errors = factorizer.compute_factors(w)
        self.w, self.decay, self.output_count = w, factorizer.problem.decay, len(errors)
        self.e = errors.ravel()
        self.gram = np.zeros((self.e.size, self.e.size))
        by_output = self.gram.reshape(errors.shape * 2)
        for layer in self.layers:
            d = layer.sensitivities.transpose(1, 0, 2).reshape(len(layer.net_inputs), -1)
            product = np.dot(d.T, d).reshape(by_output.shape)
            product *= factorizer.compute_source_gram(layer)[:, None, :]
            by_output += product

    def _multiply_transposed(self, z: np.ndarray) -> np.ndarray:
        """Return the product of the transposed Jacobian and the vector `z`."""
        product = np.empty(len(self.w))
        by_output = z.reshape(self.output_count, 1, -1)
        for sensitivities, _, links, sources in self.layers:
            s = (sensitivities * by_output).sum(axis=0)
            for (_, size, offset), a in zip(links, sources, strict=True):
                np.matmul(a, s.T, product[offset : offset + size * len(s)].reshape(size, len(s)))
        return product

    def solve_step(self, damping: float, decay: float) -> np.ndarray:
        """Return the dw that solves (J'J + (damping + decay) I) dw = -(J'e + decay w)."""
        decay += self.decay
        shrink = decay / (damping + decay)
        z = -self.e
        if decay:  # J w is the sensitivities times the net inputs, which are linear in w
            for sensitivities, n, *_ in self.layers:
                z += shrink * (sensitivities * n).sum(axis=1).ravel()
        solve_shifted(self.gram, damping + decay, z)
        return self._multiply_transposed(z) - shrink * self.w
