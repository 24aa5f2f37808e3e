"""cocotb tests of rtl/bridges against independent bus models. test_bridges.py runs them in Icarus.

The design is a top module with only ports. A model drives its outputs, and this file is the board.
"""

import itertools
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge
from cocotbext import apb, axi
from cocotbext.wishbone.driver import WBOp, WishboneMaster

BANK = 1 << 21
BYTES = int(os.environ.get("DATA_BITS", 32)) // 8
SELECT, ADDRESS, START, RESULT, DONE = 0x10, 0x14, 0x18, 0x20, 0x0C
LAST = 1 << 31
test = cocotb.test(timeout_time=20, timeout_unit="ms")


class Board:
    def __init__(self, top):
        self.top, self.core, self.request = top, top.u_ports, 0
        self.memory = bytearray(random.randbytes(0x4000) * 512)

    async def start(self):
        top = self.top
        for pin in (top.rst_ni, top.host_req_i, top.bank_gnt_i, top.window_request_i):
            pin.value = 0
        top.sram_wait_states_i.value, top.sram_rdata_i.value = 0, 0
        top.stalls_i.value = random.getrandbits(32) << 16 | 20000
        Clock(top.mclk_i, 30, "ns").start()
        Clock(top.vclk_i, 14, "ns").start()
        await ClockCycles(top.mclk_i, 16)
        top.rst_ni.value = 1
        cocotb.start_soon(self.serve_banks())
        await ClockCycles(top.mclk_i, 8)
        return self.core.clk

    async def serve_banks(self):
        top, words = self.top, [0] * 4

        def part(pin, bank, bits):
            return int(str(pin.value)[::-1][bank * bits :][:bits][::-1], 2)

        while True:
            await FallingEdge(top.mclk_i)
            for bank in filter(lambda bank: part(top.sram_en_o, bank, 1), range(4)):
                assert part(top.bank_req_o, bank, 1) and part(top.bank_gnt_i, bank, 1)
                at = bank * BANK + 4 * part(top.sram_addr_o, bank, 19)
                for lane in range(4 * part(top.sram_we_o, bank, 1)):
                    if part(top.sram_be_o, 4 * bank + lane, 1):
                        self.memory[at + lane] = part(top.sram_wdata_o, 4 * bank + lane, 8)
                words[bank] = int.from_bytes(self.memory[at : at + 4], "little")
            top.sram_rdata_i.value = sum(word << 32 * bank for bank, word in enumerate(words))
            top.bank_gnt_i.value = top.bank_req_o.value

    async def access(self, address, value=None, bridge=False):
        top = self.top
        top.window_address_i.value, top.window_wdata_i.value = address, value or 0
        top.window_write_i.value, top.window_bridge_i.value = int(value is not None), int(bridge)
        top.window_enables_i.value = 15
        top.window_request_i.value = self.request = self.request ^ 1
        while top.window_done_o.value != self.request:
            await RisingEdge(top.mclk_i)
        return int(top.window_rdata_o.value) if value is None else None

    async def run_buffer(self, stream, address, command):
        for register, value in ((SELECT, stream), (ADDRESS, address), (START, command)):
            await self.access(register, value, bridge=True)
        while not await self.access(DONE, bridge=True):
            pass
        await self.access(DONE, 1 << stream, bridge=True)
        return await self.access(RESULT, bridge=True)


def pauses():
    return (random.random() < 0.3 for _ in itertools.count())


async def check_random_traffic(board, master, **choices):
    async def in_bank(bank):
        for _ in range(12):
            address, size = (
                bank * BANK + random.randrange(8000),
                random.randrange(1, 40 + 4 * BYTES),
            )
            options = {name: random.choice(values) for name, values in choices.items()}
            read = await master.read(address, size, **options)
            assert read.data == board.memory[address : address + size]
            around = slice(max(address - 70, 0), address + size + 70)
            expected = board.memory[around]
            expected[address - around.start : -70] = data = random.randbytes(size)
            assert (await master.write(address, data, **options)).resp == axi.AxiResp.OKAY
            assert board.memory[around] == expected

    for task in [cocotb.start_soon(in_bank(bank)) for bank in range(4)]:
        await task
    assert (await master.write(4 * BANK, b"x")).resp == axi.AxiResp.DECERR


@test
async def an_axi_master_reaches_the_banks(top):
    board = Board(top)
    clock = await board.start()
    master = axi.AxiMaster(axi.AxiBus.from_prefix(board.core, "m_axi"), clock)
    for channel in (master.write_if.w_channel, master.write_if.b_channel, master.read_if.r_channel):
        channel.set_pause_generator(pauses())
    await check_random_traffic(board, master, size=range(BYTES.bit_length()))


@test
async def an_axi_lite_master_reaches_the_banks(top):
    board = Board(top)
    clock = await board.start()
    master = axi.AxiLiteMaster(axi.AxiLiteBus.from_prefix(board.core, "m_axil"), clock)
    master.write_if.aw_channel.set_pause_generator(pauses())
    await check_random_traffic(board, master)


@test
async def a_pipelined_wishbone_master_reaches_the_banks(top):
    board = Board(top)
    master = WishboneMaster(board.core, "m_wb", await board.start(), width=32)
    words = [random.getrandbits(32) for _ in range(20)]
    await master.send_cycle([WBOp(BANK + 4 * n, word) for n, word in enumerate(words)])
    assert board.memory[BANK : BANK + 80] == b"".join(word.to_bytes(4, "little") for word in words)
    answers = await master.send_cycle([WBOp(BANK + 4 * n) for n in range(20)])
    assert [int(answer.datrd) for answer in answers] == words


@test
async def the_window_reaches_axi_and_apb_slaves(top):
    board = Board(top)
    clock = await board.start()
    memories = [
        axi.AxiRam(axi.AxiBus.from_prefix(board.core, "s_axi"), clock, size=4096),
        apb.ApbRam(apb.ApbBus.from_prefix(board.core, "s_apb"), clock, size=4096),
    ]
    memories[0].write_if.aw_channel.set_pause_generator(pauses())
    for number, memory in enumerate(memories):
        size = min(BYTES, 4) if number == 0 else 4
        for register in random.sample(range(1000), 20):
            value = random.getrandbits(8 * size)
            await board.access((number << 28) + 4 * register, value)
            assert memory.read(size * register, size) == value.to_bytes(size, "little")
            assert await board.access((number << 28) + 4 * register) == value


@test
async def frames_pass_both_ways(top):
    board = Board(top)
    clock = await board.start()
    sink = axi.AxiStreamSink(axi.AxiStreamBus.from_prefix(board.core, "s_axis"), clock)
    source = axi.AxiStreamSource(axi.AxiStreamBus.from_prefix(board.core, "m_axis"), clock)
    sink.set_pause_generator(pauses())
    source.set_pause_generator(pauses())
    for size in (1, 2, 3, BYTES, BYTES + 1, 3 * BYTES - 1, 301):
        await board.run_buffer(0, 0x100, size | LAST)
        assert (await sink.recv()).tdata == board.memory[0x100 : 0x100 + size]

        data, keep = random.randbytes(size), [random.getrandbits(1) for _ in range(size)]
        kept = bytes(itertools.compress(data, keep))
        await source.send(axi.AxiStreamFrame(data, tkeep=keep))
        assert await board.run_buffer(1, BANK, 4096) == len(kept) | LAST
        assert board.memory[BANK : BANK + len(kept)] == kept
