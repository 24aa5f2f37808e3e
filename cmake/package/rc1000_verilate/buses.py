"""Finds a top module's standard buses from the names and directions of its ports."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import takewhile

from .ports import Direction, Port
from .workspace import DesignError

MAX_DATA_BITS = 1024
DIRECTION_WORDS = {"i", "o", "in", "out", "io", "input", "output"}
# Chisel and SpinalHDL put these between a channel's name and its field's.
FILLER_WORDS = {"bits", "payload"}


class Protocol(StrEnum):
    AXIS = "axis"
    AXIL = "axil"
    AXI = "axi"
    WISHBONE = "wishbone"
    PIPELINED = "wishbone-pipelined"
    APB = "apb"


TITLES = {
    Protocol.AXIS: "AXI4-Stream",
    Protocol.AXIL: "AXI4-Lite",
    Protocol.AXI: "AXI4",
    Protocol.WISHBONE: "Wishbone classic",
    Protocol.PIPELINED: "Wishbone pipelined",
    Protocol.APB: "APB",
}


@dataclass(frozen=True)
class Pin:
    """A port, or the slice of it that belongs to one of several concatenated buses."""

    port: Port
    low: int
    bits: int


@dataclass
class Bus:
    name: str
    protocol: Protocol
    is_master: bool  # the design starts the transactions, or sends the stream
    pins: dict[str, Pin]  # by the signal's standard name
    words: tuple[str, ...] = ()  # of the ports' names, apart from the signal and its direction

    @property
    def data_bits(self) -> int:
        roles = ("tdata", "wdata", "rdata", "pwdata", "prdata")
        return max((self.pins[role].bits for role in roles if role in self.pins), default=32)

    @property
    def data_bytes(self) -> int:
        """The width of the bridge, which is a power of two on a memory-mapped bus."""
        whole = (self.data_bits + 7) // 8
        return whole if self.protocol == Protocol.AXIS else 1 << (whole - 1).bit_length()

    @property
    def address(self) -> Pin | None:
        pins = (
            self.pins[role] for role in ("awaddr", "araddr", "adr", "paddr") if role in self.pins
        )
        return max(pins, key=lambda pin: pin.bits, default=None)


@dataclass(frozen=True)
class Family:
    """The signals of related protocols. Each entry is `name` or `name=other spelling=...`."""

    protocol: Protocol
    from_master: str
    from_slave: str
    handshakes: tuple[str, ...]  # one of these marks a group of ports as a bus
    loose: dict[str, str] = field(default_factory=dict)  # further spellings, only with --bus

    def spellings(self, is_loose: bool) -> dict[str, list[tuple[str, bool]]]:
        """For each spelling, best first: its signals, and whether the master drives each."""
        table = defaultdict(list)
        for signals, by_master in ((self.from_master, True), (self.from_slave, False)):
            for entry in signals.split():
                role = entry.partition("=")[0]
                extra = self.loose.get(role, "").split() if is_loose else []
                for spelling in entry.split("=") + extra:
                    table[spelling].append((role, by_master))
        return table


def _address_channel(channel: str) -> str:
    signals = "valid addr len size burst id prot cache lock qos region user"
    return " ".join(channel + signal for signal in signals.split())


AXI = Family(
    Protocol.AXI,
    f"{_address_channel('aw')} {_address_channel('ar')} wvalid wdata wstrb wlast wid wuser bready "
    "rready",
    "awready wready bvalid bresp bid buser arready rvalid rdata rresp rlast rid ruser",
    ("awvalid", "arvalid"),
)
AXIS = Family(
    Protocol.AXIS,
    "tvalid tdata tkeep tstrb tlast tid tdest tuser",
    "tready",
    ("tvalid",),
    {
        "tvalid": "valid vld",
        "tready": "ready rdy",
        "tdata": "data dat payload bits fragment",
        "tkeep": "keep",
        "tlast": "last",
    },
)
APB = Family(
    Protocol.APB,
    "psel=pselx penable paddr pwrite pwdata pstrb pprot",
    "pready prdata pslverr=pslverror=perr",
    ("penable",),
    {
        role: role[1:]
        for role in ["psel", "penable", "paddr", "pwrite", "pwdata", "pready", "prdata", "pslverr"]
    },
)
WISHBONE = Family(
    Protocol.WISHBONE,
    "cyc=cycle stb=strobe we=wen=wr adr=addr=address sel=be cti bte lock "
    "wdata=datw=dataw=datwr=datmosi=datms=wdat=wrdat=wrdata=dati=dato=dat=data=din=dout",
    "ack err rty stall "
    "rdata=datr=datar=datrd=datmiso=datsm=rdat=rdt=rddat=rddata=dati=dato=dat=data=din=dout",
    ("cyc", "stb"),
)
FAMILIES = {
    "axi": AXI,
    "axil": AXI,
    "axis": AXIS,
    "apb": APB,
    "wishbone": WISHBONE,
    "wishbone-pipelined": WISHBONE,
}


def words_of(name: str) -> list[str]:
    """Splits s00_axiAwAddr into s, 00, axi, aw and addr."""
    name = re.sub("(?i)(?<![a-z])(m2s|s2m)(?![a-z])", "_", name)  # these only give a direction
    return re.findall("[a-z]+|[0-9]+", re.sub("([a-z0-9])([A-Z])", r"\1_\2", name).lower())


def without_directions(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in DIRECTION_WORDS)


@dataclass(frozen=True)
class _Match:
    port: Port
    role: str
    rank: int  # of the spelling; the lowest is the most usual
    words: tuple[str, ...]
    is_master: bool


def _matches(port: Port, name: str, family: Family, is_loose: bool) -> list[_Match]:
    """Finds the last signal name in `name`. Wishbone's DAT matches once for each direction."""
    table = family.spellings(is_loose)
    words = words_of(name)
    words = [word for word in words[:-1] if word not in FILLER_WORDS] + words[-1:]
    for end in range(len(words), 0, -1):
        for start in range(max(end - 2, 0), end):
            spelling = "".join(words[start:end])
            # In m_axi_a_wvalid, the "a" is part of the bus's name.
            is_joined = family is AXI and start < end - 1 and words[end - 1] in table
            if spelling not in table or is_joined:
                continue
            rest = without_directions(words[:start] + words[end:])
            is_output = port.direction == Direction.OUTPUT
            return [
                _Match(port, role, list(table).index(spelling), rest, is_output == by_master)
                for role, by_master in table[spelling]
            ]
    return []


