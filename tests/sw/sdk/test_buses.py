"""Bus designs on the board, through rc1000.Board. The design is tests/rtl/every_bus.sv.

.ci/verilators.sh also runs these tests on a design from each other version of Verilator.
"""

import contextlib
import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, SANITIZER_PRELOAD, ProgramTest
from readers import Wave

if SANITIZER_PRELOAD and "LD_PRELOAD" not in os.environ:
    os.execve(sys.executable, sys.orig_argv, os.environ | SANITIZER_PRELOAD)
os.environ["RC1000_PREFIX"] = str(BUILD)
sys.path.insert(0, str(ROOT / "sw/python"))
import rc1000
from rc1000 import MS, NS, US
from rc1000 import constants as c

DESIGN = (
    Path(os.environ.get("RC1000_OTHER_DESIGNS", BUILD / "tests/rtl/verilators")) / "every_bus.so"
)
FINDS_IDLE = b"find-idle" in DESIGN.read_bytes()
LITE, FULL, CLASSIC, PIPELINED, APB = (n << 28 for n in range(5))
AXI_MASTER, WISHBONE_MASTER, PIPELINED_MASTER, APB_MASTER = range(4)
BEAT_BYTES = (8, 2, 4, 1)
BUGS = dict(re.findall(r"(\w+) = (\d+)[,;]", (ROOT / "tests/rtl/every_bus.sv").read_text()))
BANK = c.RC1000_CARD_BANK_BYTES
# Each gives different timing on every bus.
CONDITIONS = (
    {},
    {"fpga.backpressure": "60%", "fpga.initial": "random", "seed": 3},
    {"fpga.core_clock": "7MHz", "fpga.memory_clock": "100MHz"},
    {"fpga.core_clock": "100MHz", "fpga.memory_clock": "5MHz"},
    {"fpga.core_clock": "66MHz", "fault.synchroniser_jitter": "30%"},
)


def noise(size, seed=1):
    return random.Random(seed).randbytes(size)


def copy(board, master, source, target, beats, size=3, burst=1):
    ports = {"master": master, "source": source, "target": target, "beats": beats}
    for name, value in (ports | {"size": size, "read_burst": burst}).items():
        board.set_port(name, value)
    board.pulse_port("start")
    board.wait_irq(10 * MS)


class BusTest(ProgramTest):
    @contextlib.contextmanager
    def board(self, settings=None, bug=None, **recordings):
        """Afterwards, self.errors has what the simulator printed."""
        self.errors = ""
        with tempfile.TemporaryFile("w+") as log:
            saved = os.dup(2)
            os.dup2(log.fileno(), 2)
            try:
                with rc1000.Machine(settings, **recordings) as machine:
                    self.node = machine.node()
                    board = rc1000.Board(machine)
                    board.load(DESIGN)
                    if bug:
                        board.set_port("bug", int(BUGS[bug]))
                    yield board
            finally:
                os.dup2(saved, 2)
                os.close(saved)
                log.seek(0)
                self.errors = log.read()

    def boards(self):
        """Yields a board under each of the conditions. Every rule is an error."""
        for settings in CONDITIONS:
            with self.subTest(settings), self.board(settings | {"check.all": "fail"}) as board:
                yield board

    def assert_violation(self, rule, pattern, action, settings=None, bug=None):
        with self.assertRaises(rc1000.RuleError) as caught, self.board(settings, bug) as board:
            action(board)
        self.assertEqual(caught.exception.rule, rule, self.errors)
        self.assertRegex(self.errors, rf"\Arc1000: error: .*{pattern}")
        self.assertRegex(self.errors, r"\n  fix: +\w")


