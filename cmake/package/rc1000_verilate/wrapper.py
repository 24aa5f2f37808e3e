"""Generates rc1000_top, which connects a design to the bridges in rtl/bridges."""

from .bridges import add_monitors, connect_master, connect_slave, connect_streams
from .connections import DIRECTORY_OFFSET, PORTS_OFFSET, Connections, Register
from .module_text import CORE_DOMAIN, Module, concatenation, joined
from .ports import Direction, Port

TOP = "rc1000_top"
PULSE_BIT = 31  # in a write to a one-bit port: the port returns to 0 after one cycle

HEADER = f"""\
module {TOP} (
    input logic mclk_i, vclk_i, rst_ni,
    input logic [47:0] stalls_i,
    input logic [1:0] sram_wait_states_i,
    input logic [3:0] host_req_i, bank_gnt_i,
    output logic [3:0] bank_req_o, sram_en_o, sram_we_o,
    output logic [15:0] sram_be_o,
    output logic [75:0] sram_addr_o,
    output logic [127:0] sram_wdata_o,
    input logic [127:0] sram_rdata_i,
    input logic window_request_i, window_write_i, window_bridge_i,
    input logic [31:0] window_address_i, window_wdata_i,
    input logic [3:0] window_enables_i,
    output logic window_done_o,
    output logic [31:0] window_rdata_o,
    output logic irq_o
);
  // verilator tracing_off
  logic reset, memory_ready, step, start_slave, start_bridge, write, bridge_finish_q;
  logic access_done, design_clear, hold_sources;
  logic [31:0] address, wdata, registers_rdata, ports_rdata_q;
  logic [3:0] enables;
  logic [20:0] stream_word;
  shell_reset u_reset (
      .mclk_i, .vclk_i, .held_i(!rst_ni), .request_i(1'b0), .ready_o(memory_ready),
      .memory_clear_o(), .core_clear_o(reset));
"""


def instance_name(top: str) -> str:
    """The name of the user's top module in waveforms."""
    return f"u_{top}"


def _port_cases(module: Module, register: Register) -> list[str]:
    """A wide port is read at its first word, and written at its last, all at once."""
    wire, last = module.wire(register.port), register.words - 1
    value = f"{wire}_q" if register.is_input else wire
    cases = []
    for word in range(register.words):
        read = f"ports_rdata_q <= wide_q[{32 * word}+:32];"
        if word == 0:
            read = f"begin ports_rdata_q <= {value}; {f'wide_q <= {value};' * (last > 0)} end"
        write = f"wide_q[{32 * word}+:32] <= wdata;"
        if word == last:
            low = f", wide_q[{32 * word - 1}:0]" if word else ""
            pulse = f"{wire}_pulse_q <= wdata[{PULSE_BIT}];" * (register.bits == 1)
            write = f"begin {value} <= {{wdata{low}}}; {pulse} end"
        body = f"if (write) {write} else {read}" if register.is_input else read
        cases.append(f"32'd{register.offset + 4 * word}: {body}")
    return cases


def _connect_ports(module: Module, directory: bytes) -> None:
    """An input keeps its value through a reset, so that it can configure the design."""
    registers = module.connections.registers
    pulses = []
    for register in filter(lambda one: one.is_input, registers):
        wire, level = module.wire(register.port), register.active_level
        resting = int(level == 0)
        module.lines.append(f"logic [{register.bits - 1}:0] {wire}_q = {resting};")
        value = f"{wire}_q" if level is None else f"reset ? 1'b{level} : {wire}_q"
        module.lines.append(f"assign {wire} = {value};")
        if register.bits == 1:
            module.lines.append(f"logic {wire}_pulse_q = 0;")
            pulses.append(f"if ({wire}_pulse_q) {{{wire}_q, {wire}_pulse_q}} <= 0;")
    words = [directory[start : start + 4] for start in range(0, len(directory), 4)]
    module.lines += [
        f"logic [{32 * max((one.words for one in registers), default=1) - 1}:0] wide_q;",
        f"logic [31:0] directory[{len(words)}];",
        "initial begin",
        *(f"  directory[{n}] = 32'h{word[::-1].hex()};" for n, word in enumerate(words)),
        "end",
        "always_ff @(posedge vclk_i) begin",
        "  bridge_finish_q <= start_bridge;",
        *pulses,
        "  if (start_bridge) case (address)",
        *(f"    {case}" for register in registers for case in _port_cases(module, register)),
        f"    default: ports_rdata_q <= address - {DIRECTORY_OFFSET} < {4 * len(words)} ?",
        f"        directory[(address - {DIRECTORY_OFFSET}) >> 2] : 0;",
        "  endcase",
        "end",
    ]


