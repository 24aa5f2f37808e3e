"""Decides what each port of a bus design is connected to (docs/buses.md)."""

import re
from dataclasses import dataclass

from .buses import Bus, Protocol, find_buses, ports_of, without_directions, words_of
from .ports import Direction, Port
from .request import Request
from .workspace import DesignError

MAX_SLAVES = 16
MAX_STREAMS_EACH_WAY = 8
SLAVE_SPACING = 1 << 28
# As in models/board/bridge.rdl.
PORTS_OFFSET = 0x400
DIRECTORY_OFFSET = 0x100000

CLOCK = re.compile("(a|p|h|sys|wb|core)?(clk|clock)(in|i|g)?")
RESET = re.compile(
    "(?P<before>n?)(a|p|h|s|sys|wb)?(?P<inside>n?)(rst|reset|res(?=n))(?P<after>n|b|l|ni)?"
)
INTERRUPT = re.compile(
    "(?P<before>n?)(tx|rx|timer|wdog|gpio|uart|comb)?(irqs?|int|inta|intr|introut|irpt|interrupts?)"
    "(?P<after>n?)"
)
ACTIVE_LOW_WORDS = {"n", "ni", "no", "b", "l", "low"}
# A clock or reset whose name has only these words, or those of a bus, is the design's main one.
GENERAL_WORDS = {
    "sys",
    "system",
    "core",
    "main",
    "ap",
    "bus",
    "axi",
    "axis",
    "axil",
    "apb",
    "wb",
    "s",
    "m",
}
# These make a name that of a related signal, such as clk_en or irq_ack.
RELATED_WORDS = {"en", "ena", "enable", "ce", "sel", "gate", "div", "ack", "mask", "id", "num"}
RELATED_WORDS |= {"status", "clr", "clear"}
AFTER_INT = ACTIVE_LOW_WORDS | {"req", "request", "pending", "line", "tx", "rx", "done", "error"}
SIDEBANDS = ("tid", "tdest", "tuser")


@dataclass(frozen=True)
class Register:
    """A port that the host reaches by name."""

    port: Port
    offset: int
    active_level: int | None = None  # of a further reset, which the board's reset asserts too

    @property
    def bits(self) -> int:
        return self.port.width or 0

    @property
    def words(self) -> int:
        return (self.bits + 31) // 32

    @property
    def is_input(self) -> bool:
        return self.port.direction == Direction.INPUT


@dataclass(frozen=True)
class Connections:
    ports: list[Port]
    clocks: list[Port]
    resets: dict[Port, int]  # the active level of each
    interrupts: dict[Port, int]
    ties: dict[Port, int | Port]
    buses: list[Bus]
    registers: list[Register]
    word_addresses: bool

    @property
    def streams(self) -> list[Bus]:
        return [bus for bus in self.buses if bus.protocol == Protocol.AXIS]

    @property
    def slaves(self) -> list[Bus]:
        return [bus for bus in self.buses if bus.protocol != Protocol.AXIS and not bus.is_master]

    @property
    def masters(self) -> list[Bus]:
        return [bus for bus in self.buses if bus.protocol != Protocol.AXIS and bus.is_master]

    def address_shift(self, bus: Bus) -> int:
        """An address times 2 ** this is a slave's offset in the window, or an SRAM address."""
        pin, word_shift = bus.address, bus.data_bytes.bit_length() - 1
        declared = pin.port.low_index if pin else 0  # such as 2 for [31:2]
        is_axi_master = bus.is_master and bus.protocol in (Protocol.AXI, Protocol.AXIL)
        is_wishbone = bus.protocol in (Protocol.WISHBONE, Protocol.PIPELINED)
        has_words = (self.word_addresses and not is_axi_master) or (
            is_wishbone and pin is not None and pin.bits + word_shift == 32
        )
        # As a byte address, it could not reach a second word.
        has_words |= pin is not None and is_wishbone and pin.bits <= word_shift
        if bus.is_master or bus.data_bytes >= 4:
            return declared or (word_shift if has_words else 0)
        has_lanes = not is_wishbone or "sel" in bus.pins
        return 1 if bus.data_bytes == 2 and has_lanes and not (declared or has_words) else 2

    def window(self, slave: Bus) -> tuple[int, int]:
        """Returns the slave's offset in the register window, and its size."""
        bits = slave.address.bits + self.address_shift(slave) if slave.address else 0
        limit = SLAVE_SPACING if len(self.slaves) > 1 else 1 << 32
        size = min(max(1 << bits, slave.data_bytes, 4), limit)
        return self.slaves.index(slave) * SLAVE_SPACING, size


