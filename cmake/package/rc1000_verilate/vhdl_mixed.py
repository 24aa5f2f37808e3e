"""Connects VHDL and Verilog: instances of entities in Verilog, and of modules in VHDL."""

import re
from dataclasses import dataclass
from pathlib import Path

from .vhdl_netlist import Module, escape
from .vhdl_sources import Entity, error, evaluate, location, split_list, without_comments
from .workspace import Workspace, read_text

COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)
MODULE = re.compile(r"\bmodule\s+(?:automatic\s+)?\\?(\w+)(.*?)\bendmodule\b", re.DOTALL)
NAMED = re.compile(r"\.\s*\\?(\w+)\s*(?:\((.*)\))?", re.DOTALL)
# The value of a wrapper's parameter that the instance does not override.
NOT_SET = '"(not set)"'


@dataclass(frozen=True)
class Instance:
    """An instance of an entity in Verilog. Names are spelled as they are there."""

    name: str
    location: str
    generics: dict[str, str]  # Verilog literals
    ports: list[str]


class VerilogSources:
    def __init__(self, files: list[Path]) -> None:
        self._texts = {f: without_comments(read_text(f), COMMENT) for f in files if f.is_file()}
        self.modules = {m[1]: m[2] for text in self._texts.values() for m in MODULE.finditer(text)}

    def find_module(self, name: str) -> str | None:
        """Returns the name of the module that a VHDL component refers to."""
        return _spelling(name, list(self.modules))

    def spelling(self, module: str, name: str) -> str:
        """Returns the name of a module's port or parameter, given in any letter case."""
        body = self.modules[module]
        declarations = re.findall(r"\b(?:input|output|inout|parameter)\b[^;]*", body)
        return _spelling(name, re.findall(r"\w+", " ".join(declarations))) or name

    def instances(self, entity: Entity, top: str, overrides: dict[str, str]) -> list[Instance]:
        """Finds the entity's instances. `overrides` are the parameters of the module `top`."""
        found = []
        start = re.compile(rf"(?i)(?<![\w.$`])({entity.name})\b\s*(?:(#\s*\()|(?=\w+\s*[(\[]))")
        for file, text in self._texts.items():
            for module in MODULE.finditer(text):
                for match in start.finditer(text, *module.span(2)):
                    if match[1] in self.modules or re.search(r":\s*$", text[: match.start()][-9:]):
                        continue
                    items, end = (
                        split_list(text, match.end(), ",") if match[2] else ([], match.end())
                    )
                    label = re.compile(r"\s*(\w+)\s*(?:\[.*?\]\s*)?\(").match(text, end)
                    if not label or label[1] in ("if", "for", "case"):
                        continue
                    where = location(file, text, match.start())
                    names = self._constants(module[2]) | (overrides if module[1] == top else {})
                    connections = map(NAMED.match, split_list(text, label.end(), ",")[0])
                    ports = [connection[1] for connection in connections if connection]
                    generics = _generics(entity, items, names, where)
                    found.append(Instance(match[1], where, generics, ports))
        return found

    def _constants(self, body: str) -> dict[str, str]:
        """Returns the macros, and the default values of a module's parameters."""
        names: dict[str, str] = {}
        for text in self._texts.values():
            names |= dict(re.findall(r"`define[ \t]+(\w+)[ \t]+(.*)", text))
        for declaration in re.findall(r"\b(?:parameter|localparam)\b[^;]*", body):
            for name in re.finditer(r"(\w+)\s*=(?!=)", declaration):
                names[name[1]] = split_list(declaration + ")", name.end(), ",")[0][0]
        return names


def _spelling(name: str, names: list[str]) -> str | None:
    return name if name in names else next((n for n in names if n.lower() == name.lower()), None)


def _generics(
    entity: Entity, items: list[str], names: dict[str, str], where: str
) -> dict[str, str]:
    generics, order = {}, list(entity.generics)
    for index, item in enumerate(filter(None, items)):
        named = NAMED.fullmatch(item)
        name = named[1] if named else order[index] if index < len(order) else f"number {index + 1}"
        text = ((named[2] or "") if named else item).replace("`", "").strip()
        if name.lower() not in order:
            raise error(where, f"{entity.name} has no generic {name}")
        value = names.get(text, text).strip()
        if re.fullmatch(r'"[^"]*"|\d+\s*\'[bodhBODH]\s*\w+|\d+\.\d+', value):
            generics[name] = value
        elif (number := evaluate(text, names)) is not None:
            generics[name] = f"{number.bit_length()}'d{number}" if number >> 31 > 0 else str(number)
        elif text:
            raise error(
                where,
                f"cannot evaluate {text} for the generic {name} of {entity.name}; "
                "use a literal, or arithmetic on this module's parameters",
            )
    return generics


def wrapper(
    entity: Entity, instances: list[Instance], modules: list[Module], workspace: Workspace
) -> str:
    """Returns the module that the instances refer to. modules[i] was translated for instances[i].

    GHDL fixes the generics, so the wrapper selects a translation by its parameters' actual values.
    Other values stop the elaboration. It also restores the order of the ports, which GHDL changes.
    """
    used = [name for instance in instances for name in (*instance.generics, *instance.ports)]
    # A generic that is set by position is in lower case, which must not hide another spelling.
    spellings = {name.lower(): name for name in sorted(used, reverse=True)}
    generics = [spellings.get(name, name) for name in entity.generics]
    variants: dict[str, Module] = {}
    for instance, module in zip(instances, modules, strict=True):
        values = {name.lower(): value for name, value in instance.generics.items()}
        terms = [f"{escape(name)} == {values.get(name.lower(), NOT_SET)}" for name in generics]
        variants[" && ".join(terms) or "1"] = module

    def position(port: str) -> int:
        """A record's fields are ports whose names start with the record's."""
        owners = [name for name in entity.ports if f"{port.lower()}_".startswith(f"{name}_")]
        return entity.ports.index(max(owners, key=len)) if owners else len(entity.ports)

    ports = modules[0].ports()
    outer = {port: escape(_spelling(port, used) or port) for port in sorted(ports, key=position)}
    declarations = []
    for port, name in outer.items():
        width = "".join(f"{test} ? {m.ports()[port].width} : " for test, m in variants.items())
        declarations.append(f"    {ports[port].direction} wire [({width}1) - 1:0] {name}")
    parameters = ", ".join(f"parameter {escape(name)} = {NOT_SET}" for name in generics)
    connections = ", ".join(f".{escape(port)}({name})" for port, name in outer.items())
    file, line, _ = instances[0].location.rsplit(":", 2)
    return "\n".join(
        [
            f"module {escape(instances[0].name)} {f'#({parameters}) ' if generics else ''}(",
            ",\n".join(declarations) + ");",
            *(
                f"  if ({test}) begin : vhdl {module.name} entity({connections}); end else"
                for test, module in variants.items()
            ),
            "`ifdef VERILATOR",
            f'`line {line} "{workspace.link(Path(file))}" 0',
            f'  $error("An instance of the VHDL entity {entity.name} has generics that depend on'
            ' parameters or macros that are set elsewhere; use literal values");',
            "`else",
            "  unsupported_generic_values unsupported();",
            "`endif",
            "endmodule\n",
        ]
    )
