"""Type rules of the neural network toolbox."""

from collections.abc import Sequence
from typing import Any

from ...typesystem.bounds import (
    ANY_SIZE,
    NON_NEGATIVE,
    ONE,
    UNBOUNDED,
    ZERO,
    ZERO_OR_ONE,
    Bounds,
    convert_to_size,
    create_constant,
    join_bounds,
    multiply_sizes,
)
from ...typesystem.networks import (
    AUTONOMOUS,
    OUTPUT_SIZE,
    UNCONFIGURED,
    format_weight_key,
    get_weight_fields,
)
from ...typesystem.operators import infer_binary
from ...typesystem.types import (
    CELL,
    DOUBLE,
    LOGICAL,
    MATRIX_SHAPE,
    NETWORK,
    NULL,
    REAL_SCALAR,
    SCALAR_SHAPE,
    STRUCT,
    UNKNOWN,
    Shape,
    Type,
    create_count_type,
)
from ..traits import Rule
from .arrays import Types, are_numbers

NETWORK_TYPE = Type(NETWORK)
_REAL_MATRIX = Type(DOUBLE, MATRIX_SHAPE, is_real=True)
WEIGHT_VECTOR = _REAL_MATRIX.with_shape((ANY_SIZE, ZERO_OR_ONE))
SEQUENCE = Type(CELL, MATRIX_SHAPE, content=_REAL_MATRIX)
_SCALAR_STRUCT = Type(STRUCT, SCALAR_SHAPE)


def _is_data(x: Type) -> bool:
    return x.classes <= DOUBLE | LOGICAL and x.matrix_shape is not None


def is_sequence(x: Type) -> bool:
    """Return whether `x` is the type of a 2-D cell array of real matrices of doubles."""
    is_cell = x.classes == CELL and x.matrix_shape is not None
    return is_cell and x.content is not None and _is_real_matrix(x.content)


def _is_real_matrix(x: Type) -> bool:
    return x.classes == DOUBLE and x.is_real and x.matrix_shape is not None


def _create_feedforward_type(output_size: Bounds, weights: dict[str, Type] | None = None) -> Type:
    return Type(NETWORK, fields={OUTPUT_SIZE: create_count_type(output_size), **(weights or {})})


def _create_layered_type(inputs: Type, sizes: Sequence[Bounds]) -> Type:
    """Return the type of a feedforward network for `inputs` with the layer sizes `sizes`.

    Every layer has a bias, and there are no input delays.
    """
    if not _is_data(inputs) or inputs.may_be_empty or not all(size.low for size in sizes):
        return _create_feedforward_type(sizes[-1])
    assert inputs.shape
    weights = {format_weight_key("iw", 1): _REAL_MATRIX.with_shape((sizes[0], inputs.shape[0]))}
    for layer, size in enumerate(sizes, 1):
        weights[format_weight_key("b", layer)] = _REAL_MATRIX.with_shape((size, ONE))
        if layer > 1:
            shape = size, sizes[layer - 2]
            weights[format_weight_key("lw", layer, layer - 1)] = _REAL_MATRIX.with_shape(shape)
    return _create_feedforward_type(sizes[-1], weights)


FEEDFORWARD_TYPE = _create_feedforward_type(ANY_SIZE)
UNCONFIGURED_TYPE = Type(
    NETWORK, fields=dict.fromkeys((OUTPUT_SIZE, UNCONFIGURED), create_count_type(ANY_SIZE))
)


def infer_newff(arguments: Types, _: int) -> Types:
    if (
        len(arguments) > 2
        and arguments[2].classes == CELL
        and arguments[1].is_numeric
        and arguments[1].elements
    ):
        return [
            _create_layered_type(arguments[0], list(map(convert_to_size, arguments[1].elements)))
        ]
    if len(arguments) > 2 and arguments[2].classes == DOUBLE and not arguments[2].may_be_empty:
        return infer_train([FEEDFORWARD_TYPE, *arguments[:2]], 1)[:1]  # newff(P, T, S)
    return [FEEDFORWARD_TYPE]