class Slaves(BusTest):
    def test_each_slave_stores_words_at_its_own_offsets(self):
        for board in self.boards():
            places = [LITE + 4 * n for n in range(16)] + [FULL + 4 * n for n in range(16)]
            places += [base + 4 * n for base in (PIPELINED, APB) for n in range(7)]
            values = {place: random.Random(place).getrandbits(32) for place in places}
            values |= {CLASSIC + 4 * n: 0xA0 + n for n in range(7)}
            for place, value in values.items():
                board.write32(place, value)
            self.assertEqual({place: board.read32(place) for place in values}, values)

    def test_narrow_accesses_use_byte_lanes_and_far_offsets_move_the_window(self):
        with self.board() as board:
            for base in (LITE, FULL + 0x18):
                board.write32(base, 0x11223344)
                board.write8(base + 1, 0xAA)
                board.write16(base + 2, 0xBBCC)
                self.assertEqual((board.read32(base), board.read8(base + 3)), (0xBBCCAA44, 0xBB))
            far = [0x7FC, 0x800, 0x1FFC, 0x100]
            self.assertEqual([board.read32(offset) for offset in far], far)

    def test_an_access_costs_about_as_much_as_one_to_a_board_register(self):
        with self.board() as board, board.device.map_bar(c.RC1000_CARD_BAR_BOARD) as bar:

            def time_of(access):
                access()
                bar.read32(c.RC1000_BOARD_ID)
                start = self.node.now()
                for _ in range(100):
                    access()
                bar.read32(c.RC1000_BOARD_ID)
                return self.node.now() - start

            ordinary = time_of(lambda: bar.read32(c.RC1000_BOARD_ID))
            self.assertLess(time_of(lambda: board.read32(0)), 1.2 * ordinary)
            self.assertLess(time_of(lambda: board.write32(0, 1)), 0.25 * ordinary)

    def test_an_error_response_names_the_bus_and_the_programs_line(self):
        for offset, text in (
            (LITE + 0x80, "offset 0x80 on s_axil with DECERR"),
            (CLASSIC + 28, "offset 0x2000001c on wb with ERR"),
            (APB + 28, "offset 0x4000001c on apb_slave with SLVERR"),
        ):
            pattern = rf"the read of {text} \[bus-error, .*test_buses.py:\d+\]"
            self.assert_violation("bus-error", pattern, lambda board, at=offset: board.read32(at))
        self.assert_violation("bus-error", "write to .* SLVERR", lambda b: b.write32(0x80, 1))

    def test_an_unanswered_access_times_out_and_a_reset_recovers(self):
        with self.board() as board:
            with self.assertRaisesRegex(rc1000.RuleError, "but s_axil_rvalid has stayed low"):
                board.read32(0x84)
            with self.assertRaisesRegex(rc1000.RuleError, "until it is reset .* the read of"):
                board.read32(0)
            board.reset()
            self.assertEqual(board.read32(0x100), 0x100)
        pattern = "s_axil_awvalid has been high since .*, but s_axil_awready is low"
        self.assert_violation("bus-timeout", pattern, lambda board: board.write32(0x84, 0))

    def test_an_offset_outside_every_slave_is_reported_by_its_own_call(self):
        with self.board() as board:
            for access in (lambda: board.read32(0x2000), lambda: board.write32(FULL + 64, 0)):
                with self.assertRaisesRegex(rc1000.RuleError, "s_axil is at 0x0 to 0x1fff"):
                    access()
            with self.assertRaisesRegex(rc1000.RuleError, "beyond the 8 data bits of wb"):
                board.write8(CLASSIC + 1, 0)
            with self.assertRaisesRegex(rc1000.RuleError, "no byte strobes.* 8 bits .* all 32"):
                board.write8(APB + 1, 0)
            with self.assertRaisesRegex(rc1000.ArgumentError, "not a multiple of 4"):
                board.read32(2)

    def test_a_slave_that_breaks_its_protocol_is_reported(self):
        def check(bug, pattern, action, settings=None):
            self.assert_violation("bus-protocol", pattern, action, settings, bug)

        check("NoLast", "S00_AXI_RLAST is low in beat 1", lambda board: board.read32(FULL))
        check("ExtraResponse", "o_pipe_ack is high, but no request", lambda b: b.read32(PIPELINED))
        twice = "wb_ack_o is high after the request has ended.*\n.*\n.*\n.*wishbone-pipelined:wb"
        check("AcknowledgesTwice", twice, lambda board: board.write32(CLASSIC, 1))

        def write_often(board):
            for _ in range(20):
                board.write32(0, 0)

        with self.board(bug="IgnoresReady") as board:
            write_often(board)  # only backpressure shows this bug
        check("IgnoresReady", "s_axil_bvalid dropped", write_often, {"fpga.backpressure": "50%"})


