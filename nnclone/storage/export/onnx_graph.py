"""Construction of an ONNX graph by tracing NumPy expressions."""

from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

try:
    from onnx import TensorProto, helper, numpy_helper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "Writing a .onnx file needs the onnx package: pip install 'nnclone[onnx]'.", name=error.name
    ) from error

OPSET = 18
COMPARISONS: dict[Any, str] = {
    np.less: "Less",
    np.less_equal: "LessOrEqual",
    np.greater: "Greater",
    np.greater_equal: "GreaterOrEqual",
    np.equal: "Equal",
    np.isnan: "IsNaN",
}
ARITHMETIC: dict[Any, str] = {
    np.add: "Add",
    np.subtract: "Sub",
    np.multiply: "Mul",
    np.divide: "Div",
    np.matmul: "MatMul",
    np.power: "Pow",
    np.maximum: "Max",
    np.minimum: "Min",
    np.negative: "Neg",
    np.absolute: "Abs",
    np.sign: "Sign",
    np.sqrt: "Sqrt",
    np.exp: "Exp",
    np.log: "Log",
    np.tanh: "Tanh",
    np.sin: "Sin",
}
COMPOSITES: dict[Any, Any] = {
    np.square: lambda x: x * x,
    np.cos: lambda x: np.sin(x + np.pi / 2),
    np.expm1: lambda x: np.exp(x) - 1,
    np.log1p: lambda x: np.log(1 + x),
    np.logaddexp: lambda x, y: np.maximum(x, y) + np.log(1 + np.exp(-abs(x - y))),
    np.clip: lambda x, low, high: np.minimum(np.maximum(x, low), high),
}


class Tensor(NDArrayOperatorsMixin):
    """A value in a graph. NumPy's operators and elementwise functions add nodes to the graph."""

    def __init__(self, graph: GraphBuilder, name: str, is_boolean: bool = False) -> None:
        self.graph, self.name, self.is_boolean = graph, name, is_boolean

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            return NotImplemented
        return self._trace_call(function, operands)

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Any:
        return NotImplemented if options else self._trace_call(function, operands)

    def __bool__(self) -> bool:
        raise TypeError("a branch on the data cannot be traced; use np.where")

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        raise TypeError("only NumPy's elementwise functions can be traced")

    def _trace_call(self, function: Any, operands: Any) -> Tensor:
        graph = self.graph
        if function in COMPOSITES:
            return COMPOSITES[function](*operands)
        if function is np.where:
            return graph.add_node("Where", operands[0], *map(graph.to_double, operands[1:]))
        if not (operator := ARITHMETIC.get(function) or COMPARISONS.get(function)):
            raise TypeError(f"{function.__name__} has no float64 ONNX operator")
        result = graph.add_node(operator, *map(graph.to_double, operands))
        result.is_boolean = function in COMPARISONS
        return result

    def reduce(self, operator: str, axis: int, keepdims: bool = True) -> Tensor:
        return self.graph.add_node(operator, self, np.array([axis], np.int64), keepdims=keepdims)

    def take_rows(self, indices: Any) -> Tensor:
        return self.graph.add_node("Gather", self, np.ravel(indices).astype(np.int64), axis=0)


class GraphBuilder:
    """A builder that collects the nodes, constants, inputs and outputs of a float64 model."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.inputs: list[Any] = []
        self.outputs: list[Any] = []

    def add_input(self, name: str, shape: list[int | str]) -> Tensor:
        self.inputs.append(helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape))
        return Tensor(self, name)

    def add_output(self, name: str, shape: list[int | str], value: Tensor) -> None:
        self.nodes.append(helper.make_node("Identity", [self.to_double(value).name], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape))

    def add_constant(self, values: np.ndarray, name: str = "") -> Tensor:
        name = name or f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return Tensor(self, name)

    def add_node(self, operator: str, *operands: Any, **attributes: Any) -> Tensor:
        tensors = [x if isinstance(x, Tensor) else self.add_constant(x) for x in operands]
        name = f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(operator, [x.name for x in tensors], [name], **attributes)
        )
        return Tensor(self, name)

    def cast_to_double(self, value: Tensor) -> Tensor:
        return self.add_node("Cast", value, to=TensorProto.DOUBLE)

    def to_double(self, value: Any) -> Tensor:
        if not isinstance(value, Tensor):
            return self.add_constant(np.asarray(value, float))
        return self.cast_to_double(value) if value.is_boolean else value

    def serialize(self, name: str, metadata: dict[str, str]) -> bytes:
        graph = helper.make_graph(self.nodes, name, self.inputs, self.outputs, self.constants)
        # The lowest IR version for the opset, which older runtimes also load.
        model = helper.make_model_gen_version(
            graph, opset_imports=[helper.make_opsetid("", OPSET)], producer_name="nnclone"
        )
        helper.set_model_props(model, metadata)
        return model.SerializeToString()