def infer_radial_design(arguments: Types, _: int) -> Types:
    """Infer the network type of a design function such as ``newrb(P, T, ...)``.

    The output size is the row count of ``T``.
    """
    shape = arguments[1].matrix_shape if len(arguments) > 1 and _is_data(arguments[1]) else None
    return [_create_feedforward_type(shape[0]) if shape else FEEDFORWARD_TYPE]


def infer_same_network(arguments: Types, _: int) -> Types:
    return [arguments[0] if arguments and arguments[0].classes == NETWORK else NETWORK_TYPE]


def infer_layer_design(arguments: Types, _: int) -> Types:
    """Infer the network type of ``newp(PR, S)`` and ``newlin(PR, S)``; ``S`` may be targets."""
    inputs, second, delays = [*arguments, NULL, NULL, NULL][:3]
    if _is_data(second) and second.shape and not (second.may_be_scalar or second.may_be_empty):
        size = second.shape[0]
    elif second.is_real_scalar and second.is_integer and second.bounds.low >= 1:
        size = convert_to_size(second.bounds)
        if not inputs.matrix_shape or inputs.matrix_shape[1].contains(1):  # one sample's target
            size = join_bounds(size, ONE)
    else:
        return [FEEDFORWARD_TYPE]
    has_one_tap = len(arguments) < 3 or delays.is_scalar or delays.text is not None
    return [_create_layered_type(inputs, [size]) if has_one_tap else _create_feedforward_type(size)]


def infer_newlind(arguments: Types, result_count: int) -> Types:
    if len(arguments) == 2 and _is_data(targets := arguments[1]) and targets.shape:
        return [_create_layered_type(arguments[0], [targets.shape[0]])]
    return infer_radial_design(arguments, result_count)


def infer_newhop(arguments: Types, _: int) -> Types:
    shape = arguments[0].matrix_shape if arguments and _is_data(arguments[0]) else None
    if shape is None or shape[0].low < 2:
        return [NETWORK_TYPE]
    return [
        Type(NETWORK, fields=dict.fromkeys((OUTPUT_SIZE, AUTONOMOUS), create_count_type(shape[0])))
    ]


def describe_network(net: Any) -> Type:
    """Return the type of `net`, a network that was loaded from a file."""
    outputs = [output for output in net.outputs if output is not None]
    if not net.numInputs or len(outputs) != 1:
        return NETWORK_TYPE
    size = outputs[0].size
    return _create_feedforward_type(create_constant(size)) if size else UNCONFIGURED_TYPE


def infer_configure(arguments: Types, _: int) -> Types:
    """Infer the result type of ``configure``, which takes the output size from the targets."""
    network = arguments[0] if len(arguments) > 1 else UNKNOWN
    if network.classes != NETWORK or not network.fields or AUTONOMOUS in network.fields:
        return [NETWORK_TYPE]
    targets = arguments[2] if len(arguments) > 2 else NULL
    if targets.classes == CELL and targets.shape_class in ("scalar", "row") and targets.content:
        targets = targets.content
    is_known = _is_data(targets) and targets.shape is not None and targets.shape[0].low > 0
    return [_create_feedforward_type(targets.shape[0] if is_known and targets.shape else ANY_SIZE)]


def infer_train(arguments: Types, result_count: int) -> Types:
    """Infer the result types of ``train``, which sets the sizes of an unconfigured network only."""
    (network,) = infer_configure(arguments, result_count)
    if network.fields:
        size = network.fields[OUTPUT_SIZE].bounds
        network = _create_feedforward_type(size, get_weight_fields(arguments[0]))
    has_matrix_targets = len(arguments) > 2 and _is_data(arguments[2]) and _is_data(arguments[1])
    mask = _REAL_MATRIX if has_matrix_targets else None
    return [network, _SCALAR_STRUCT._replace(is_training_record=True, content=mask)]


