"""Divides a bus into the channels that the simulator monitors (models/fpga/buses)."""

from dataclasses import dataclass

from .buses import Bus, Pin, Protocol


@dataclass(frozen=True)
class Field:
    role: str  # the signal's name without its channel's letters
    pin: Pin
    low: int  # its position in the channel's payload, a multiple of 8


@dataclass(frozen=True)
class Channel:
    """A transfer happens when every signal of `valid` is high, and one of `ready` is."""

    name: str
    valid: list[str]
    ready: list[str]  # empty if the receiver cannot stall
    fields: list[Field]

    @property
    def bits(self) -> int:
        return max((field.low + field.pin.bits for field in self.fields), default=1)


def _channel(bus: Bus, name: str, valid: str, ready: str, roles: dict[str, str]) -> Channel:
    fields: list[Field] = []
    low = 0
    for signal, role in roles.items():
        if signal in bus.pins:
            fields.append(Field(role, bus.pins[signal], low))
            low += (bus.pins[signal].bits + 7) // 8 * 8

    def present(signals: str) -> list[str]:
        return [signal for signal in signals.split() if signal in bus.pins]

    return Channel(name, present(valid), present(ready), fields)


def _axi_channel(bus: Bus, name: str) -> Channel:
    roles = "data strb keep last addr len size burst id resp prot cache lock qos region dest user"
    signals = {name + role: role for role in roles.split()}
    return _channel(bus, name, f"{name}valid", f"{name}ready", signals)


def channels_of(bus: Bus) -> list[Channel]:
    """Requests come before their responses."""
    if bus.protocol == Protocol.AXIS:
        return [_axi_channel(bus, "t")]
    if bus.protocol in (Protocol.AXI, Protocol.AXIL):
        names = ("aw", "w", "b", "ar", "r")
        return [_axi_channel(bus, name) for name in names if f"{name}valid" in bus.pins]
    if bus.protocol == Protocol.APB:
        roles = {"pwdata": "data", "pstrb": "strb", "paddr": "addr", "pwrite": "write"}
        roles |= {"pprot": "prot", "penable": "enable", "prdata": "rdata", "pslverr": "error"}
        return [
            _channel(bus, "cycle", "psel" if "psel" in bus.pins else "penable", "pready", roles)
        ]
    request = {"wdata": "data", "sel": "strb", "adr": "addr", "we": "write"}
    response = {"rdata": "rdata", "err": "error", "rty": "retry"}
    # A master's STB, or a classic slave's ACK, outside a request.
    stray = _channel(bus, "stray", "stb" if bus.is_master else "ack", "", {})
    if bus.protocol == Protocol.WISHBONE:
        channels = [_channel(bus, "cycle", "stb cyc", "ack err rty", request | response)]
    else:
        channels = [
            _channel(bus, "request", "stb cyc", "stall", request | {"cyc": "cycle"}),
            _channel(bus, "response", "ack err rty", "", response),
            _channel(bus, "cycle", "cyc", "", {}),
        ]
    return channels + [stray] * (bool(stray.valid) and (bus.is_master or len(channels) == 1))
