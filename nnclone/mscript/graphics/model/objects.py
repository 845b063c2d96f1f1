"""Graphics objects for scripts: handles whose properties are read and set by name."""

import copy
import itertools
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from nnclone.core.arrays import Array
from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.values import (
    EMPTY,
    MatlabObject,
    Value,
    create_object_array,
    normalize_value,
)

from . import derived_properties
from .conversion import (
    is_cosmetic,
    match_choice,
    resolve_property_name,
    to_on_off,
    to_property_value,
    to_script_value,
)
from .node import SceneNode
from .properties import DEFAULTS

LABEL_PROPERTIES = ("Title", "Subtitle", "XLabel", "YLabel", "ZLabel", "Label")


objects_by_number: weakref.WeakValueDictionary[float, GraphicsObject] = (
    weakref.WeakValueDictionary()
)
_handle_counter = itertools.count(1)
serial_numbers = itertools.count(1)
RECENT_CHILD_COUNT = 8  # searched first, since an animation deletes what it has just drawn


class _History(Protocol):
    def record_before_clear(self, node: GraphicsObject, is_closing: bool = False) -> None: ...


class _Manager(Protocol):
    """The part of `FigureManager` that graphics objects use."""

    root: GraphicsObject
    defaults: dict[str, dict[str, Any]]

    @property
    def history(self) -> _History: ...
    def check_supported(self, name: str, value: Value) -> None: ...

    def warn_ignored(self, message: str) -> None: ...
    def parse_default_name(self, name: str) -> tuple[str, str]: ...
    def set_default(self, name: str, value: Value) -> None: ...
    def set_relation(self, node: GraphicsObject, name: str, value: Value) -> None: ...


