"""Reads the ports of a top module from Verilator's JSON or XML output."""

import functools
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from xml.etree import ElementTree

from .verilator import Result, Verilator
from .workspace import Workspace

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
    low_index: int = 0  # 2 for [31:2]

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
    low_index: int


def elaborate(verilator: Verilator, arguments: list[str]) -> Result:
    """Elaborates the top module that the arguments select, with its parameters set."""
    uses_json = float(verilator.version) >= FIRST_VERSION_FOR_JSON
    return verilator.run("Vports", ["--json-only" if uses_json else "--xml-only", *arguments])


def read_ports(verilator: Verilator) -> list[Port]:
    """Returns the top module's ports, after elaborate() has succeeded."""
    uses_json = float(verilator.version) >= FIRST_VERSION_FOR_JSON
    text = verilator.workspace.read("Vports.tree.json" if uses_json else "Vports.xml")
    return list(_ports_in_json(text) if uses_json else _ports_in_xml(text, verilator.workspace))


def _port(name: str, direction: str, type_id: str, types: dict[str, DataType]) -> Port:
    data_type = types[type_id]
    while data_type.kind == "refdtype":
        data_type = types[data_type.parts[0]]
    is_unpacked_array = data_type.kind == "unpackarraydtype"
    width = _width(data_type, types)
    return Port(name, Direction(direction), width, is_unpacked_array, data_type.low_index)


def _width(data_type: DataType, types: dict[str, DataType]) -> int | None:
    if data_type.kind == "basicdtype":
        return None if data_type.name in ("real", "string", "event") else data_type.length
    if data_type.kind not in COMPOSITE_KINDS:
        return None
    widths = [_width(types[part], types) or 0 for part in data_type.parts]
    if not widths or 0 in widths:
        return None
    return max(widths) if data_type.kind == "uniondtype" else data_type.length * sum(widths)


def _data_type(kind: str, name: str, bounds: list[int], parts: list[str]) -> DataType:
    low, high = sorted(bounds) if len(bounds) == 2 else (0, 0)
    return DataType(kind, name, high - low + 1, parts, max(low, 0) if kind == "basicdtype" else 0)


def _ports_in_json(text: str) -> Iterator[Port]:
    # Verilator writes some characters of strings as C escapes, which are not valid JSON.
    text = re.sub(r"\\(.)", lambda escape: escape[0] if escape[1] in '"\\' else "?", text)
    sys.setrecursionlimit(20_000)  # a long chain of operators is a deep tree
    netlist = json.loads(text, strict=False)

    def data_type(node: dict[str, Any]) -> DataType:
        bounds = re.findall(r"-?[0-9]+", node.get("range") or node.get("declRange", ""))
        parts = [member["dtypep"] for member in node.get("membersp", [])]
        if node["type"] in ("STRUCTDTYPE", "UNIONDTYPE") and not node.get("packed"):
            parts = []
        if "refDTypep" in node:
            parts = [node["refDTypep"]]
        return _data_type(node["type"].lower(), node["name"], [*map(int, bounds)], parts)

    table = next(node for node in netlist["miscsp"] if node["type"] == "TYPETABLE")
    types = {node["addr"]: data_type(node) for node in table.get("typesp", [])}
    for node in netlist["modulesp"][0].get("stmtsp", []):  # the top module is the first
        direction = node.get("direction", "").lower()
        if node["type"] == "VAR" and direction in list(Direction):
            yield _port(node["name"], direction, node["dtypep"], types)


def _ports_in_xml(text: str, workspace: Workspace) -> Iterator[Port]:
    # Verilator writes control characters of strings as references, which are not valid XML.
    netlist = ElementTree.fromstring(re.sub(r"&#[^;]*;|[^\t\n -~]", "?", text))

    def signed_32_bits(constant: ElementTree.Element) -> int:
        value = int(constant.attrib["name"].rpartition("h")[2], 16)
        return (value + 2**31) % 2**32 - 2**31

    @functools.cache
    def lines_of(file_id: str) -> list[str]:
        [file] = netlist.findall(f"files/file[@id='{file_id}']")
        return workspace.read(file.attrib["filename"]).split("\n")

    # The XML does not say, so the declaration is read.
    def is_packed(node: ElementTree.Element) -> bool:
        file_id, line, *_ = node.attrib["loc"].split(",")
        declaration = " ".join(lines_of(file_id)[int(line) - 1 :][:2])
        return not re.search(r"\b(struct|union)\s*\{", declaration) or "packed" in declaration

    def data_type(node: ElementTree.Element) -> DataType:
        bounds = [int(node.attrib[side]) for side in ("left", "right") if side in node.attrib]
        bounds += map(signed_32_bits, node.findall("range/const"))
        parts = [part.get("sub_dtype_id", "") for part in node.findall("memberdtype") or [node]]
        if node.tag in ("structdtype", "uniondtype") and not is_packed(node):
            parts = []
        return _data_type(node.tag, node.get("name", ""), bounds, parts)

    types = {node.attrib["id"]: data_type(node) for node in netlist.findall("netlist/typetable/*")}
    variables = netlist.findall("netlist/module[@topModule='1']/var[@dir]")
    for node in sorted(variables, key=lambda one: int(one.get("pinIndex", 0))):
        if node.attrib["dir"] in list(Direction):
            yield _port(node.attrib["name"], node.attrib["dir"], node.attrib["dtype_id"], types)
