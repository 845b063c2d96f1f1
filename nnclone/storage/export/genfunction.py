"""``genFunction``: export of a network as a standalone NumPy or MATLAB function, or to ONNX."""

import keyword
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.core.struct import Struct
from nnclone.core.suggestions import resolve_function_name
from nnclone.core.validation import parse_parameters
from nnclone.data.processing import get_affine_coefficients, get_unknown_row_layout
from nnclone.io.atomic_write import open_atomic
from nnclone.network.functions.initialization import require_network
from nnclone.network.model.network import Network
from nnclone.network.simulation.distance import get_evaluated_transfer
from nnclone.network.simulation.plan import get_plan
from nnclone.network.simulation.sim import require_sizes

from ..files import IDENTIFIER_PATTERN
from .languages import HELPER_FUNCTIONS, MATLAB, NUMPY, Language

LANGUAGES = {".m": MATLAB, ".py": NUMPY}
KEYWORDS = {*keyword.kwlist, "case", "catch", "classdef", "elseif", "otherwise", "parfor", "switch"}


class CodeGenerator:
    """A generator of a network's statements that collects the constants and helpers they use."""

    def __init__(self, net: Network, language: Language) -> None:
        self.net, self.language = net, language
        self.constants: dict[str, str] = {}
        self.helpers: dict[str, str] = {}

    def add_constant(self, name: str, values: Any) -> str:
        values = np.asarray(values, float)
        self.constants[name] = self.language.format_matrix(
            values[:, None] if values.ndim < 2 else values
        )
        return name

    def format_indices(self, name: str, indices: Any) -> str:
        self.constants[name] = self.language.format_indices(np.ravel(indices).tolist())
        return name

    def emit_call(self, function: str, *arguments: str) -> str:
        if function not in HELPER_FUNCTIONS:
            raise ValueError(
                f"genFunction cannot write {function!r} as source code. A .onnx file supports "
                "user-defined transfer functions that are NumPy expressions."
            )
        self.helpers[function] = self.language.format_helper(function)
        return f"{function}({', '.join(arguments)})"

    def emit_input_processing(self, j: int) -> list[str]:
        """Return the statements that apply the processing functions of input `j` to ``p<j>``."""
        p, lines = f"p{j}", []
        for k, (function, settings) in enumerate(self.net.inputs[j].get_fitted_steps(), 1):
            step = self._emit_apply_step(function, settings, p, f"x{j}_step{k}")
            lines.append(self.language.format_assignment(p, step, function))
        return lines

    def _emit_apply_step(self, function: str, settings: Struct, p: str, name: str) -> str:
        if function in ("mapminmax", "mapstd"):
            xoffset, gain, yoffset = self._add_affine_constants(settings, name)
            return f"({p} - {xoffset}) {self.language.times} {gain} + {yoffset}"
        if function == "removeconstantrows":
            return self.language.rows.format(p, self.format_indices(f"{name}_keep", settings.keep))
        if function == "processpca":
            transform = np.reshape(settings.transform, (settings.yrows, -1))
            return f"{self.add_constant(f'{name}_transform', transform)} {self.language.dot} {p}"
        if function != "fixunknowns":
            raise ValueError(f"genFunction cannot write {function!r}.")
        means, order = get_unknown_row_layout(settings)
        arguments = (
            self.add_constant(f"{name}_means", means),
            self.format_indices(f"{name}_order", order),
        )
        return self.emit_call(function, p, *arguments)

    def _add_affine_constants(self, settings: Struct, name: str) -> list[str]:
        parts = zip(("xoffset", "gain", "yoffset"), get_affine_coefficients(settings), strict=True)
        return [self.add_constant(f"{name}_{part}", values) for part, values in parts]

    def emit_output_processing(self, i: int) -> list[str]:
        y = f"y{i}"
        lines = [self.language.format_assignment(y, f"a{i}")]
        for k, (function, settings) in [*enumerate(self.net.outputs[i].get_fitted_steps(), 1)][
            ::-1
        ]:
            step = self._emit_reverse_step(function, settings, y, f"{y}_step{k}")
            lines.append(self.language.format_assignment(y, step, f"{function}, reversed"))
        return lines

    def _emit_reverse_step(self, function: str, settings: Struct, y: str, name: str) -> str:
        if function in ("mapminmax", "mapstd"):
            xoffset, gain, yoffset = self._add_affine_constants(settings, name)
            return f"({y} - {yoffset}) {self.language.divide} {gain} + {xoffset}"
        if function == "removeconstantrows":
            values = np.ravel(settings.get("constants", settings.get("value")))
            order = np.append(settings.keep, settings.remove).argsort()
            arguments = (
                self.add_constant(f"{name}_values", values),
                self.format_indices(f"{name}_order", order),
            )
            return self.emit_call("with_constants", y, *arguments)
        if function == "processpca":
            inverse = np.reshape(settings.transform, (settings.yrows, -1)).T
            return f"{self.add_constant(f'{name}_inverse', inverse)} {self.language.dot} {y}"
        raise ValueError(f"genFunction cannot write {function!r} for an output.")

    def emit_layer(self, i: int, is_dynamic: bool) -> str:
        net, terms = self.net, []
        layer = net.layers[i]
        for key in sorted(key for key in net.weight_slices if key[1] == i):
            weight_type, _, j = key
            name = f"b{i}" if weight_type == "b" else f"{weight_type}{i}_{j}"
            self.add_constant(name, net.weight_slices[key].get_matrix(net.weights))
            terms.append(
                name if weight_type == "b" else self._emit_weighted_input(key, name, is_dynamic)
            )
        operators = {"netsum": "+", "netprod": self.language.times}
        if layer.netInputFcn not in operators or all(term == f"b{i}" for term in terms):
            raise ValueError(f"genFunction cannot write layer {i}: it sums no weighted inputs.")
        if layer.netInputFcn == "netprod":
            terms = [f"({term})" if " " in term.split("(")[0] else term for term in terms]
        n = f" {operators[layer.netInputFcn]} ".join(terms)
        function = get_evaluated_transfer(net, i)
        a = n if function == "purelin" else self.emit_call(function, n)
        return self.language.format_assignment(f"a{i}", a)

    def _emit_weighted_input(self, key: tuple[str, int, int], name: str, is_dynamic: bool) -> str:
        (weight_type, _, j), weight = key, self.net.components[key]
        signal, taps = "p" if weight_type == "IW" else "a", []
        max_delay = self.net.numInputDelays if weight_type == "IW" else self.net.numLayerDelays
        for delay in weight.delays.tolist():
            reads_history = is_dynamic and (delay or weight_type == "IW")
            history = self.language.format_signal(signal.upper(), j, max_delay - delay)
            taps.append(history if reads_history else f"{signal}{j}")
        p = taps[0] if len(taps) == 1 else self.language.format_row_stack(taps)
        if weight.weightFcn == "dotprod":
            return f"{name} {self.language.dot} {p}"
        return self.emit_call(weight.weightFcn, name, p)


