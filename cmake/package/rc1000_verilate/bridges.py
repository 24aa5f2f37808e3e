"""Instantiates the bridge (rtl/bridges) and the monitors of each bus of a design."""

from .buses import Bus, Protocol
from .channels import Channel, channels_of
from .module_text import CORE_DOMAIN, Module, concatenation, joined


def connect_slave(module: Module, bus: Bus) -> tuple[str, str]:
    """Returns the nets that signal the end of an access, and hold its read data."""
    offset, size = module.connections.window(bus)
    is_alone = len(module.connections.slaves) == 1
    start = "start_slave" + ("" if is_alone else f" && address >> 28 == {offset >> 28}")
    address = f"(address & 32'd{size - 1}) >> {module.connections.address_shift(bus)}"
    finish, rdata = module.net("finish"), module.net("rdata", 32)
    data, strobes = module.net("wdata", 8 * bus.data_bytes), module.net("strobes", bus.data_bytes)
    module.instance(
        "byte_lanes",
        {"Bytes": bus.data_bytes},
        address_i="address",
        enables_i="enables",
        wdata_i="wdata",
        rdata_o=rdata,
        enables_o=strobes,
        wdata_o=data,
        rdata_i=module.get(bus, "prdata" if bus.protocol == Protocol.APB else "rdata"),
    )
    pins = CORE_DOMAIN | {"start_i": start, "finish_o": finish}
    if bus.protocol == Protocol.APB:
        module.drive(bus, paddr=address, pwrite="write", pwdata=data)
        module.drive(bus, pstrb=f"write ? {strobes} : '0")
        pins |= {f"{role}_o": module.output(bus, role) for role in ("psel", "penable")}
        module.instance("apb_master", {}, **pins, pready_i=module.get(bus, "pready", "1'b1"))
    elif bus.protocol in (Protocol.WISHBONE, Protocol.PIPELINED):
        module.drive(bus, adr=address, we="write", wdata=data, sel=strobes)
        pins |= {f"{role}_o": module.output(bus, role) for role in ("cyc", "stb")}
        ends = [module.get(bus, "ack", "1'b1"), module.get(bus, "err"), module.get(bus, "rty")]
        module.instance(
            "wishbone_master",
            {"Pipelined": int(bus.protocol == Protocol.PIPELINED)},
            **pins,
            stall_i=module.get(bus, "stall"),
            terminate_i=" || ".join(ends),
        )
    else:
        size_code = str(min(bus.data_bytes.bit_length() - 1, 2))
        module.drive(bus, awaddr=address, araddr=address, wdata=data, wstrb=strobes, wlast="1")
        module.drive(bus, awsize=size_code, arsize=size_code, awburst="1", arburst="1")
        for role in ("awvalid", "wvalid", "bready", "arvalid", "rready"):
            pins[f"{role}_o"] = module.output(bus, role)
        for role in ("awready", "wready", "bvalid", "arready", "rvalid"):
            pins[f"{role}_i"] = module.get(bus, role, "1'b1")
        module.instance("axi_master", {"Salt": 0}, **pins, write_i="write")
    return finish, rdata


def _sram_address(module: Module, bus: Bus, role: str) -> str:
    """Bit 23 is set for every address outside the banks."""
    address = module.net("address", bus.pins[role].bits + 32)
    shift = module.connections.address_shift(bus)
    module.lines.append(f"assign {address} = {module.get(bus, role)} << {shift};")
    return f"{{{address} >> 23 != 0, {address}[22:0]}}"


