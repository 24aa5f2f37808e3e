"""Describes a bus design's connections: to the user, the board library and the simulator."""

import json
import textwrap
from typing import Any

from .buses import TITLES, Bus, Protocol, ports_of
from .channels import Channel, channels_of
from .connections import Connections
from .ports import Direction, Port
from .workspace import encode

LINE_WIDTH = 100
# The flags of a stream in the directory.
HAS_KEEP = 1
HAS_LAST = 2


def _bus_text(connections: Connections, bus: Bus) -> str:
    text = f"{TITLES[bus.protocol]}, {bus.data_bits} bit{'s' * (bus.data_bits > 1)}"
    if bus.protocol == Protocol.AXIS:
        absent = [role.upper() for role in ("tready", "tlast") if role not in bus.pins]
        absent += ["TKEEP"] * (not _has_keep(bus))
        return text + (f", no {', no '.join(absent)}" if absent else "")
    shift = connections.address_shift(bus)
    # Wishbone does not say what an address counts, so the choice is shown.
    is_open = bus.protocol in (Protocol.WISHBONE, Protocol.PIPELINED) and bus.data_bytes > 1
    text += ", byte addresses (see --word-addresses)" * (is_open and shift == 0)
    if bus.is_master:
        return text + (f", addresses in words of {1 << shift} bytes" if shift else "")
    offset, size = connections.window(bus)
    text += f", at offsets {offset:#x} to {offset + size - 1:#x}"
    return text + (f"; the offset is {1 << shift} times the address" if shift else "")


def _has_keep(bus: Bus) -> bool:
    marks = bus.pins.get("tkeep") or bus.pins.get("tstrb")
    return bus.data_bytes == 1 or (marks is not None and marks.bits >= bus.data_bytes)


def summary(connections: Connections) -> str:
    """What the build prints."""

    def levels(ports: dict[Port, int]) -> str:
        return ", ".join(
            f"{port.name} (active {'high' if level else 'low'})" for port, level in ports.items()
        )

    def registers(direction: Direction) -> str:
        return ", ".join(
            one.port.name + (f"[{one.bits}]" if one.bits > 1 else "")
            for one in connections.registers
            if one.port.direction == direction and one.port not in connections.interrupts
        )

    ties = (
        f"{port.name}={value.name if isinstance(value, Port) else hex(value)}"
        for port, value in connections.ties.items()
    )
    rows = [
        ("Clock", ", ".join(port.name for port in connections.clocks) or "none"),
        ("Reset", levels(connections.resets) or "none"),
    ]
    for bus in connections.buses:
        titles = (
            ("Stream in", "Stream out") if bus.protocol == Protocol.AXIS else ("Slave", "Master")
        )
        rows.append((titles[bus.is_master], f"{bus.name}: {_bus_text(connections, bus)}"))
    rows += [
        ("Interrupt", levels(connections.interrupts)),
        ("Tied", ", ".join(ties)),
        ("Inputs", registers(Direction.INPUT)),
        ("Outputs", registers(Direction.OUTPUT)),
        ("Pulled up", registers(Direction.INOUT)),
    ]
    return "".join(
        textwrap.fill(text, LINE_WIDTH, initial_indent=f"{title:12}", subsequent_indent=" " * 12)
        + "\n"
        for title, text in rows
        if text
    )


def directory(connections: Connections) -> bytes:
    """The text in the bridge's ROM. models/board/bridge.rdl gives its format."""
    lines = []
    for number, bus in enumerate(connections.streams):
        flags = HAS_KEEP * _has_keep(bus) | HAS_LAST * ("tlast" in bus.pins)
        lines.append(f"{'r' if bus.is_master else 's'} {bus.data_bits} {number} {flags} {bus.name}")
    lines += [f"m {bus.data_bits} 0 0 {bus.name}" for bus in connections.masters]
    lines += [f"q 1 0 0 {port.name}" for port in connections.interrupts]
    for one in connections.registers:
        lines.append(f"{'i' if one.is_input else 'o'} {one.bits} {one.offset} 0 {one.port.name}")
    return encode("\n".join(lines) + "\n")


def _channel_json(bus: Bus, channel: Channel) -> dict[str, Any]:
    def first_name(roles: list[str]) -> str:
        return bus.pins[roles[0]].port.name if roles else ""

    return {
        "name": channel.name,
        "valid": first_name(channel.valid),
        "ready": first_name(channel.ready),
        "fields": [
            {"name": one.role, "port": one.pin.port.name, "low": one.low, "bits": one.pin.bits}
            for one in channel.fields
        ],
    }


def interfaces_json(connections: Connections, instance: str, maps: list[dict[str, Any]]) -> str:
    """For models/fpga/buses/interfaces.h. `maps` has the register maps of the first slaves."""
    buses = []
    for bus in connections.buses:
        entry: dict[str, Any] = {
            "name": bus.name,
            "protocol": bus.protocol,
            "is_master": bus.is_master,
            "data_bytes": bus.data_bytes,
            "address_shift": connections.address_shift(bus),
            "channels": [_channel_json(bus, channel) for channel in channels_of(bus)],
            "ports": [port.name for port in connections.ports if port in ports_of([bus])],
        }
        if bus in connections.slaves:
            entry["window_offset"], entry["window_bytes"] = connections.window(bus)
            if (number := connections.slaves.index(bus)) < len(maps):
                entry["map"] = maps[number]
        buses.append(entry)
    ports = [
        {"name": one.port.name, "offset": one.offset, "bits": one.bits}
        for one in connections.registers
    ]
    others = [port.name for port in connections.ports if port not in ports_of(connections.buses)]
    return json.dumps({"instance": instance, "buses": buses, "ports": ports, "other_ports": others})