def _infer_signals(inputs: Type, row_count: Bounds = ANY_SIZE) -> Type:
    """Return the type of network outputs with `row_count` rows, in the same form as `inputs`."""
    if inputs.classes == CELL:
        if row_count.low < 1 or not inputs.matrix_shape:
            return SEQUENCE
        step = inputs.content.matrix_shape if inputs.content else None
        content = _REAL_MATRIX.with_shape((row_count, step[1].drop_terms() if step else ANY_SIZE))
        return Type(CELL, (ONE, inputs.matrix_shape[1]), content=content)
    return (
        _REAL_MATRIX.with_shape((row_count, inputs.shape[1]))
        if _is_data(inputs) and inputs.shape
        else UNKNOWN
    )


def infer_adapt(arguments: Types, result_count: int) -> Types:
    network = infer_train(arguments, result_count)[0]
    row_count = network.fields[OUTPUT_SIZE].bounds if network.fields else ANY_SIZE
    signals = _infer_signals(arguments[1], row_count) if len(arguments) > 1 else UNKNOWN
    if len(arguments) > 2 and arguments[1].classes != arguments[2].classes:
        signals = UNKNOWN
    return [network, signals, signals]


def infer_preparets(arguments: Types, _: int) -> Types:
    targets = [x for x in arguments[2:4] if x.element_count.high > 0]
    if (
        len(targets) != 1
        or targets[0].shape_class != "row"
        or not (content := targets[0].content)
        or not _is_data(content)
    ):
        return [SEQUENCE] * 4
    shifted = Type(CELL, (ONE, ANY_SIZE), content=_REAL_MATRIX.with_shape(content.shape))
    assert content.shape
    inputs = SEQUENCE._replace(content=_REAL_MATRIX.with_shape((ANY_SIZE, content.shape[1])))
    return [inputs, SEQUENCE, SEQUENCE, shifted]


def infer_seq2con(arguments: Types, _: int) -> Types:
    if len(arguments) == 1 and arguments[0].shape_class in ("scalar", "row"):
        for matrix in infer_cell2mat(arguments, 1):
            return [Type(CELL, SCALAR_SHAPE, content=_REAL_MATRIX.with_shape(matrix.shape))]
    return [SEQUENCE]


def infer_error_measure(arguments: Types, result_count: int) -> Types:
    """Infer the result type of a performance function such as ``mse``.

    The result is non-negative unless `arguments` may include error weights.
    """
    bounds = NON_NEGATIVE if len(arguments) <= 3 else UNBOUNDED
    return [x._replace(bounds=bounds) for x in infer_performance(arguments, result_count)]


def infer_cell2mat(arguments: Types, _: int) -> Types:
    content = arguments[0].content if len(arguments) == 1 and arguments[0].classes == CELL else None
    if (
        content is None
        or content.classes != DOUBLE
        or not (content.matrix_shape and arguments[0].matrix_shape)
    ):
        return []
    shape = tuple(map(multiply_sizes, arguments[0].matrix_shape, content.matrix_shape, strict=True))
    is_filled = not (content.may_be_empty or arguments[0].may_be_empty)
    if not is_filled and shape[0].constant == 1:
        return [
            content.with_shape((ZERO_OR_ONE, ANY_SIZE))._replace(bounds=content.bounds.drop_terms())
        ]
    return [
        content.with_shape(shape if is_filled else MATRIX_SHAPE)._replace(
            bounds=content.bounds.drop_terms()
        )
    ]


def _count_samples(shape: Shape) -> Bounds:
    """Return the sample count of a matrix of `shape`: its column count, or 0 if it has no rows."""
    return shape[1] if shape[0].low > 0 else join_bounds(ZERO, shape[1])


def infer_con2seq(arguments: Types, _: int) -> Types:
    if len(arguments) != 1 or not _is_data(arguments[0]) or not arguments[0].shape:
        return [SEQUENCE]
    step = _REAL_MATRIX.with_shape((arguments[0].shape[0], ONE))
    return [Type(CELL, (ONE, _count_samples(arguments[0].shape)), content=step)]