def _connect_interrupts(module: Module) -> str:
    pending = []
    for port, level in module.connections.interrupts.items():
        pending.append(module.net("pending"))
        module.instance(
            "interrupt",
            {},
            **CORE_DOMAIN,
            line_i=f"{'|' if level else '~&'}{module.wire(port)}",
            start_i=f"start_slave || (start_bridge && write && address >= {PORTS_OFFSET})",
            write_i="write",
            finish_i="access_done",
            clear_i="design_clear",
            pending_o=pending[-1],
        )
    return joined(pending, "||", "1'b0")


def _connect_fixed_inputs(module: Module) -> None:
    connections = module.connections
    values = {port: "vclk_i" for port in connections.clocks}
    values |= {port: "reset" if level else "!reset" for port, level in connections.resets.items()}
    for port, value in connections.ties.items():
        values[port] = module.wire(value) if isinstance(value, Port) else f"{port.width}'h{value:x}"
    module.lines += [f"assign {module.wire(port)} = {value};" for port, value in values.items()]
    by_name = {register.port for register in connections.registers}
    for bus in connections.buses:
        for role, pin in bus.pins.items():
            is_open = pin not in module.driven and pin.port not in by_name
            if is_open and pin.port.direction == Direction.INPUT:
                module.drive(bus, **{role: "'0"})


def _add_crossbar(module: Module) -> None:
    outputs = [
        "bank_req_o",
        "sram_en_o",
        "sram_we_o",
        "sram_be_o",
        "sram_addr_o",
        "sram_wdata_o",
    ]
    if not module.memory_ports:
        module.lines += [f"assign {name} = '0;" for name in outputs]
        return
    module.instance(
        "crossbar",
        {"Ports": len(module.memory_ports)},
        clk_i="mclk_i",
        reset_i="!memory_ready",
        wait_states_i="sram_wait_states_i",
        accesses_i=concatenation([f"64'({access})" for access, _ in module.memory_ports]),
        taken_o=concatenation([taken for _, taken in module.memory_ports]),
        step_o="step",
        **{name: name for name in (*outputs, "host_req_i", "bank_gnt_i")},
    )


def _add_window(module: Module, slaves: list[tuple[str, str]]) -> None:
    pins = [
        "request_i",
        "write_i",
        "bridge_i",
        "address_i",
        "enables_i",
        "wdata_i",
        "done_o",
        "rdata_o",
    ]
    outputs = ["start_slave", "start_bridge", "write", "address", "enables", "wdata"]
    choices = "".join(f"{finish} ? {rdata} : " for finish, rdata in slaves)
    finishes = ["bridge_finish_q", *(finish for finish, _ in slaves)]
    module.lines.append(f"assign access_done = {' || '.join(finishes)};")
    module.instance(
        "window",
        {},
        **CORE_DOMAIN,
        **{pin: f"window_{pin}" for pin in pins},
        **{f"{name}_o": name for name in outputs},
        finish_i="access_done",
        rdata_i=f"{choices}registers_rdata | ports_rdata_q",
    )


def _fill(module: Module, directory: bytes) -> None:
    connections = module.connections
    for port in connections.ports:
        # A pin has a pull-up resistor, which Yosys cannot parse.
        pulled_up = "\n`ifdef SYNTHESIS\nwire\n`else\ntri1\n`endif\n"
        kind = pulled_up if port.direction == Direction.INOUT else "wire"
        module.lines.append(f"{kind} [{(port.width or 1) - 1}:0] {module.wire(port)};")
    _add_window(module, [connect_slave(module, bus) for bus in connections.slaves])
    for bus in connections.masters:
        connect_master(module, bus)
    for bus in connections.slaves + connections.masters:
        add_monitors(module, bus)
    module.instance(
        "registers",
        {"Streams": max(len(connections.streams), 1), "DirectoryBytes": len(directory)},
        **CORE_DOMAIN,
        start_i="start_bridge",
        write_i="write",
        address_i="address",
        wdata_i="wdata",
        rdata_o="registers_rdata",
        design_pending_i=_connect_interrupts(module),
        design_clear_o="design_clear",
        irq_o="irq_o",
        **connect_streams(module),
    )
    _add_crossbar(module)
    _connect_ports(module, directory)
    _connect_fixed_inputs(module)


def wrapper_verilog(connections: Connections, top: str, overrides: str, directory: bytes) -> str:
    """`overrides` sets the top module's parameters, and `directory` fills the bridge's ROM."""
    module = Module(connections)
    _fill(module, directory)
    pins = ",\n".join(f"      .\\{port.name} ({module.wire(port)})" for port in connections.ports)
    return (
        HEADER
        + "".join(f"  {line}\n" for line in module.lines)
        + "  // verilator tracing_on\n"
        + f"  (* keep_hierarchy *) \\{top} {overrides} {instance_name(top)} (\n"
        + f"{pins});\nendmodule\n"
    )