def generate_source(net: Network, name: str, language: Language, is_static: bool) -> str:
    import jinja2

    writer, plan = CodeGenerator(net, language), get_plan(net)
    statements = {
        "inputs": {j: writer.emit_input_processing(j) for j in net.get_components("inputs")},
        "layers": {i: writer.emit_layer(i, not is_static) for i in plan.wiring.order},
        "outputs": {i: writer.emit_output_processing(i) for i in net.get_components("outputs")},
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), trim_blocks=True, lstrip_blocks=True
    )

    def render_source(name: str, format_text: Callable[[str], str]) -> str:
        input_names, output_names = (
            [format_text(x) for port in net.get_components(key).values() for x in port.rowNames]
            for key in ("inputs", "outputs")
        )
        return templates.get_template(language.template).render(
            name=name,
            title=format_text(net.name),
            input_names=input_names,
            output_names=output_names,
            net=net,
            plan=plan,
            writer=writer,
            is_static=is_static,
            **statements,
        )

    code = render_source("", lambda text: "")
    code = re.sub(r'""".*?"""|[#%][^\n]*|f?\'[^\n]*\'', "", code, flags=re.DOTALL)
    if name in KEYWORDS or name in re.findall(r"(?<![.\w])\w+", code):
        raise ValueError(f"The generated code already uses the name {name!r}. Choose another.")
    return render_source(name, _replace_unprintable)


def _replace_unprintable(text: str) -> str:
    """Replace the control characters in `text`, because a line break would end a comment."""
    return "".join(c if c.isprintable() else " " for c in text)


def genFunction(
    net: Network, pathname: str | os.PathLike[str] = "neural_function", *options: Any, **kwargs: Any
) -> Path:
    """Export a network as a standalone function that is equivalent to `sim`.

    The function has the file's name and includes the network's input and output processing. With
    delays or several signals it takes ``X, Xi, Ai`` and returns ``Y, Xf, Af``.

    Parameters
    ----------
    net : Network
        A configured network.
    pathname : str or path-like, default 'neural_function'
        The output file. A .py file needs only NumPy; a .m file, the default, only MATLAB or
        Octave. A .onnx file is a float64 model of a network without delays, and needs the
        extra ``onnx``.
    *options, **kwargs
        ``MatrixOnly='yes'`` requires a network without delays that has one input and one output.
        ``ShowLinks`` is accepted; no links are printed. ``Samples='rows'`` makes an ONNX model
        take and return a row for each sample, instead of a column.

    Returns
    -------
    Path
        The file that was written.
    """
    require_sizes(require_network(net, "genFunction"))
    parameters = parse_parameters(
        "genFunction",
        {"MatrixOnly": "no", "ShowLinks": "no", "Samples": "columns"},
        options,
        kwargs,
    )
    path = Path(pathname)
    path = path if path.suffix else Path(f"{path}.m")
    is_static = net.numInputs == net.numOutputs == 1 and not net.numInputDelays + net.numLayerDelays
    if parameters.get("MatrixOnly") in ("yes", True) and not is_static:
        raise ValueError(
            "With delays or several signals the function takes cells: omit MatrixOnly."
        )
    layout = resolve_function_name(
        parameters.get("Samples", "columns"), dict.fromkeys(["columns", "rows"]), "sample layout"
    )
    if path.suffix.lower() == ".onnx":
        from .onnx_model import serialize_onnx_model

        content = serialize_onnx_model(net, has_sample_rows=layout == "rows")
    elif path.suffix not in LANGUAGES or not IDENTIFIER_PATTERN.fullmatch(path.stem):
        raise ValueError(
            f"genFunction got the file name {path.name!r}; expected a .onnx file, or a function's "
            "name with .py or .m, such as 'predict.py': a letter, then letters, digits and "
            "underscores."
        )
    elif layout == "rows":
        raise ValueError(f"Samples='rows' is for .onnx files; {path.name} would take columns.")
    else:
        content = generate_source(net, path.stem, LANGUAGES[path.suffix], is_static).encode()
    with open_atomic(path) as file:
        file.write(content)
    return path