def infer_division(arguments: Types, _: int) -> Types:
    if not arguments or not arguments[0].is_real_scalar:
        return []
    count = convert_to_size(arguments[0].bounds)
    indices = Bounds(1.0, max(count.high, 1.0), at_most=count.equals)
    return [create_count_type(indices, (ONE, Bounds(0.0, count.high)))] * 3


def infer_real_matrices(arguments: Types, _: int) -> Types:
    """Infer real matrices as the result types, unless `arguments` include a cell array."""
    is_data = arguments and all(x.classes <= DOUBLE | LOGICAL for x in arguments[:2])
    return [_REAL_MATRIX] if is_data and all(x.matrix_shape for x in arguments[:2]) else []


def infer_like_first(arguments: Types, _: int) -> Types:
    """Infer a result with the size of the first of `arguments`, as for ``dtansig``."""
    is_data = (
        arguments
        and all(map(_is_data, arguments))
        and all(x.shape == arguments[0].shape for x in arguments)
    )
    return (
        [_REAL_MATRIX.with_shape(arguments[0].shape)]
        if is_data
        else infer_real_matrices(arguments, 1)
    )


def _infer_autonomous_outputs(counts: Type, row_count: Bounds) -> Types:
    """Infer the output type, with `row_count` rows, of a network without inputs.

    `counts` is the second argument of ``sim(net, Q, ...)`` or ``sim(net, {Q TS}, ...)``.
    """
    if counts.is_real_scalar:
        return [_REAL_MATRIX.with_shape((row_count, convert_to_size(counts.bounds)))]
    if counts.classes != CELL:
        return []
    if not counts.elements or len(counts.elements) != 2:
        return [SEQUENCE]
    sample_count, step_count = map(convert_to_size, counts.elements)
    content = _REAL_MATRIX.with_shape((row_count, sample_count))
    return [Type(CELL, (ONE, step_count), content=content)]


def infer_sim(arguments: Types, _: int) -> Types:
    if len(arguments) < 2 or "network" not in arguments[0].classes:
        return []
    network, inputs = arguments[:2]
    if network.classes != NETWORK:  # ``sim`` accepts nothing else
        network = NETWORK_TYPE
    if inputs.classes == CELL and not network.fields:
        return [SEQUENCE]
    if network.fields and (marker := network.fields.get(AUTONOMOUS)):
        if marker.may_be_unset:
            return [SEQUENCE] if inputs.classes == CELL else []
        return _infer_autonomous_outputs(inputs, marker.bounds)
    if network.fields:
        outputs = _infer_signals(inputs, network.fields[OUTPUT_SIZE].bounds)
        is_static = all(map(_is_data, arguments[1:]))
        return [outputs, UNKNOWN, UNKNOWN, _REAL_MATRIX, REAL_SCALAR] if is_static else [outputs]
    return (
        [_REAL_MATRIX]
        if inputs.classes <= DOUBLE | LOGICAL and (len(arguments) == 2 or inputs.is_scalar)
        else []
    )


def transfer_onto(image: Bounds = UNBOUNDED, is_integer: bool = False) -> Rule:
    """Return the rule of a transfer function whose values lie in `image`."""

    def infer_transfer(arguments: Types, _: int) -> Types:
        if len(arguments) != 1 or not _is_data(arguments[0]):
            return []
        return [Type(DOUBLE, arguments[0].shape, arguments[0].is_real, is_integer, True, image)]

    return infer_transfer