class _Ports:
    """The top module's ports. Each can be taken for one purpose."""

    def __init__(self, top: str, ports: list[Port]) -> None:
        self.top, self.all, self.left = top, ports, list(ports)

    def find(self, option: str, name: str, direction: Direction) -> Port:
        name = name.strip()
        found = [port for port in self.all if port.name == name]
        found = found or [port for port in self.all if port.name.lower() == name.lower()]
        if len(found) != 1:
            names = ", ".join(port.name for port in self.all if port.direction == direction)
            raise DesignError(
                f"%Error: {option}: {self.top} has no port {name}. Its {direction}s are: {names}\n"
            )
        if (found[0].direction == Direction.INPUT) != (direction == Direction.INPUT):
            raise DesignError(f"%Error: {option}: {name} is not an {direction}\n")
        return found[0]

    def take(self, option: str, name: str, direction: Direction, one_bit: bool = False) -> Port:
        port = self.find(option, name, direction)
        if port not in self.left:
            raise DesignError(f"%Error: {option}: another option also names {port.name}\n")
        if one_bit and port.width != 1:
            raise DesignError(f"%Error: {option}: {port.name} has {port.width} bits, not 1\n")
        self.left.remove(port)
        return port

    def single_inputs(self) -> list[Port]:
        return [p for p in self.left if p.direction == Direction.INPUT and p.width == 1]

    def remove(self, ports: set[Port]) -> None:
        self.left = [port for port in self.left if port not in ports]


def _match(port: Port, pattern: re.Pattern[str]) -> tuple[int, tuple[str, ...]] | None:
    """If a word of the name matches, returns the active level and the name's other words."""
    words = without_directions(words_of(re.sub(r"(?i)(?<![a-z])res_n", "resn", port.name)))
    for index, word in enumerate(words):
        others = words[:index] + words[index + 1 :]
        if (match := pattern.fullmatch(word)) and RELATED_WORDS.isdisjoint(others):
            is_low = any(match.groupdict().values())
            # In b_rst, the "b" names a side.
            marks = ACTIVE_LOW_WORDS & {*words[index + 1 :], *{"n"}.intersection(others)}
            is_low |= pattern is not CLOCK and bool(marks)
            return int(not is_low), tuple(w for w in others if pattern is CLOCK or w not in marks)
    return None


def _of_a_bus(words: tuple[str, ...], buses: list[Bus]) -> bool:
    return bool(words) and any(bus.words[: len(words)] == words for bus in buses)


def _level(option: str, text: str) -> int:
    if text.strip().lower() not in ("low", "high"):
        raise DesignError(f"%Error: {option} is not NAME=low or NAME=high\n")
    return int(text.strip().lower() == "high")


def _tie(ports: _Ports, assignment: str) -> tuple[Port, int | Port]:
    option = f"--tie {assignment}"
    name, _, text = map(str.strip, assignment.partition("="))
    port = ports.take(option, name, Direction.INPUT)
    if re.match(r"[^\W\d]", text):
        source = ports.find(option, text, Direction.OUTPUT)
        if source.width != port.width:
            raise DesignError(
                f"%Error: {option}: {port.name} has {port.width} bits, and {text} {source.width}\n"
            )
        return port, source
    limit = 1 << (port.width or 0)
    digits = re.sub(r"^[0-9]*'([bohd])", r"0\1", text.lower().replace("_", ""))
    digits = digits.replace("0h", "0x")
    try:
        if re.fullmatch("(0d)?[0-9]+", digits) and not text.lower().startswith("0x"):
            value = int(digits.removeprefix("0d"))
        else:
            value = limit - 1 if text == "'1" else int(digits.replace("'0", "0"), 0)
    except ValueError:
        raise DesignError(f"%Error: {option}: the value is neither a number nor a port\n") from None
    if not -limit // 2 <= value < limit:
        raise DesignError(f"%Error: {option}: the value does not fit in {port.width} bits\n")
    return port, value % limit


