"""Reads the ports of a top module from Verilator's JSON or XML output."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from xml.etree import ElementTree

from .verilator import Verilator
from .workspace import DesignError

# Before this version, the JSON is missing or lacks the types of struct members. From 5.046 there is
# no XML.
FIRST_VERSION_FOR_JSON = 5.034
COMPOSITE_KINDS = ("refdtype", "enumdtype", "packarraydtype", "structdtype", "uniondtype")


class Direction(StrEnum):
    INPUT = "input"
    OUTPUT = "output"
    INOUT = "inout"


@dataclass(frozen=True)
class Port:
    name: str  # as in the Verilog
    direction: Direction
    width: int | None  # in bits; None unless the type is packed
    is_unpacked_array: bool = False

    def declaration(self) -> str:
        bounds = f" [{self.width - 1}:0]" if self.width and self.width > 1 else ""
        return f"{self.direction}{bounds} {self.name}"


@dataclass(frozen=True)
class DataType:
    """A node of Verilator's type table, in either format."""

    kind: str  # such as "basicdtype"
    name: str
    length: int  # of its range, or 1
    parts: list[str]  # the ids of the member types, or of the element or referenced type


def read_ports(verilator: Verilator, arguments: list[str]) -> list[Port]:
    """Returns the ports of the top module that the arguments select, with its parameters set."""
    uses_json = float(verilator.version) >= FIRST_VERSION_FOR_JSON
    result = verilator.run("Vports", ["--json-only" if uses_json else "--xml-only", *arguments])
    if not result.succeeded:
        raise DesignError(result.messages)
    text = verilator.workspace.read("Vports.tree.json" if uses_json else "Vports.xml")
    verilator.remove("Vports")
    return list(_ports_in_json(text) if uses_json else _ports_in_xml(text))


def _port(name: str, direction: str, type_id: str, types: dict[str, DataType]) -> Port:
    data_type = types[type_id]
    while data_type.kind == "refdtype":
        data_type = types[data_type.parts[0]]
    is_unpacked_array = data_type.kind == "unpackarraydtype"
    return Port(name, Direction(direction), _width(data_type, types), is_unpacked_array)


def _width(data_type: DataType, types: dict[str, DataType]) -> int | None:
    if data_type.kind == "basicdtype":
        return None if data_type.name in ("real", "string", "event") else data_type.length
    if data_type.kind not in COMPOSITE_KINDS:
        return None
    widths = [_width(types[part], types) or 0 for part in data_type.parts]
    if not widths or 0 in widths:
        return None
    return max(widths) if data_type.kind == "uniondtype" else data_type.length * sum(widths)


def _length(bounds: list[int]) -> int:
    return abs(bounds[0] - bounds[1]) + 1 if len(bounds) == 2 else 1


def _ports_in_json(text: str) -> Iterator[Port]:
    # Verilator writes some characters of strings as C escapes, which are not valid JSON.
    text = re.sub(r"\\(.)", lambda escape: escape[0] if escape[1] in '"\\' else "?", text)
    sys.setrecursionlimit(20_000)  # a long chain of operators is a deep tree
    netlist = json.loads(text, strict=False)

    def data_type(node: dict[str, Any]) -> DataType:
        bounds = re.findall(r"-?[0-9]+", node.get("range") or node.get("declRange", ""))
        parts = [member["dtypep"] for member in node.get("membersp", [])]
        if "refDTypep" in node:
            parts = [node["refDTypep"]]
        return DataType(node["type"].lower(), node["name"], _length([*map(int, bounds)]), parts)

    table = next(node for node in netlist["miscsp"] if node["type"] == "TYPETABLE")
    types = {node["addr"]: data_type(node) for node in table.get("typesp", [])}
    for node in netlist["modulesp"][0].get("stmtsp", []):  # the top module is the first
        direction = node.get("direction", "").lower()
        if node["type"] == "VAR" and direction in list(Direction):
            yield _port(node["name"], direction, node["dtypep"], types)


def _ports_in_xml(text: str) -> Iterator[Port]:
    # Verilator writes control characters of strings as references, which are not valid XML.
    netlist = ElementTree.fromstring(re.sub(r"&#[^;]*;|[^\t\n -~]", "?", text))

    def signed_32_bits(constant: ElementTree.Element) -> int:
        value = int(constant.attrib["name"].rpartition("h")[2], 16)
        return (value + 2**31) % 2**32 - 2**31

    def data_type(node: ElementTree.Element) -> DataType:
        bounds = [int(node.attrib[side]) for side in ("left", "right") if side in node.attrib]
        bounds += map(signed_32_bits, node.findall("range/const"))
        parts = [part.get("sub_dtype_id", "") for part in node.findall("memberdtype") or [node]]
        return DataType(node.tag, node.get("name", ""), _length(bounds), parts)

    types = {node.attrib["id"]: data_type(node) for node in netlist.findall("netlist/typetable/*")}
    for node in netlist.findall("netlist/module[@topModule='1']/var[@dir]"):
        if node.attrib["dir"] in list(Direction):
            yield _port(node.attrib["name"], node.attrib["dir"], node.attrib["dtype_id"], types)
