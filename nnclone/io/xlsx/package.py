"""The zip package of a workbook: its parts, relationships and content types (ECMA-376 part 2)."""

import io
import posixpath
import zipfile
from collections.abc import Container
from itertools import count
from typing import Any, BinaryIO
from urllib.parse import unquote

from lxml import etree

from ..spreadsheets import MAX_UNPACKED_BYTES

type Element = Any

SPREADSHEET_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIP_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_PACKAGE_NAMESPACE = "http://schemas.openxmlformats.org/package/2006"
_TYPES_PART = "[Content_Types].xml"
_EMPTY_TYPES = (
    f'<Types xmlns="{_PACKAGE_NAMESPACE}/content-types">'
    '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>'
)


def append_child(parent: Element, tag: str, /, **attributes: str) -> Element:
    """Append an element in the namespace of `parent`."""
    return etree.SubElement(parent, parent.tag[: parent.tag.find("}") + 1] + tag, attributes)


def find_unused_name(template: str, used_names: Container[str], start: int = 1) -> str:
    return next(name for n in count(start) if (name := template.format(n)) not in used_names)


class Package:
    """The parts of a workbook by name. Only parts opened with `edit_part` are re-serialized."""

    def __init__(self, data: bytes) -> None:
        self.parts = {_TYPES_PART: _EMPTY_TYPES.encode()}
        self.edited_parts: dict[str, Element] = {}
        if data:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise MemoryError(f"The workbook exceeds {MAX_UNPACKED_BYTES:,} bytes.")
                self.parts = {name: archive.read(name) for name in archive.namelist()}

    def read_part(self, name: str) -> Element:
        if name in self.edited_parts:
            return self.edited_parts[name]
        return etree.fromstring(self.parts[name], etree.XMLParser(resolve_entities=False))

    def edit_part(self, name: str) -> Element:
        return self.edited_parts.setdefault(name, self.read_part(name))

    def find_targets(self, source: str, relationship_type: str) -> dict[str, str]:
        """Map relationship IDs of type `relationship_type` to part names. `source` is "" for the
        root."""
        name = _get_relationships_name(source)
        if name not in self.parts:
            return {}
        directory = posixpath.join("/", posixpath.dirname(source))
        return {
            item.get("Id"): posixpath.normpath(
                posixpath.join(directory, unquote(item.get("Target")))
            ).lstrip("/")
            for item in self.read_part(name)
            if item.get("Type", "").endswith(f"/{relationship_type}")
        }

    def add_part(
        self, source: str, relationship_type: str, name: str, xml: str, content_type: str = ""
    ) -> str:
        """Add the part `name` and return the ID of its relationship from `source`."""
        self.parts[name] = xml.encode()
        content_type = content_type or CONTENT_TYPE.format(relationship_type)
        types = self.edit_part(_TYPES_PART)
        append_child(types, "Override", PartName=f"/{name}", ContentType=content_type)
        empty_xml = f'<Relationships xmlns="{_PACKAGE_NAMESPACE}/relationships"/>'
        self.parts.setdefault(_get_relationships_name(source), empty_xml.encode())
        relationships = self.edit_part(_get_relationships_name(source))
        identifier = find_unused_name("rId{}", {item.get("Id") for item in relationships})
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(source)}")
        relationship_type = f"{RELATIONSHIP_NAMESPACE}/{relationship_type}"
        append_child(
            relationships, "Relationship", Id=identifier, Type=relationship_type, Target=target
        )
        return identifier

    def remove_parts(self, source: str, relationship_type: str) -> None:
        for identifier, name in self.find_targets(source, relationship_type).items():
            self.parts.pop(name, None)
            self._remove_entries(_get_relationships_name(source), "Id", identifier)
            self._remove_entries(_TYPES_PART, "PartName", f"/{name}")

    def _remove_entries(self, name: str, attribute: str, value: str) -> None:
        root = self.edit_part(name)
        root[:] = [item for item in root if item.get(attribute) != value]

    def save(self, file: BinaryIO) -> None:
        # Buffered, so that an I/O error cannot leave a ZipFile that fails again when collected.
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.parts.items():
                if name in self.edited_parts:
                    data = etree.tostring(
                        self.edited_parts[name], encoding="UTF-8", standalone=True
                    )
                archive.writestr(name, data)
        file.write(buffer.getvalue())


def _get_relationships_name(source: str) -> str:
    directory, name = posixpath.split(source)
    return posixpath.join(directory, "_rels", f"{name}.rels")