def _find_clocks(ports: _Ports, named: list[Port], buses: list[Bus], verilog: str) -> list[Port]:
    found = {p: match[1] for p in ports.single_inputs() if (match := _match(p, CLOCK))}
    if named:
        return named + [port for port, words in found.items() if _of_a_bus(words, buses)]
    unsure = [
        port
        for port, words in found.items()
        if not (GENERAL_WORDS.issuperset(words) or _of_a_bus(words, buses))
    ]
    if unsure and len(found) > 1:
        raise DesignError(
            f"%Error: {ports.top} has several clocks: {', '.join(port.name for port in found)}. "
            f"Add {' '.join(f'--clock {port.name}' for port in found)} to drive them all from the "
            "core clock. One that you leave out becomes a plain port\n"
        )
    if found or not (buses or "edge" in verilog):
        return list(found)
    edges = re.findall(r"(?:pos|neg)edge\s+(\w+)", verilog)
    inputs = [port.name for port in ports.single_inputs() if not _match(port, RESET)]
    likely = max(inputs, key=edges.count, default="NAME")
    raise DesignError(
        f"%Error: no port of {ports.top} has the name of a clock. Name it, as in --clock {likely}\n"
    )


def _find_resets(
    ports: _Ports, has_named: bool, buses: list[Bus], verilog: str
) -> tuple[dict[Port, int], dict[Port, int]]:
    """Returns the main resets, and the others, which the host can also drive."""
    found = {port: match for port in ports.single_inputs() if (match := _match(port, RESET))}
    if all(bus.protocol != Protocol.APB for bus in buses):
        # Only on APB is this a reset. Elsewhere it sets a register.
        found = {
            port: match for port, match in found.items() if "preset" not in words_of(port.name)
        }
    names = {port.name.lower() for port in found}
    for port in found:
        if port.name.lower().endswith("_b") and port.name.lower()[:-1] + "a" in names:
            found[port] = 1, ("b",)  # the second of two sides, and not a polarity
    for port, (level, _) in found.items():
        edge = rf"{'negedge' if level else 'posedge'}\s+{re.escape(port.name)}\b"
        # OpenCores designs set the polarity of arst_i with this parameter.
        if re.search(edge, verilog) or (port.name == "arst_i" and "ARST_LVL" in verilog):
            raise DesignError(
                f"%Error: the name and the use of the reset {port.name} do not agree on its "
                f"polarity. Add --reset {port.name}=low or --reset {port.name}=high\n"
            )
    main = {
        port: level
        for port, (level, words) in found.items()
        if GENERAL_WORDS.issuperset(words) or _of_a_bus(words, buses)
    }
    others = {port: level for port, (level, _) in found.items() if port not in main}
    return (main, others) if main or has_named else (others, {})


def _has_other_int(port: Port) -> bool:
    """In int_mode or in a vector's name, "int" may mean "internal" or "integer"."""
    words = words_of(port.name)
    if "int" not in words:
        return False
    after = without_directions(words[words.index("int") + 1 :])
    return port.width != 1 or not all(word.isdigit() or word in AFTER_INT for word in after)


def _find_interrupts(ports: _Ports) -> dict[Port, int]:
    return {
        port: match[0]
        for port in ports.left
        if port.direction == Direction.OUTPUT
        and (match := _match(port, INTERRUPT))
        and not _has_other_int(port)
    }


def _check_types(top: str, ports: list[Port]) -> None:
    errors = "".join(
        f"%Error: {top}.{port.name} "
        f"{'is an unpacked array' if port.is_unpacked_array else 'does not have a packed type'}, "
        "so it cannot be connected. Make it a packed vector\n"
        for port in ports
        if port.width is None
    )
    if errors or not ports:
        raise DesignError(errors or f"%Error: {top} has no ports. Is it a test bench?\n")