class Masters(BusTest):
    def test_each_master_copies_between_and_within_banks(self):
        for board in self.boards():
            for master, size in enumerate(BEAT_BYTES):
                source, target = master * BANK + 0x1000 + size, (3 - master // 2) * BANK + 0x8000
                data = noise(200 * size, master)
                board.upload(source, data)
                board.upload(target - 8, b"\xee" * (len(data) + 16))
                copy(board, master, source, target, 200)
                guard = b"\xee" * 8
                self.assertEqual(board.download(target - 8, len(data) + 16), guard + data + guard)

    def test_narrow_fixed_and_wrapping_bursts(self):
        data = noise(256)
        with self.board() as board:
            board.upload(0, data)
            for source, size, burst, expected in (
                (3, 0, 1, data[3:11]),
                (6, 1, 1, data[6:22]),
                (20, 2, 0, data[20:24] * 8),
                (0x68, 3, 2, data[0x68:0x80] + data[0x40:0x68]),
            ):
                copy(board, AXI_MASTER, source, BANK + (1 << size), 8, size, burst)
                self.assertEqual(board.download(BANK + (1 << size), len(expected)), expected)

    def test_a_master_waits_for_a_bank_that_the_host_holds(self):
        with self.board() as board, board.device.map_bar(c.RC1000_CARD_BAR_BOARD) as bar:
            board.upload(0, noise(64))
            bar.write32(c.RC1000_BOARD_BANK_REQUEST, 2)
            with self.assertRaises(rc1000.WaitTimeoutError):
                copy(board, AXI_MASTER, 0, BANK, 8)
            bar.write32(c.RC1000_BOARD_BANK_RELEASE, 2)
            board.wait_irq(MS)
            self.assertEqual(board.download(BANK, 64), noise(64))
        self.assertIn("waits for the banks 0x2, which the host holds", self.errors)

    def test_a_master_that_breaks_its_protocol_is_reported(self):
        for bug, arguments, pattern in (
            ("DropsValid", (AXI_MASTER, 0, BANK, 64), "m_axi_wvalid dropped with no transfer"),
            ("DropsValid", (WISHBONE_MASTER, 0, BANK, 4), "dbus_STB dropped"),
            ("DropsValid", (APB_MASTER, 0, BANK, 4), "m_psel dropped"),
            ("ChangesData", (AXI_MASTER, 0, BANK, 64), "m_axi_wdata changed from 0x.* to 0x"),
            ("ChangesData", (PIPELINED_MASTER, 0, BANK, 64), "burst_dat_o changed"),
            ("EarlyLast", (AXI_MASTER, 0, BANK, 4), "m_axi_wlast is high in beat 2 .* length of 4"),
            ("NoLast", (AXI_MASTER, 0, BANK, 4), "m_axi_wlast is low in beat 4"),
            ("WrongLanes", (AXI_MASTER, 0, BANK, 4, 1), "only the byte lanes 0 to 1"),
            ("NoSetup", (APB_MASTER, 0, BANK, 4), "no setup phase"),
            (None, (AXI_MASTER, 0xFF8, BANK, 2), "crosses the 4 KiB boundary at 0x1000"),
            (None, (AXI_MASTER, 0, BANK, 3, 3, 2), "is a WRAP burst of 3 beats"),
            (None, (AXI_MASTER, 0, BANK, 2, 4), "beats of 16 bytes, on a bus of 8"),
        ):

            def action(board, arguments=arguments):
                board.upload(0, noise(8192))
                copy(board, *arguments)

            with self.subTest(pattern):
                self.assert_violation("bus-protocol", pattern, action, bug=bug)

    def test_a_timeout_names_a_strobe_outside_a_cycle(self):
        with self.assertRaises(rc1000.WaitTimeoutError), self.board(bug="OmitsCycle") as board:
            copy(board, WISHBONE_MASTER, 0, BANK, 4)
        self.assertRegex(self.errors, "dbus_STB has been high since [0-9.]+us, but CYC is low")

    def test_an_address_outside_the_banks_gets_an_error_response(self):
        pattern = "the read of address 0x800000 on dbus is outside the banks"
        self.assert_violation("bus-error", pattern, lambda b: copy(b, 1, 4 * BANK, 0, 1))
        with self.board({"check.bus-error": "off"}) as board:
            board.upload(0, b"unchanged")
            copy(board, AXI_MASTER, 0, 1 << 31, 1)
            self.assertEqual(board.get_port("worst_response"), 3)
            self.assertEqual(board.download(0, 9), b"unchanged")

    def test_a_timeout_names_the_burst_that_lacks_data(self):
        with self.board(bug="OmitsBeat") as board, self.assertRaises(rc1000.WaitTimeoutError):
            board.upload(0, noise(64))
            copy(board, AXI_MASTER, 0, BANK, 4)
        self.assertRegex(self.errors, "address 0x200000 on m_axi began at .* 2 of its 4 beats")


class Streams(BusTest):
    def test_frames_of_any_length_may_shrink(self):
        for board in self.boards():
            for size in (*range(14), 1000, 70_001):
                data = bytes(byte if byte > 50 else 0 for byte in noise(size, size))
                self.assertEqual(board.stream(data), data.replace(b"\0", b""), size)

    def test_a_frame_may_grow_over_several_buffers(self):
        data = noise(6 * 30_000).replace(b"\0", b"\1")
        with self.board() as board:
            board.set_port("doubles", 1)
            doubled = b"".join(2 * data[at : at + 6] for at in range(0, len(data), 6))
            self.assertEqual(board.stream(data), doubled)

    def test_frames_are_queued_in_order_and_may_be_sent_and_received_in_parts(self):
        with self.board() as board:
            for part in (b"one", b"two, ", b"in ", b"parts"):
                board.send(part, "s_axis", last=not part.endswith(b" "))
            board.send(b"a" * 12, last=False)
            board.send(b"")
            board.drain()
            self.assertEqual(board.receive("m_axis"), b"one")
            self.assertEqual(board.receive(size=4) + b"|" + board.receive(), b"two,| in parts")
            self.assertEqual((board.receive(), board.receive(wait=False)), (b"a" * 12, b""))

    def test_a_stream_and_a_master_work_at_the_same_time(self):
        data = noise(200_000).replace(b"\0", b"\1")
        with self.board({"fpga.backpressure": "20%"}) as board:
            board.upload(0, data[:2048])
            board.send(data)
            copy(board, AXI_MASTER, 0, 2 * BANK, 256)
            self.assertEqual((board.receive(), board.download(2 * BANK, 2048)), (data, data[:2048]))
            board.upload(BANK - 1, b"x")
            with self.assertRaisesRegex(rc1000.BusyError, "has uploaded data there"):
                board.stream(b"y")

    def test_a_stalled_stream_times_out_with_its_reason(self):
        for bug, text in (
            ("TakesNoInput", "s_axis_tvalid has been high since .*, but s_axis_tready is low"),
            ("NoLast", "the frame on m_axis has had 2 beats, none with m_axis_tlast"),
        ):
            with self.board({"fpga.silence_limit": "2ms"}, bug) as board:
                self.assertRaises(rc1000.WaitTimeoutError, board.stream, b"twelve bytes")
            self.assertRegex(self.errors, text)

    def test_run_sends_a_file_and_names_the_limit(self):
        data = noise(600_000)
        self.write("in", data)
        job = ("run", f"--design={DESIGN}", "--in=in", "--out=out")
        [device] = self.json(*job, "--trace=run.db")["devices"]
        self.assertEqual(self.read("out"), data.replace(b"\0", b""))
        self.assertEqual((device["bytes_out"], device["limit"]), (len(self.read("out")), "PCI bus"))
        self.assertIn(b"PCI bus", self.succeed("trace", "summary", "run.db").stdout)

        small = ("run", f"--design={DESIGN}", "--size=30000")
        [device] = self.json(*small, "--set=fpga.memory_clock=2MHz")["devices"]
        self.assertEqual(device["limit"], "banks")
        self.assertAlmostEqual(device["processing_s"], 30000 / 4 / 2e6)
        self.assert_one_line(self.rc1000(*job, "--set=pci.cards=2"), 2, "cannot be shared")
        result = self.rc1000("encrypt", f"--design={DESIGN}", "--in=in", "--out=x", "--pass=pass:x")
        self.assert_one_line(result, 2, "does not declare AES")


class PortsAndInterrupts(BusTest):
    def test_a_wide_port_changes_in_one_cycle_and_keeps_its_value_through_a_reset(self):
        for board in self.boards():
            value = 1 << 199 | random.Random(5).getrandbits(199) | 1
            board.set_port("wide_in", value)
            self.assertEqual(board.get_port("torn_updates"), 0)
            board.reset()
            self.assertEqual(board.get_port("wide_in"), value)
            self.assertEqual(board.get_port("wide_out"), value ^ (1 << 200) - 1)

    def test_a_pulse_lasts_one_cycle(self):
        with self.board({"check.sram-never-written": "off"}) as board:
            board.set_port("beats", 1)
            for _ in range(3):
                board.pulse_port("start")
            self.assertEqual((board.get_port("starts"), board.get_port("start")), (3, 0))

    def test_a_wrong_name_or_value_is_an_error(self):
        with self.board() as board:
            for error, text, call in (
                (rc1000.NotFoundError, "no port called Bug; it has: start", ("Bug", 0)),
                (rc1000.ArgumentError, "starts is an output", ("starts", 0)),
                (rc1000.ArgumentError, "size is 8", ("size", 8)),
            ):
                self.assertRaisesRegex(error, text, board.set_port, *call)
            self.assertRaisesRegex(
                rc1000.ArgumentError, "do not fit", board.download, BANK, 4 * BANK
            )
            self.assertRaisesRegex(rc1000.BusyError, "already open", rc1000.Board, self.node)
            board.load("aes")
            self.assertRaisesRegex(rc1000.UnsupportedError, "needs a bus design", board.read32, 0)

    def test_a_level_interrupt_lasts_until_the_design_is_acknowledged(self):
        with self.board() as board:
            for waits in (2, 0):
                board.write32(0x40, 1)
                for _ in range(waits):
                    board.wait_irq(0)
                board.write32(0x40, 0)
                self.assertRaises(rc1000.WaitTimeoutError, board.wait_irq, 50 * US)

    def test_a_pulsed_interrupt_is_kept_until_it_is_awaited(self):
        with self.board() as board:
            board.upload(0, noise(8))
            board.set_port("beats", 1)
            board.pulse_port("start")
            self.node.delay(100 * US)
            board.wait_irq(0)
            self.assertRaises(rc1000.WaitTimeoutError, board.wait_irq, 50 * US)

    def test_random_initial_values_follow_the_seed(self):
        def initial(settings):
            with self.board(settings) as board:
                return board.get_port("never_reset"), board.read32(0)

        values = [initial({"fpga.initial": "random", "seed": seed}) for seed in (1, 2, 1)]
        self.assertEqual((initial({}), values[0]), ((0, 0), values[2]))
        self.assertTrue(all(a != b for a, b in zip(values[0], values[1], strict=True)))


class Simulation(BusTest):
    def work(self, board):
        board.upload(0, noise(512))
        board.write32(FULL + 20, 0x01020304)
        for master in range(4):
            copy(board, master, 0, BANK, 16)
            self.node.delay(master * 3 * US + 7 * NS)
        board.reset()
        return board.stream(b"a\0bc" * 500), board.download(BANK, 128), self.node.now()

    def test_shortcuts_and_recordings_change_no_byte_and_no_time(self):
        for settings in CONDITIONS[:2] + CONDITIONS[-1:]:
            results = []
            for more, recordings in (
                ({}, {}),
                ({"simulation.shortcuts": "false"}, {}),
                ({"wave.trigger": "interrupt"}, {"wave": self.folder / "w.fst"}),
                ({}, {"trace": self.folder / "t.db"}),
            ):
                with self.board(settings | more, **recordings) as board:
                    results.append(self.work(board))
            self.assertEqual(results[1:], results[:1] * 3)

    def test_the_seed_decides_the_stalls(self):
        def end_time(seed):
            with self.board({"fpga.backpressure": "80%", "seed": seed}) as board:
                return self.work(board)[2]

        self.assertEqual(end_time(1), end_time(1))
        self.assertNotEqual(end_time(1), end_time(2))

    def test_an_idle_design_is_not_evaluated(self):
        if not FINDS_IDLE:
            self.skipTest("this version of Verilator has no shortcuts")
        with self.board() as board:
            board.write32(0, 5)
            self.node.delay(100_000 * rc1000.S)  # which would take days to evaluate
            self.assertEqual(board.read32(0), 5)
            self.assertRaises(rc1000.DeadlockError, board.wait_irq)

    def test_polling_a_hung_design_reports_its_last_activity(self):
        limits = {"check.poll_limit": 1000, "fpga.silence_limit": "3ms"}
        for bug, state in ((None, "has been idle since [0-9.]+us"), ("Spins", "is running")):
            with self.assertRaises(rc1000.DeadlockError), self.board(limits, bug) as board:
                board.write32(4, 0)
                while board.read32(4) == 0:
                    pass
            state = state if FINDS_IDLE else "is running"
            self.assertRegex(self.errors, f"{state}; its last activity was a write on s_axil at 38")

    def test_polling_a_running_design_past_the_silence_limit_cites_the_poll(self):
        limit = {"fpga.silence_limit": "1ms"}
        with self.assertRaises(rc1000.DeadlockError), self.board(limit, "Spins") as board:
            board.write32(4, 0)
            while board.read32(4) == 0:
                pass
        self.assertRegex(self.errors, r"only polled the design for 1.*design-silent, .*buses.py")

    def test_the_trace_has_each_transaction_with_its_data_and_its_host_call(self):
        with self.board(trace=self.folder / "t.db") as board:
            self.work(board)
            self.node.set_secret(True)
            board.write32(0, 0xDEADBEEF)
        listing = self.json("trace", "list", "t.db", "--kind=bus")
        records = listing["transactions"] if isinstance(listing, dict) else listing

        def on(bus):
            return [each for each in records if each["component"].endswith(f".{bus}")]

        [write] = on("S00_AXI")
        self.assertEqual(write["details"]["enables"], "00f0")
        self.assertEqual(write["details"]["data"][8:16], "04030201")
        read, written = on("m_axi")
        self.assertEqual((read["action"], written["local_address"]), ("read", BANK))
        self.assertEqual(written["details"]["data"], noise(512)[:128].hex())
        self.assertEqual([len(on(bus)) for bus in ("dbus", "burst", "m")], [32] * 3)
        self.assertEqual(on("m_axis")[0]["details"]["data"], (b"abc" * 500).hex())
        self.assertNotIn("efbeadde", json.dumps(records))

        with rc1000.Trace(self.folder / "t.db") as trace:
            by_id = {each.id: each for each in trace.transactions()}
        for record, call in ((write, "board.write32("), (written, "board.pulse_port(")):
            origin = by_id[record["id"]]
            while origin.kind != "call":
                origin = by_id[origin.cause]
            line = Path(__file__).read_text().splitlines()[origin.details["line"] - 1]
            self.assertIn(call, line)

    def test_the_end_of_a_run_shows_the_same_with_and_without_snapshots(self):
        waveforms = []
        for shortcuts in ("true", "false"):
            settings = {"wave.trigger": "stall", "wave.before": "200us"}  # it never fires
            settings |= {"fpga.backpressure": "30%", "simulation.shortcuts": shortcuts}
            with self.board(settings, wave=self.folder / "w.vcd") as board:
                board.stream(bytes(range(256)) * 32)
                self.work(board)
            changes = Wave(self.folder / "w.vcd").changes
            waveforms.append({name: changes[name] for name in changes if "u_every_bus" in name})
        ours, expected = waveforms
        self.assertGreater(sum(len(changes) > 10 for changes in ours.values()), 10)
        self.assertEqual([name for name in expected if ours[name] != expected[name]], [])

    def test_the_save_file_opens_on_the_buses(self):
        with self.board({"wave.trigger": "interrupt"}, wave=self.folder / "w.vcd") as board:
            self.work(board)
        groups = re.findall(r"@800200\n-(.*)\n", (self.folder / "w.gtkw").read_text())
        self.assertEqual(groups[:3], ["s_axil", "S00_AXI", "wb"])
        self.assertIn("u_every_bus.m_axi_wdata[63:0]", (self.folder / "w.gtkw").read_text())
