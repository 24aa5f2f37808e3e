"""Builds the text of the wrapper around a bus design."""

import re

from .buses import Bus, Pin
from .connections import Connections
from .ports import Port

CORE_DOMAIN = {"clk_i": "vclk_i", "reset_i": "reset"}


def joined(terms: list[str], operator: str, otherwise: str) -> str:
    return f"({f' {operator} '.join(terms)})" if terms else otherwise


def concatenation(terms: list[str]) -> str:
    """The first term is the least significant."""
    return "{" + ", ".join(reversed(terms)) + "}" if terms else "'0"


class Module:
    """The statements of the wrapper. Each port of the design has a wire."""

    def __init__(self, connections: Connections) -> None:
        self.connections = connections
        self.lines: list[str] = []
        self.driven: set[Pin] = set()
        self.memory_ports: list[tuple[str, str]] = []  # each port's access and taken signals
        self.names = 0

    def wire(self, port: Port) -> str:
        name = re.sub("[^A-Za-z0-9]+", "_", port.name).strip("_")
        return f"p{self.connections.ports.index(port)}_{name}"

    def net(self, name: str, bits: int = 1) -> str:
        self.names += 1
        self.lines.append(f"logic [{bits - 1}:0] {name}{self.names};")
        return f"{name}{self.names}"

    def slice(self, pin: Pin) -> str:
        whole = pin.bits == pin.port.width
        return self.wire(pin.port) + ("" if whole else f"[{pin.low}+:{pin.bits}]")

    def get(self, bus: Bus, role: str, otherwise: str = "'0") -> str:
        return self.slice(bus.pins[role]) if role in bus.pins else otherwise

    def drive(self, bus: Bus, **values: str) -> None:
        for role, value in values.items():
            if role in bus.pins:
                self.lines.append(f"assign {self.slice(bus.pins[role])} = {value};")
                self.driven.add(bus.pins[role])

    def output(self, bus: Bus, role: str, bits: int = 1) -> str:
        """Returns a net for a bridge's output, which drives the design's signal if it has one."""
        net = self.net(role, bits)
        self.drive(bus, **{role: net})
        return net

    def instance(self, bridge: str, parameters: dict[str, int], **pins: str) -> None:
        self.names += 1
        if "Salt" in parameters:
            parameters["Salt"] = 8 * self.names
            pins["stalls_i"] = "stalls_i"
        values = ", ".join(f".{name}({value})" for name, value in parameters.items())
        wires = ", ".join(f".{name}({wire})" for name, wire in pins.items())
        self.lines.append(
            f"rc1000_{bridge} {f'#({values}) ' * bool(values)}u{self.names} ({wires});"
        )

    def memory_pins(self) -> dict[str, str]:
        access, taken = self.net("access", 59), self.net("taken")
        self.memory_ports.append((access, taken))
        return CORE_DOMAIN | {
            "mclk_i": "mclk_i",
            "memory_reset_i": "!memory_ready",
            "access_o": access,
            "taken_i": taken,
            "step_i": "step",
            "sram_rdata_i": "sram_rdata_i",
        }