def _check_counts(connections: Connections) -> None:
    outputs = sum(bus.is_master for bus in connections.streams)
    for count, limit, what in (
        (len(connections.slaves), MAX_SLAVES, "slaves"),
        (outputs, MAX_STREAMS_EACH_WAY, "output streams"),
        (len(connections.streams) - outputs, MAX_STREAMS_EACH_WAY, "input streams"),
    ):
        if count > limit:
            raise DesignError(
                f"%Error: the design has {count} {what}, and the most is {limit}. Leave some out "
                "with --bus none:PREFIX\n"
            )


def doubts(connections: Connections, verilog: str) -> str:
    """Returns a warning for each port whose use in the sources suggests another connection."""
    lines = []
    for port, level in connections.resets.items():
        tests = re.findall(rf"\bif\s*\(\s*([!~]?)\s*{re.escape(port.name)}\s*\)", verilog)
        if level == 1 and tests and all(tests):
            lines.append(
                f"{port.name} is taken as active high, but is only tested for being low. If it is "
                f"active low, add --reset {port.name}=low"
            )
    names = {register.port.name for register in connections.registers}
    for register in connections.registers:
        name = register.port.name
        is_plain = register.is_input and register.active_level is None
        if is_plain and re.search(rf"(pos|neg)edge\s+{re.escape(name)}\b", verilog):
            lines.append(
                f"{name} is a plain port, but logic is triggered by its edge. If it is a clock or "
                f"a reset, add --clock {name} or --reset {name}=low|high"
            )
        prefix = name.removesuffix("valid")
        has_data = not names.isdisjoint(prefix + word for word in ("data", "bits", "payload"))
        if prefix != name and f"{prefix}ready" in names and has_data:
            lines.append(f"{name} is a plain port. To make it a stream, add --bus axis:{prefix}")
    return "".join(f"%Warning: {line}\n" for line in lines)


def connect(request: Request, all_ports: list[Port], verilog: str) -> Connections:
    """`verilog` is the text of the sources, which can show that a name is misleading."""
    _check_types(request.top, all_ports)
    ports = _Ports(request.top, all_ports)
    ties = dict(_tie(ports, assignment) for assignment in request.ties)
    clocks = [ports.take(f"--clock {name}", name, Direction.INPUT, True) for name in request.clocks]
    resets = {}
    for text in request.resets:
        name, _, level = text.partition("=")
        port = ports.take(f"--reset {text}", name, Direction.INPUT, True)
        resets[port] = _level(f"--reset {text}", level)
    interrupts = {}
    for text in request.interrupts:
        name, _, level = text.partition("=")
        port = ports.find(f"--irq {text}", name, Direction.OUTPUT)
        by_name = int(ACTIVE_LOW_WORDS.isdisjoint(words_of(port.name)[1:][-1:]))
        interrupts[port] = _level(f"--irq {text}", level) if level else by_name

    buses = find_buses([port for port in ports.left if port not in interrupts], request.buses)
    sidebands = {bus.pins[role].port for bus in buses for role in SIDEBANDS if role in bus.pins}
    ports.remove(ports_of(buses) - sidebands)
    clocks = _find_clocks(ports, clocks, buses, verilog)
    ports.remove(set(clocks))
    main_resets, other_resets = _find_resets(ports, bool(resets), buses, verilog)
    ports.remove(set(main_resets))

    registers = []
    offset = PORTS_OFFSET
    for port in ports.left:
        registers.append(Register(port, offset, other_resets.get(port)))
        offset += 4 * registers[-1].words
    if offset > DIRECTORY_OFFSET:
        raise DesignError(f"%Error: the ports of {request.top} need over 1 MiB of registers\n")
    connections = Connections(
        all_ports,
        clocks,
        resets | main_resets,
        interrupts or _find_interrupts(ports),
        ties,
        buses,
        registers,
        request.word_addresses,
    )
    _check_counts(connections)
    return connections