def _missing(family: Family, roles: set[str], is_master: bool) -> list[str]:
    """Returns the signals without which a bridge cannot work."""
    needed = []
    if family is AXIS:
        needed = ["tvalid", "tdata"]
    elif family is APB:
        needed = ["penable", *(["psel", "pready", "paddr"] if is_master else [])]
    elif family is WISHBONE:
        needed = [*([] if "cyc" in roles else ["stb", "we"]), *(["adr"] * is_master)]
        # A slave with no ACK answers at once.
        needed += ["ack"] * (is_master or not roles >= {"cyc", "rdata"})
        needed += ["wdata"] * (roles.isdisjoint({"wdata", "rdata"}))
    else:
        if "awvalid" in roles or "arvalid" not in roles:
            needed += ["awvalid", "wvalid", "wdata"]
            needed += ["awaddr", "awready", "wready"] if is_master else ["bvalid"]
        if "arvalid" in roles:
            needed += ["rvalid", "rdata", *(["araddr", "arready"] if is_master else [])]
    return [role for role in needed if role not in roles]


def _name_of(ports: list[Port], words: tuple[str, ...]) -> str:
    parts = zip(*(port.name.split("_")[:-1] for port in ports), strict=False)
    shared = "_".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, parts))
    return re.sub(r"\W", "_", shared or "_".join(words), flags=re.ASCII)


def _protocol_of(family: Family, roles: set[str]) -> Protocol:
    if family is AXI and not roles & {"awlen", "arlen", "wlast", "rlast", "awburst", "arburst"}:
        return Protocol.AXIL
    return Protocol.PIPELINED if "stall" in roles else family.protocol


def _best_ports(matches: list[_Match], name: str) -> dict[str, Port]:
    best: dict[str, _Match] = {}
    for match in sorted(matches, key=lambda one: one.rank):
        first = best.setdefault(match.role, match)
        if first is not match and first.rank == match.rank:
            raise DesignError(
                f"%Error: both {first.port.name} and {match.port.name} could be "
                f"{match.role.upper()} of the bus {name}. Name each bus, as in --bus KIND:PREFIX, "
                "or take an input out with --tie PORT=0\n"
            )
    return {role: match.port for role, match in best.items()}


