"""Tests that seeded random programs produce the same variables as their NumPy ports."""

import pytest
from port_checks import check_port
from random_programs import generate_valid_program


@pytest.mark.parametrize("seed", range(40))
def test_random_program_matches_its_port(seed):
    check_port(generate_valid_program(seed))