class GraphicsObject(SceneNode, MatlabObject):
    """A scene node as a script's handle, with validated property access and a lifetime."""

    children: list[GraphicsObject]
    ignored_properties: dict[str, Value] = {}  # replaced, never mutated, so that they read back

    def __init__(self, kind: str, parent: GraphicsObject, **properties: Any) -> None:
        self.kind, self.parent = kind, parent
        self.manager: _Manager = parent.manager
        self.children = []
        vars(self).update(DEFAULTS[kind] | self.manager.defaults.get(kind, {}) | properties)

    @property
    def class_name(self) -> str:  # type: ignore[override]
        return (
            "matlab.ui.Figure" if self.kind == "figure" else f"matlab.graphics.{self.kind.title()}"
        )

    def add(self, kind: str, **properties: Any) -> GraphicsObject:
        return self.attach_child(GraphicsObject(kind, self, **properties))

    def attach_child(self, child: GraphicsObject) -> GraphicsObject:
        child.parent, child.serial_number = self, next(serial_numbers)
        self.children.append(child)
        self.has_unsaved_content = True
        self.mark_modified()
        return child

    def is_listed(self) -> bool:
        """Return whether the parent's Children and ``findobj`` include this object."""
        return "on" in (self.HandleVisibility, self.manager.root.ShowHiddenHandles)

    def get_label(self, name: str) -> GraphicsObject:
        """Return the text object of the title or axis label `name`, creating it on first use."""
        owner = self.get_property_owner(name)
        if getattr(owner, name) is None:
            weight = getattr(owner, "TitleFontWeight", "bold") if name == "Title" else "normal"
            text = GraphicsObject(
                "text", owner, FontSize=None, FontName=None, Color=None, Rotation=None
            )
            text.FontWeight, text.HorizontalAlignment = weight, "center"
            setattr(owner, name, text)
        return getattr(owner, name)

    def iter_decorations(self) -> Iterator[tuple[str, GraphicsObject]]:
        for name in (*LABEL_PROPERTIES, "Legend", "Colorbar"):
            if isinstance(decoration := vars(self).get(name), GraphicsObject):
                yield name, decoration

    def take_next_color(self) -> tuple[float, ...]:
        color_order: Array = self.ColorOrder
        index = int(self.ColorOrderIndex - 1) % len(color_order)
        self.ColorOrderIndex = float((index + 1) % len(color_order) + 1)
        return tuple(color_order[index].tolist())

    def get_field(self, name: str) -> Value:
        self.require_not_deleted()
        if name[:7].lower() == "default":
            kind, name = self.manager.parse_default_name(name[7:])
            return GraphicsObject(kind, self.manager.root).get_field(name)
        if name.lower() in self.ignored_properties:
            return self.ignored_properties[name.lower()]
        name = resolve_property_name(self.kind, name)
        owner = self.get_property_owner(name)
        if name == "Annotation":
            return LegendEntry(self)
        if name == "Type":
            return self.kind
        if name == "Parent":
            return self.parent or EMPTY
        if name == "Children":
            return create_handle_array(
                [child for child in self.children[::-1] if child.is_listed()]
            )
        if name.endswith("Axis") and name not in vars(self):
            rulers = [
                Ruler(side, name[0]) for side in (self.get_sides() if name == "YAxis" else [owner])
            ]
            return create_handle_array(rulers)
        if name not in vars(self):
            return "auto" if getattr(owner, name.removesuffix("Mode")) is None else "manual"
        if name in LABEL_PROPERTIES and DEFAULTS[self.kind][name] is None:
            return self.get_label(name)
        return to_script_value(name, derived_properties.get_property(owner, name))

    def with_field(self, name: str, value: Value) -> GraphicsObject:
        self.require_not_deleted()
        if name[:7].lower() == "default":
            self.manager.set_default(name[7:], value)
            return self
        try:
            name = resolve_property_name(self.kind, name)
        except MatlabError as error:  # MATLAB has many more, which affect only the appearance
            self.manager.warn_ignored(f"{error} It is ignored.")
            self.ignored_properties = self.ignored_properties | {name.lower(): value}
            return self
        try:
            return self._set_property(name, value)
        except (ValueError, TypeError) as error:
            if not is_cosmetic(name):
                raise
            self.manager.warn_ignored(f"{error} The property is ignored.")
            return self

    def _set_property(self, name: str, value: Value) -> GraphicsObject:
        owner = self.get_property_owner(name)
        if name in ("Parent", "Children", "CurrentAxes", "CurrentFigure"):
            self.manager.set_relation(self, name, value)
        elif isinstance(value, GraphicsObject | Ruler | LegendEntry) and name != "UserData":
            pass  # the second half of ``ax.Title.String = ...``, which is already applied
        elif name in LABEL_PROPERTIES and DEFAULTS[self.kind][name] is None:
            self.get_label(name).with_field("String", value)
        elif name.endswith("Mode") and name not in vars(self):
            name = name.removesuffix("Mode")
            if match_choice(value, ("auto", "manual"), f"{name}Mode") == "manual":
                setattr(owner, name, derived_properties.get_property(owner, name))
            elif DEFAULTS[self.kind][name] is None:
                setattr(owner, name, None)
        elif name in vars(self) and name not in derived_properties.READ_ONLY:
            self.manager.check_supported(name, value)
            derived_properties.set_property(owner, name, to_property_value(self.kind, name, value))
        elif not name.endswith("Axis"):
            raise MatlabError(f"The property {name} of a {self.kind} is read-only.")
        self.mark_modified()
        return self

    def update(self, pairs: Iterable[tuple[str, Value]]) -> GraphicsObject:
        for name, value in pairs:
            self.with_field(name, value)
        return self

    def get_field_names(self) -> list[str]:
        return sorted([*DEFAULTS[self.kind], "Type", "Parent", "Children"])

    def require_not_deleted(self) -> None:
        if self.deleted:
            message = f"This {self.kind} has been deleted, by close, clf, cla or a later plot."
            raise MatlabError(message, "MATLAB:class:InvalidHandle")

    def delete(self) -> None:
        if self.deleted or self.kind == "root":
            return
        if self.kind in ("figure", "axes"):
            self.manager.history.record_before_clear(self, is_closing=True)
        self.mark_modified()
        parent = self.parent
        for name in [name for name, decoration in vars(parent).items() if decoration is self]:
            setattr(parent, name, None)
        if self in parent.children[-RECENT_CHILD_COUNT:]:
            del parent.children[parent.children.index(self, -RECENT_CHILD_COUNT)]
        elif self in parent.children:
            parent.children.remove(self)
        if self.kind == "axes":
            for side in [axes for axes in parent.children if axes.left_axes is self]:
                side.delete()
        self.mark_deleted()

    def mark_deleted(self) -> None:
        self.deleted = True
        for child in self.children:
            child.mark_deleted()

    def clear(self, reset: bool) -> None:
        """Delete the children of this axes or figure. If `reset`, restore the axes defaults."""
        if self.children or self.toolbox_plots:
            self.manager.history.record_before_clear(self)
        for child in self.children:
            child.mark_deleted()
        self.children, self.toolbox_plots = [], ()
        if self.kind == "figure":
            self.CurrentAxes = self.Title = None
        else:
            self.ColorOrderIndex = 1.0
        if reset and self.kind == "axes":
            placement = {"Position": self.Position, "Units": self.Units}
            vars(self).update(DEFAULTS["axes"] | self.manager.defaults.get("axes", {}) | placement)
            vars(self).update(self.parent.axes_defaults)
        self.mark_modified()

    def copy_snapshot(self, parent: GraphicsObject) -> GraphicsObject:
        """Return a copy of a figure or an axes, which shares its plotted objects."""
        node_copy = copy.copy(self)
        node_copy.parent, node_copy.children = parent, self.children.copy()
        for name, decoration in self.iter_decorations():
            setattr(node_copy, name, decoration.copy_snapshot(node_copy))
        if self.kind == "figure":
            copies = {child: child.copy_snapshot(node_copy) for child in self.children}
            node_copy.children = list(copies.values())
            for child in node_copy.children:
                child.left_axes = child.left_axes and copies[child.left_axes]
        return node_copy

    def as_double(self) -> float:
        """Return the numeric handle of this object, allocating one on first use."""
        if self.number is None:
            self.number = next(_handle_counter) + 2**-13
            objects_by_number[self.number] = self
        return self.number

    def describe(self) -> str:
        if self.deleted:
            return f"  handle to deleted {self.kind.title()}"
        number = f" ({self.number:g})" if self.kind == "figure" and self.number else ""
        return f"  {self.kind.title()}{number}"

    def __deepcopy__(self, memo: dict[int, Any]) -> GraphicsObject:
        return self