def _connect_axi_master(module: Module, bus: Bus, request: str, response: str) -> None:
    id_bits = bus.pins[f"{request}id"].bits if f"{request}id" in bus.pins else 1
    parameters = {"Bytes": bus.data_bytes, "IdBits": id_bits, "Salt": 0}
    pins = {
        f"{request}valid_i": module.get(bus, f"{request}valid"),
        f"{request}ready_o": module.output(bus, f"{request}ready"),
        f"{request}addr_i": _sram_address(module, bus, f"{request}addr"),
        f"{request}len_i": module.get(bus, f"{request}len"),
        f"{request}size_i": module.get(bus, f"{request}size", f"$clog2({bus.data_bytes})"),
        f"{request}burst_i": module.get(bus, f"{request}burst", "2'b01"),
        f"{request}id_i": module.get(bus, f"{request}id"),
        f"{response}valid_o": module.output(bus, f"{response}valid"),
        f"{response}ready_i": module.get(bus, f"{response}ready", "1'b1"),
        f"{response}resp_o": module.output(bus, f"{response}resp", 2),
        f"{response}id_o": module.output(bus, f"{response}id", id_bits),
    }
    if request == "ar":
        pins["rdata_o"] = module.output(bus, "rdata", 8 * bus.data_bytes)
        pins["rlast_o"] = module.output(bus, "rlast")
    else:
        parameters["Lite"] = int(bus.protocol == Protocol.AXIL)
        pins["wvalid_i"], pins["wready_o"] = module.get(bus, "wvalid"), module.output(bus, "wready")
        pins["wdata_i"], pins["wstrb_i"] = module.get(bus, "wdata"), module.get(bus, "wstrb", "'1")
    bridge = "axi_read_slave" if request == "ar" else "axi_write_slave"
    module.instance(bridge, parameters, **pins, **module.memory_pins())


def connect_master(module: Module, bus: Bus) -> None:
    if bus.protocol in (Protocol.AXI, Protocol.AXIL):
        for request, response in (("aw", "b"), ("ar", "r")):
            if f"{request}valid" in bus.pins:
                _connect_axi_master(module, bus, request, response)
        return
    is_apb = bus.protocol == Protocol.APB
    roles = "cyc stb we adr sel wdata rdata ack err"
    if is_apb:
        roles = "psel penable pwrite paddr pstrb pwdata prdata pready pslverr"
    cyc, stb, we, adr, sel, wdata, rdata, ack, err = roles.split()
    terminate, error = module.net("terminate"), module.net("error")
    has_err = err in bus.pins and not is_apb
    module.drive(bus, **{ack: f"{terminate} && !{error}" if has_err else terminate})
    module.drive(bus, **{err: f"{terminate} && {error}"})
    is_pipelined = bus.protocol == Protocol.PIPELINED
    if is_pipelined and "stall" not in bus.pins:
        is_pipelined = False  # it could not be made to wait
    module.instance(
        "wishbone_slave",
        {"Bytes": bus.data_bytes, "Pipelined": int(is_pipelined), "Salt": 0},
        cyc_i=module.get(bus, cyc, "1'b1"),
        stb_i=module.get(bus, stb, "1'b1"),
        we_i=module.get(bus, we),
        adr_i=_sram_address(module, bus, adr),
        sel_i=module.get(bus, sel, "'1"),
        dat_i=module.get(bus, wdata),
        stall_o=module.output(bus, "stall"),
        terminate_o=terminate,
        error_o=error,
        dat_o=module.output(bus, rdata, 8 * bus.data_bytes),
        **module.memory_pins(),
    )


def _connect_source(module: Module, bus: Bus, **pins: str) -> str:
    """Returns the stream's ready signal, as does sink()."""
    keep, ready = module.output(bus, "tkeep", bus.data_bytes), module.get(bus, "tready", "1'b1")
    module.drive(bus, tstrb=keep)
    module.instance(
        "stream_source",
        {"Bytes": bus.data_bytes, "Salt": 0},
        hold_i="hold_sources",
        last_i="wdata[31]",
        tvalid_o=module.output(bus, "tvalid"),
        tready_i=ready,
        tdata_o=module.output(bus, "tdata", 8 * bus.data_bytes),
        tkeep_o=keep,
        tlast_o=module.output(bus, "tlast"),
        **pins,
    )
    return ready


