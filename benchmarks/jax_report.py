"""A JAX program that trains the coursework report's network for 10,000 epochs.

Its command-line arguments are the initial weights.
"""

import sys

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)
p = 2 * 3.1415926 * np.arange(1, 21) / 20
t = 0.5 * (1 + np.cos(p))


def compute_mse(w):
    y = w[13:] @ jax.nn.sigmoid(w[6:12, None] * p + w[:6, None]) + w[12]
    return jnp.mean((y - t) ** 2)


@jax.jit
def compute_final_mse(w):
    return compute_mse(
        jax.lax.fori_loop(0, 10_000, lambda _, w: w - 0.1 * jax.grad(compute_mse)(w), w)
    )


print(f"Training mse {float(compute_final_mse(np.array(sys.argv[1:], float))):.6e},")