def _split(bus: Bus, family: Family) -> list[Bus]:
    """A handshake signal of N bits means N buses, whose signals are concatenated."""
    count = next(bus.pins[role].bits for role in family.handshakes if role in bus.pins)
    if count == 1:
        return [bus]
    for pin in bus.pins.values():
        if pin.bits % count != 0:
            raise DesignError(
                f"%Error: {bus.name} is {count} buses, but {pin.port.name} has {pin.bits} bits. To "
                f"make its signals plain ports, add --bus none:{bus.name}\n"
            )
    return [
        Bus(
            f"{bus.name}{n}",
            bus.protocol,
            bus.is_master,
            {r: Pin(p.port, n * p.bits // count, p.bits // count) for r, p in bus.pins.items()},
            bus.words,
        )
        for n in range(count)
    ]


def _buses_in(matches: list[_Match], family: Family, option: str | None) -> list[Bus]:
    """`option` is the --bus option that selected these ports, if there is one."""
    groups = defaultdict(list)
    for match in matches:
        groups[match.words, match.is_master].append(match)
    buses: list[Bus] = []
    for (words, is_master), group in groups.items():
        if option is None and all(match.role != "cyc" for match in group):
            group = [match for match in group if match.role != "stall"]  # such as a debug port's
        roles = {match.role for match in group}
        if roles.isdisjoint(family.handshakes):
            continue
        # With no STB or ACK, a wide port named `cycle` is a counter.
        is_counter = any(m.role == "cyc" and m.port.width != 1 for m in group)
        if option is None and is_counter and roles.isdisjoint({"stb", "ack"}):
            continue
        name = _name_of([match.port for match in group if "data" not in match.role], words)
        title = TITLES[_protocol_of(family, roles)]
        if missing := _missing(family, roles, is_master):
            # STB and ACK are also the names of many private handshakes.
            is_private = family is WISHBONE and (
                "cyc" not in roles or roles.isdisjoint({"stb", "ack", "we"})
            )
            if option is None and (len(roles) < 3 or is_private):
                continue
            raise DesignError(
                f"%Error: {group[0].port.name} looks like part of a bus ({title}), but no port is "
                f"its {', '.join(missing).upper()}. To make these signals plain ports, "
                f"{f'remove --bus {option}' if option else f'add --bus none:{name}'}\n"
            )
        pins = {r: Pin(p, 0, p.width or 0) for r, p in _best_ports(group, name or title).items()}
        buses += _split(Bus(name, _protocol_of(family, roles), is_master, pins, words), family)
    return buses


def _named_buses(option: str, ports: list[Port]) -> tuple[list[Bus], set[Port]]:
    """Returns the buses of one --bus option, and the ports that it accounts for."""
    kind, _, prefix = option.partition(":")
    kind, prefix = kind.strip().lower(), prefix.strip()
    words = without_directions(words_of(prefix))

    def remainder(port: Port) -> str | None:
        if port.name.lower().startswith(prefix.lower()):
            return port.name[len(prefix) :]
        own = without_directions(words_of(port.name))
        return "_".join(own[len(words) :]) if words and own[: len(words)] == words else None

    named = {port: name for port in ports if (name := remainder(port)) is not None}
    if kind == "none" and named:
        return [], set(named)
    if kind != "none" and kind not in FAMILIES:
        raise DesignError(
            f"%Error: --bus {option} is not KIND:PREFIX, where KIND is one of "
            f"{', '.join(FAMILIES)} and none\n"
        )
    family = FAMILIES.get(kind, AXI)
    # In i_valid and o_ready, a prefix that is only a direction is not shared by the whole bus.
    candidates = named if words else {port: port.name for port in ports} | named
    matches = [
        match
        for port, name in candidates.items()
        for match in _matches(port, name, family, True)
        if not match.words
    ]
    buses = [
        bus
        for bus in _buses_in(matches, family, option)
        if any(bus.pins[role].port in named for role in family.handshakes if role in bus.pins)
    ]
    if not buses:
        raise DesignError(
            f"%Error: --bus {option} matches no bus. It needs a port such as "
            f"{prefix.rstrip('_')}_{family.handshakes[0]}, and the ports are: "
            f"{', '.join(port.name for port in named or ports)}\n"
        )
    for bus in buses:
        bus.words = words
        if kind == Protocol.PIPELINED:
            bus.protocol = Protocol.PIPELINED
    return buses, ports_of(buses)


def ports_of(buses: list[Bus]) -> set[Port]:
    return {pin.port for bus in buses for pin in bus.pins.values()}


def find_buses(ports: list[Port], options: list[str]) -> list[Bus]:
    """Returns the buses in the order of their first ports. `options` are those of --bus."""
    left = [port for port in ports if port.direction != Direction.INOUT]
    buses: list[Bus] = []
    for option in options:
        named, used = _named_buses(option, left)
        buses += named
        left = [port for port in left if port not in used]
    for family in (AXI, AXIS, APB, WISHBONE):
        matches = [match for port in left for match in _matches(port, port.name, family, False)]
        buses += _buses_in(matches, family, None)
        left = [port for port in left if port not in ports_of(buses)]
    buses.sort(key=lambda bus: min(ports.index(pin.port) for pin in bus.pins.values()))

    names = [bus.name for bus in buses]
    for bus in buses:
        if not bus.name or names.count(bus.name) > 1:
            sides = ("in", "out") if bus.protocol == Protocol.AXIS else ("slave", "master")
            bus.name = f"{bus.name or bus.protocol.partition('-')[0]}_{sides[bus.is_master]}"
        _check(bus, buses)
    return buses


def _check(bus: Bus, buses: list[Bus]) -> None:
    advice = f"To make its signals plain ports, add --bus none:{bus.name}\n"
    if bus.data_bits > MAX_DATA_BITS:
        raise DesignError(
            f"%Error: {bus.name} has {bus.data_bits} data bits, and the most is {MAX_DATA_BITS}. "
            + advice
        )
    if "psel" in bus.pins and bus.pins["psel"].bits > 1:
        raise DesignError(f"%Error: {bus.name} selects among several APB slaves. " + advice)
    others = [other for other in buses if other is not bus]
    if shared := {*bus.pins.values()} & {pin for one in others for pin in one.pins.values()}:
        raise DesignError(
            f"%Error: {min(pin.port.name for pin in shared)} could belong to two buses. Name each, "
            "as in --bus wishbone:PREFIX\n"
        )