def _connect_sink(module: Module, bus: Bus, filling: list[str], **pins: str) -> str:
    size = bus.data_bytes
    data, keep, last = module.net("data", 8 * size), module.net("keep", size), module.net("last")
    marks = bus.pins.get("tkeep") or bus.pins.get("tstrb")
    given = module.slice(marks) if marks and marks.bits >= size else f"{{{size}{{1'b1}}}}"
    beat = (
        f"{{1'({module.get(bus, 'tlast')}), {size}'({given}), "
        f"{8 * size}'({module.get(bus, 'tdata')})}}"
    )
    valid, ready = module.get(bus, "tvalid"), module.output(bus, "tready")
    accepts = ready
    if "tready" in bus.pins:
        module.lines.append(f"assign {{{last}, {keep}, {data}}} = {beat};")
    else:
        queued, accepts = module.net("queued"), module.net("accepts")
        filling.append(module.net("filling"))
        module.instance(
            "stream_queue",
            {"Width": 9 * size + 1},
            **CORE_DOMAIN,
            valid_i=valid,
            ready_o=accepts,
            beat_i=beat,
            filling_o=filling[-1],
            valid_o=queued,
            ready_i=ready,
            beat_o=f"{{{last}, {keep}, {data}}}",
        )
        valid = queued
    module.instance(
        "stream_sink",
        {"Bytes": size, "Salt": 0},
        tvalid_i=valid,
        tready_o=ready,
        tdata_i=data,
        tkeep_i=keep,
        tlast_i=last,
        **pins,
    )
    return accepts


def connect_streams(module: Module) -> dict[str, str]:
    """Returns the stream pins of rc1000_registers."""
    count = max(len(module.connections.streams), 1)
    start, stop = module.net("stream_start", count), module.net("stream_stop", count)
    filling: list[str] = []
    done, results, valid, transfers, blocked = [], [], [], [], []
    for number, bus in enumerate(module.connections.streams):
        done.append(module.net("done"))
        results.append(module.net("result", 32))
        pins = module.memory_pins() | {"start_i": f"{start}[{number}]", "word_i": "stream_word"}
        pins |= {"bytes_i": "wdata[22:0]", "result_o": results[-1], "done_o": done[-1]}
        valid.append(module.get(bus, "tvalid"))
        if bus.is_master:
            ready = _connect_sink(module, bus, filling, stop_i=f"{stop}[{number}]", **pins)
            blocked.append(f"{valid[-1]} && !{ready}")
        else:
            ready = _connect_source(module, bus, **pins)
        transfers.append(f"{valid[-1]} && {ready}")
        _monitor(module, bus, channels_of(bus)[0], valid[-1], ready)
    module.lines.append(f"assign hold_sources = {joined(filling, '||', '0')};")
    return {
        "stream_word_o": "stream_word",
        "stream_start_o": start,
        "stream_stop_o": stop,
        "stream_done_i": concatenation(done),
        "stream_results_i": concatenation(results),
        "stream_offered_i": f"{joined(valid, '||', '0')} && !{joined(blocked, '||', '0')}",
        "stream_transfer_i": joined(transfers, "||", "1'b0"),
    }


def _monitor(module: Module, bus: Bus, channel: Channel, valid: str, ready: str) -> None:
    earlier = module.connections.buses[: module.connections.buses.index(bus)]
    number = sum(len(channels_of(one)) for one in earlier) + channels_of(bus).index(channel)
    fields = [f"{(f.pin.bits + 7) // 8 * 8}'({module.slice(f.pin)})" for f in channel.fields]
    module.lines.append("\n`ifndef SYNTHESIS\n")
    module.instance(
        "monitor",
        {"Channel": number, "Words": (channel.bits + 63) // 64},
        clk_i="vclk_i",
        enable_i="rst_ni && !reset",
        valid_i=valid,
        ready_i=ready,
        payload_i=concatenation(fields),
    )
    module.lines.append("\n`endif\n")


def add_monitors(module: Module, bus: Bus) -> None:
    for channel in channels_of(bus):
        valid = [module.get(bus, role) for role in channel.valid]
        ready = joined([module.get(bus, role) for role in channel.ready], "||", "1'b1")
        if channel.name == "stray":
            request = [module.get(bus, role, "1'b1") for role in ("cyc", "stb")]
            valid, ready = [*valid, f"!({' && '.join(request)})"], "1'b0"
        elif channel.name == "response":
            valid = [joined(valid, "||", ""), module.get(bus, "cyc", "1'b1")]
        elif bus.protocol == Protocol.APB:
            ready += f" && {module.get(bus, 'penable')}"
        elif channel.name == "request":
            ready = f"!{module.get(bus, 'stall')}"
        elif bus.protocol == Protocol.PIPELINED:
            ready = "1'b0"  # so that only the start and the end of a cycle are reported
        _monitor(module, bus, channel, joined(valid, "&&", "1'b0"), ready)
