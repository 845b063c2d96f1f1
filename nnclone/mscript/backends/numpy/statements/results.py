"""Assignments of several results, as in ``[a, b] = f(x)``."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....analysis import ir
from ....typesystem.types import UNKNOWN, Type
from ..code import (
    Code,
    Unsupported,
    add_constant,
    split_constant,
)
from ..context import PLACEHOLDER, MultipleResults
from .assignments import AssignmentEmitter


class ResultEmitter(AssignmentEmitter):
    def assign_results(self, node: ir.AssignResults) -> None:
        if node.has_list_target:
            raise Unsupported("A list of elements is assigned at once.")
        types = [self.types.get_result_type(x) if x else UNKNOWN for x in node.targets]
        results = self.emit_results(node.value, types)
        if isinstance(results, Code):
            results = [results]
        if not isinstance(results, MultipleResults):
            pairs = [
                (x, replace(code, type=t))
                for x, code, t in zip(node.targets, results, types, strict=False)
                if x
            ]
            if len(pairs) == 1 and isinstance(part := pairs[0][0], ir.Field | ir.Subscript):
                self.assign_part(part, results[node.targets.index(part)])
                return
            if all(isinstance(x, ir.Variable) for x, _ in pairs):
                webs = [self.get_target_web(x) for x, _ in pairs]
                values = [
                    self.prepare_value(web, code)
                    for web, (_, code) in zip(webs, pairs, strict=True)
                ]
                self._write_assignments([x.identifier for x in webs], list(map(str, values)))
                return
            text = ", ".join(split_constant(x)[0].text for x in results)
            results = MultipleResults(
                text,
                [
                    add_constant(split_constant(x)[0].derive(PLACEHOLDER), split_constant(x)[1])
                    for x in results
                ],
            )
        self._unpack(node.targets, results, types)

    def _write_assignments(self, names: list[str], values: list[str]) -> None:
        """Assign `values` to `names`: with a line for each, if they are independent calls."""
        text = ", ".join(values)
        if "(" in text and set(names).isdisjoint(re.findall(r"\w+", text)):
            for name, value in zip(names, values, strict=True):
                self.write(f"{name} = {value}")
        else:
            self.write(f"{', '.join(names)} = {text}")

    def _unpack(
        self, targets: Sequence[ir.Target | None], results: MultipleResults, types: list[Type]
    ) -> None:
        names = ["_"] * len(results.items)
        for index, target in enumerate(targets):
            if isinstance(target, ir.Variable):
                is_repeated = any(
                    getattr(x, "name", None) == target.name for x in targets[index + 1 :]
                )
                names[index] = "_" if is_repeated else self.get_target_web(target).identifier
            elif target:
                name = f"{ir.get_target_name(target)}_value"
                is_unique = name not in (*names, *self.unit.module.variable_names)
                names[index] = name if is_unique else f"_{name}_{index + 1}"
        line_index = len(self.lines)
        self.write(f"{', '.join(names)} = {results.text}")
        for target, name, item, item_type in zip(
            targets, names, results.items, types, strict=False
        ):
            if target and name != "_":
                item = _substitute(
                    item if item_type == UNKNOWN else replace(item, type=item_type), name
                )
                if isinstance(target, ir.Variable):
                    self.assign_variable(target, item)
                else:
                    self.assign_part(target, item)
        texts = [x.text for x in self.lines[line_index + 1 :]]
        stores = dict(x.rpartition(" = ")[::-2] for x in texts)  # each target by its temporary
        is_independent = {*names}.isdisjoint(re.findall(r"\w+", " ".join(stores.values())))
        if texts and len(stores) == len(texts) and stores.keys() <= {*names} and is_independent:
            del self.lines[line_index:]
            self.write(f"{', '.join(stores.get(x, x) for x in names)} = {results.text}")
        elif texts == [f"{x} = {x}.ravel()" for x in names]:
            del self.lines[line_index:]
            self.write(f"{', '.join(names)} = map(np.ravel, {results.text})")


def _substitute(code: Code, name: str) -> Code:
    shifted = code.offset_terms and (_substitute(code.offset_terms[0], name), code.offset_terms[1])
    return replace(
        code, text=code.text.replace(PLACEHOLDER, name), offset_terms=shifted, is_pure=True
    )