def infer_processing(arguments: Types, _: int) -> Types:
    """Infer the result types of ``mapminmax`` and ``mapstd``: fitting, 'apply' and 'reverse'."""
    data = arguments[1:] if arguments and arguments[0].text in ("apply", "reverse") else arguments
    if not data or not _is_data(data[0]):
        return []
    result = _REAL_MATRIX.with_shape(data[0].shape)
    if data is not arguments or result.may_be_empty or not result.shape:
        return [result, _SCALAR_STRUCT]
    # Python's settings hold a 1x1 array for one row, so a port must not read it as a number.
    rows = result.shape[0]
    column = _REAL_MATRIX.with_shape((ZERO_OR_ONE if rows.constant == 1 else rows, ONE))
    fields = (
        dict.fromkeys(("xmin", "xmax", "xrange", "xmean", "xstd", "gain", "xoffset"), column)
        | dict.fromkeys(("ymin", "ymax", "yrange", "ymean", "ystd", "xrows", "yrows"), REAL_SCALAR)
        | dict.fromkeys(("name", "no_change"), UNKNOWN)
    )
    optional = {name: x._replace(may_be_unset=True) for name, x in fields.items()}
    return [result, _SCALAR_STRUCT._replace(fields=optional)]


def infer_legacy_fit(arguments: Types, _: int) -> Types:
    """Infer the result types of ``premnmx`` and ``prestd``.

    Each result array is followed by two column vectors of statistics.
    """
    results = []
    for x in arguments:
        if not _is_data(x) or not x.shape:
            return []
        results += [
            _REAL_MATRIX.with_shape(x.shape),
            *[_REAL_MATRIX.with_shape((x.shape[0], ONE))] * 2,
        ]
    return results


def infer_legacy_mapping(arguments: Types, _: int) -> Types:
    return [_REAL_MATRIX.with_shape(x.shape) for x in arguments[:1] if _is_data(x)]


def infer_minmax(arguments: Types, _: int) -> Types:
    shapes = [x.shape for x in arguments if _is_data(x) and x.shape]
    return [_REAL_MATRIX.with_shape((shape[0], create_constant(2))) for shape in shapes]


def infer_performance(arguments: Types, _: int) -> Types:
    has_network = len(arguments) > 1 and arguments[1].classes == NETWORK  # as in ``mse(E, net)``
    if not arguments or (arguments[0].classes & {"char", "string"} and not has_network):
        return []
    return [Type(DOUBLE, SCALAR_SHAPE, is_real=True)]


def infer_ind2vec(arguments: Types, _: int) -> Types:
    if not arguments or not _is_data(arguments[0]):
        return []
    count = arguments[0].element_count
    row_count = ANY_SIZE._replace(low=min(count.low, 1.0))
    return [create_count_type(ZERO_OR_ONE, (row_count, count))]


def infer_vec2ind(arguments: Types, _: int) -> Types:
    shapes = [x.shape for x in arguments if _is_data(x) and x.shape]
    counts = map(_count_samples, shapes)
    return [Type(DOUBLE, (ONE, count), True, True, bounds=NON_NEGATIVE) for count in counts]


def infer_rands(arguments: Types, _: int) -> Types:
    if (
        len(arguments) not in (1, 2)
        or not are_numbers(arguments)
        or not all(x.is_real_scalar for x in arguments)
    ):
        return []
    sizes = [convert_to_size(x.bounds) for x in arguments]
    return [Type(DOUBLE, (*sizes, ONE)[:2], True, False, False, Bounds(-1.0, 1.0))]


def infer_dist(arguments: Types, _: int) -> Types:
    shapes = [x.shape for x in arguments if _is_data(x) and x.shape]
    if len(arguments) != 2 or len(shapes) != 2:
        return []
    return [Type(DOUBLE, (shapes[0][0], shapes[1][1]), True, bounds=NON_NEGATIVE)]


def infer_sample_data(*_: object) -> Types:
    """Infer the input and target types of a static sample set, which a user file may shadow."""
    return [_REAL_MATRIX] * 2


def apply_to_data(operator: str) -> Rule:
    """Return the type rule of a function such as ``gsubtract``: `operator` for two matrices."""

    def infer_operation(arguments: Types, _: int) -> Types:
        if len(arguments) != 2 or not all(_is_real_matrix(x) or is_sequence(x) for x in arguments):
            return []
        has_sequence = any(map(is_sequence, arguments))
        return [SEQUENCE if has_sequence else infer_binary(operator, *arguments)]

    return infer_operation


def infer_confusion(*_: object) -> Types:
    return [REAL_SCALAR, _REAL_MATRIX]