class Ruler(MatlabObject):
    """A proxy for the properties of one axis: ``ax.XAxis``, ``ax.YAxis`` or ``ax.ZAxis``."""

    class_name = "matlab.graphics.NumericRuler"
    PROPERTY_SUFFIXES = {
        "limits": "Lim",
        "tickvalues": "Tick",
        "ticklabels": "TickLabel",
        "direction": "Dir",
    }

    def __init__(self, axes: GraphicsObject, axis: str) -> None:
        self.axes, self.axis = axes, axis

    def _map_property_name(self, name: str) -> str:
        if name.lower() in ("fontname", "fontweight", "linewidth", "ticklength"):
            return name
        return self.axis + self.PROPERTY_SUFFIXES.get(name.lower(), name)

    def get_field(self, name: str) -> Value:
        return self.axes.get_field(self._map_property_name(name))

    def with_field(self, name: str, value: Value) -> Ruler:
        if name.lower() == "visible":
            name, value = "Color", "black" if to_on_off(value, name) == "on" else "none"
        self.axes.with_field(self._map_property_name(name), value)
        return self


class LegendEntry(MatlabObject):
    """The object ``h.Annotation.LegendInformation``.

    Its ``IconDisplayStyle`` property can exclude ``h`` from legends.
    """

    def __init__(self, node: GraphicsObject) -> None:
        self.node = node

    def get_field(self, name: str) -> Value:
        field = match_choice(name, ["legendinformation", "icondisplaystyle"], "The property")
        return self if field == "legendinformation" else self.node.icon_display_style

    def with_field(self, name: str, value: Value) -> LegendEntry:
        if self.get_field(name) is not self:
            self.node.icon_display_style = to_on_off(value, name)
        return self


def create_handle_array(objects: Sequence[MatlabObject]) -> Value:
    """Return `objects` as a column vector of handles."""
    return normalize_value(create_object_array(objects, (len(objects), 1))) if objects else EMPTY
