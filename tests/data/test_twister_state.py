"""Tests of the memory layout of NumPy's generator, which `Twister.state` reads directly."""

import numpy as np

from nnclone.data.random.generators import Twister


def test_state_equals_numpy_state_and_restores_it():
    generator, reference = Twister(7), np.random.RandomState(7)
    generator.uniform(1000), reference.random_sample(1000)
    _, key, position, *_ = reference.get_state()
    np.testing.assert_array_equal(generator.state, [*key, position])
    other = Twister(8)
    other.state = generator.state
    np.testing.assert_array_equal(other.uniform(700), reference.random_sample(700))
