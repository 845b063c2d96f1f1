"""The genetic algorithm's creation, scaling, selection, crossover and mutation functions."""

from collections.abc import Callable

import numpy as np

from nnclone.data.random.streams import draw_normal, draw_uniform

from ...semantics.registry import builtin
from ...semantics.values import AnyArray, Value, describe_value, to_doubles, to_integer, to_scalar


def draw_matrix(row_count: int, column_count: int) -> AnyArray:
    return draw_uniform(row_count * column_count).reshape((row_count, column_count), order="F")


def _get_range(options: Value, variable_count: int) -> tuple[AnyArray, AnyArray]:
    limits = to_doubles(options["InitialPopulationRange"])
    if limits.shape not in ((2, 1), (2, variable_count)):
        raise ValueError(
            f"InitialPopulationRange is a {describe_value(limits)}; "
            f"expected 2x1 or 2x{variable_count}."
        )
    return limits[0], limits[1] - limits[0]


def _draw_individuals(individual_count: int, variable_count: int, options: Value) -> AnyArray:
    samples = draw_matrix(individual_count, variable_count)
    if options["PopulationType"] == "bitstring":
        return (samples > 0.5).astype(float)
    low, span = _get_range(options, variable_count)
    return low + span * samples


@builtin
def gacreationuniform(variable_count: Value, _objective: Value, options: Value) -> Value:
    return _draw_individuals(
        to_integer(options["PopulationSize"]), to_integer(variable_count), options
    )


def _scale_weights(weights: AnyArray, parent_count: Value) -> AnyArray:
    total_weight = weights.sum()
    fractions = (
        weights / total_weight
        if 0 < total_weight < np.inf
        else np.full(weights.shape, 1 / weights.size)
    )
    return to_scalar(parent_count) * fractions.reshape(-1, 1)


def _rank_scores(scores: Value) -> AnyArray:
    return to_doubles(scores).ravel().argsort(kind="stable").argsort() + 1.0


@builtin
def fitscalingrank(scores: Value, parent_count: Value) -> Value:
    return _scale_weights(1 / np.sqrt(_rank_scores(scores)), parent_count)


@builtin
def fitscalingprop(scores: Value, parent_count: Value) -> Value:
    reflected_scores = 2 * to_doubles(scores).mean() - to_doubles(scores)
    return _scale_weights(reflected_scores - min(reflected_scores.min(), 0), parent_count)


@builtin
def fitscalingtop(scores: Value, parent_count: Value, quantity: Value = 0.4) -> Value:
    ranks, top_quantity = _rank_scores(scores), to_scalar(quantity)
    return _scale_weights(
        ranks <= max(round(top_quantity * ranks.size if top_quantity < 1 else top_quantity), 1),
        parent_count,
    )


def _select_individuals(expectation: Value, fractions: AnyArray) -> AnyArray:
    """Return the one-based indices of the individuals at `fractions` of the cumulative sum.

    The sum is taken over `expectation`.
    """
    edges = np.cumsum(to_doubles(expectation).ravel())
    return np.searchsorted(edges, fractions * edges[-1], "right").clip(max=edges.size - 1) + 1.0


@builtin
def selectionstochunif(expectation: Value, parent_count: Value, _options: Value) -> Value:
    selection_count = to_integer(parent_count)
    return _select_individuals(
        expectation, (draw_uniform(1) + np.arange(selection_count)) / selection_count
    )


@builtin
def selectionroulette(expectation: Value, parent_count: Value, _options: Value) -> Value:
    return _select_individuals(expectation, draw_uniform(to_integer(parent_count)))


@builtin
def selectionuniform(expectation: Value, parent_count: Value, options: Value) -> Value:
    return selectionroulette(np.ones(to_doubles(expectation).shape), parent_count, options)


@builtin
def selectionremainder(expectation: Value, parent_count: Value, _options: Value) -> Value:
    fractions, counts = np.modf(to_doubles(expectation).ravel())
    guaranteed_parents = np.repeat(np.arange(counts.size) + 1.0, counts.astype(int))[
        : to_integer(parent_count)
    ]
    return np.concatenate(
        [
            guaranteed_parents,
            _select_individuals(
                fractions, draw_uniform(to_integer(parent_count) - guaranteed_parents.size)
            ),
        ]
    )


@builtin
def selectiontournament(
    expectation: Value, parent_count: Value, _options: Value, size: Value = 4.0
) -> Value:
    weights = to_doubles(expectation).ravel()
    candidate_indices = (
        draw_matrix(to_integer(parent_count), to_integer(size)) * weights.size
    ).astype(int)
    return (
        np.take_along_axis(
            candidate_indices, weights[candidate_indices].argmax(axis=1, keepdims=True), 1
        ).ravel()
        + 1.0
    )


