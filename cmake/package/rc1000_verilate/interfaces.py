"""The ports of each kind of design (docs/designs.md), and the check of a top module."""

from dataclasses import dataclass

from .ports import Direction, Port

# Widths in bits. The suffix of a name gives the direction.
BOARD_WIDTHS = {
    "mclk_i": 1,
    "vclk_i": 1,
    "rst_ni": 1,
    "bank_req_o": 4,
    "bank_gnt_i": 4,
    "sram_en_o": 4,
    "sram_we_o": 4,
    "sram_be_o": 16,
    "sram_addr_o": 76,
    "sram_wdata_o": 128,
    "sram_rdata_i": 128,
    "control_valid_i": 1,
    "control_data_i": 8,
    "control_ready_o": 1,
    "status_valid_o": 1,
    "status_data_o": 8,
    "status_ready_i": 1,
    "gpo_i": 1,
    "gpi_o": 1,
    "idle_o": 1,
}
DATAPATH_WIDTHS = {
    "clk_i": 1,
    "rst_ni": 1,
    "key_valid_i": 1,
    "key_ready_o": 1,
    "key_size_i": 2,
    "key_i": 256,
    "idle_o": 1,
}
WIDTHS_PER_LANE = {
    "counter_load_i": 1,
    "counter_i": 128,
    "in_valid_i": 1,
    "in_ready_o": 1,
    "in_data_i": 128,
    "out_valid_o": 1,
    "out_ready_i": 1,
    "out_data_o": 128,
}


@dataclass(frozen=True)
class Interface:
    """The ports that a top module must have."""

    kind: str  # for messages
    widths: dict[str, int]
    lanes: int = 0  # 0 unless it is a datapath

    def ports(self) -> list[Port]:
        return [
            Port(name, Direction.OUTPUT if name.endswith("_o") else Direction.INPUT, width)
            for name, width in self.widths.items()
        ]


BOARD = Interface("a board design", BOARD_WIDTHS)


def datapath(lanes: int) -> Interface:
    lane_widths = {name: width * lanes for name, width in WIDTHS_PER_LANE.items()}
    return Interface("a datapath", DATAPATH_WIDTHS | lane_widths, lanes)


def closest_interface(ports: list[Port]) -> Interface | None:
    """Returns the kind that has most of its names among the ports, or None for a bus design.

    A datapath's lanes are chosen by the matching widths.
    """
    widths = {port.name: port.width for port in ports}
    closest_datapath = max(
        map(datapath, (1, 2, 4)), key=lambda one: len(one.widths.items() & widths.items())
    )
    for interface in (BOARD, closest_datapath):
        if 3 * len(widths.keys() & interface.widths) >= 2 * len(interface.widths):
            return interface
    return None


def port_errors(top: str, ports: list[Port], interface: Interface) -> str:
    """Returns a line for each required port that is missing or wrong."""
    declared = {port.name: port for port in ports}
    errors = ""
    for required in interface.ports():
        name = required.name
        port = declared.get(name)
        subject = interface.kind
        if name in WIDTHS_PER_LANE:
            subject = f"a datapath has 1, 2 or 4 lanes, and with {interface.lanes}"
        if port is None:
            problem = f"{top} has no port {name}"
        elif port.is_unpacked_array:
            problem = f"{top}.{name} is an unpacked array"
        elif port.width is None:
            problem = f"{top}.{name} does not have a packed type"
        elif port.direction != required.direction:
            problem, subject = f"{top}.{name} has the wrong direction", interface.kind
        elif port.width != required.width:
            problem = f"{top}.{name} has a width of {port.width}"
        else:
            continue
        errors += f"%Error: {problem}: {subject} needs `{required.declaration()}`\n"
    return errors


def port_warnings(top: str, ports: list[Port], interface: Interface) -> str:
    """Returns a line for each port that will not be connected."""
    return "".join(
        f"%Warning: {top}.{port.name} is no port of {interface.kind}, and is left open\n"
        for port in ports
        if port.name not in interface.widths
    )