def _get_rows(matrix: Value, parents: Value) -> AnyArray:
    return to_doubles(matrix)[to_doubles(parents).ravel().astype(int) - 1]


def _create_crossover(
    combine: Callable[..., AnyArray], puts_better_first: bool = False
) -> Callable[..., Value]:
    """Return a MATLAB crossover function that applies `combine` to each pair of parents."""

    def apply_crossover(
        parents: Value,
        _options: Value,
        _count: Value,
        _objective: Value,
        scores: Value,
        population: Value,
        *parameters: Value,
    ) -> Value:
        pairs = to_doubles(parents).reshape(-1, 2)
        if puts_better_first:
            pairs = np.take_along_axis(
                pairs, _get_rows(scores, pairs).reshape(-1, 2).argsort(axis=1), 1
            )
        return combine(
            *(_get_rows(population, column) for column in pairs.T), *map(to_doubles, parameters)
        )

    return apply_crossover


def _scatter_genes(first_parents: AnyArray, second_parents: AnyArray) -> AnyArray:
    return np.where(
        draw_matrix(len(first_parents), first_parents.shape[1]) < 0.5, first_parents, second_parents
    )


def _swap_segments(first_parents: AnyArray, second_parents: AnyArray, cut_count: int) -> AnyArray:
    cuts = np.ceil(draw_matrix(len(first_parents), cut_count) * (first_parents.shape[1] - 1))
    is_swapped = (np.arange(first_parents.shape[1]) >= cuts[:, :, None]).sum(axis=1) % 2
    return np.where(is_swapped, second_parents, first_parents)


crossoverscattered = builtin(_create_crossover(_scatter_genes))
crossoversinglepoint = builtin(_create_crossover(lambda a, b: _swap_segments(a, b, 1)))
crossovertwopoint = builtin(_create_crossover(lambda a, b: _swap_segments(a, b, 2)))
crossoverintermediate = builtin(
    _create_crossover(lambda a, b, ratio=1.0: a + draw_matrix(*a.shape) * ratio * (b - a))
)
crossoverarithmetic = builtin(_create_crossover(lambda a, b: a + draw_matrix(len(a), 1) * (b - a)))
crossoverheuristic = builtin(
    _create_crossover(lambda a, b, ratio=1.2: b + ratio * (a - b), puts_better_first=True)
)


def _create_mutation(mutate: Callable[..., AnyArray]) -> Callable[..., Value]:
    def apply_mutation(
        parents: Value,
        options: Value,
        _count: Value,
        _objective: Value,
        state: Value,
        _scores: Value,
        population: Value,
        *parameters: Value,
    ) -> Value:
        return mutate(_get_rows(population, parents), options, state, *map(to_scalar, parameters))

    return apply_mutation


def _draw_noise(points: AnyArray, options: Value) -> AnyArray:
    span = _get_range(options, points.shape[1])[1]
    return draw_normal(points.size).reshape(points.shape, order="F") * span


def _add_gaussian(
    points: AnyArray, options: Value, state: Value, scale: float = 1.0, shrink: float = 1.0
) -> AnyArray:
    progress = state["Generation"] / to_scalar(options["MaxGenerations"])
    return points + scale * (1 - shrink * progress) * _draw_noise(points, options)


def _replace_genes(points: AnyArray, options: Value, _state: Value, rate: float = 0.01) -> AnyArray:
    is_bits = options["PopulationType"] == "bitstring"
    replacements = (
        1 - points if is_bits else _draw_individuals(len(points), points.shape[1], options)
    )
    return np.where(draw_matrix(*points.shape) < rate, replacements, points)


def _add_adaptive_step(points: AnyArray, options: Value, state: Value) -> AnyArray:
    """Add to `points` a random step whose scale grows after each improving generation in
    `state`."""
    step = 1.0
    for has_improved in np.diff(to_doubles(state["Best"]).ravel()[-200:]) < 0:
        step = min(2 * step, 1.0) if has_improved else max(step / 4, 1e-8)
    lengths = step ** draw_matrix(len(points), 1)  # a mix of scales lets a stalled search recover
    return points + lengths * _draw_noise(points, options) / (4 * np.sqrt(points.shape[1]))


mutationgaussian = builtin(_create_mutation(_add_gaussian))
mutationuniform = builtin(_create_mutation(_replace_genes))
mutationadaptfeasible = builtin(_create_mutation(_add_adaptive_step))
