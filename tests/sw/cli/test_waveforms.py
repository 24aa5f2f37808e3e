"""--wave, as GTKWave's own tools read it."""

import itertools
import json
import re

from harness import BURSTY, KEY, NOT_AES, ProgramTest
from readers import Wave, column, sql

US = 10**6
CORE_PERIOD = 10**12 / 70e6
SLOW_BANKS = ("--size", "1KiB", "--set", "fpga.memory_clock=10MHz")

# FIPS 197, appendix B: the input, the state at the start of each round, and the output.
FIPS_STATES = [
    "3243f6a8885a308d313198a2e0370734",
    "193de3bea0f4e22b9ac68d2ae9f84808",
    "a49c7ff2689f352b6b5bea43026a5049",
    "aa8f5f0361dde3ef82d24ad26832469a",
    "486c4eee671d9d0d4de3b138d65f58e7",
    "e0927fe8c86363c0d9b1355085b8be01",
    "f1006f55c1924cef7cc88b325db5d50c",
    "260e2e173d41b77de86472a9fdd28b25",
    "5a4142b11949dc1fa3e019657a8c040c",
    "ea835cf00445332d655d98ad8596b0c5",
    "eb40f21e592e38848ba113e71bc342d2",
    "3925841d02dc09fbdc118597196a0b32",
]


class Waveforms(ProgramTest):
    def wave(self, *arguments, name="run.fst", command="run"):
        self.succeed(command, "--wave", name, *arguments)
        return Wave(self.folder / name)

    def state(self, kind, name):
        """Returns the number of a named state, from the GTKWave translation file."""
        lines = (self.folder / "run.states" / f"{kind}.txt").read_text().splitlines()
        pairs = (line.split(" ", 1) for line in lines if not line.startswith("#"))
        return {text: int(value) for value, text in pairs}[name]

    def rows(self, condition):
        query = f"SELECT * FROM transactions WHERE {condition} ORDER BY start_ps"
        return sql(self.folder / "run.db", query)

    def spans(self, condition):
        return [(row["start_ps"], row["end_ps"]) for row in self.rows(condition)]

    def test_the_round_states_of_the_fips_example_come_at_the_right_edges(self):
        job = (
            "--size=16",
            "--key",
            KEY,
            "--iv",
            FIPS_STATES[0],
            "--trace=run.db",
            "--trace-detail",
        )
        for name, narrowing in (("run.fst", ()), ("run.vcd", ("--wave-trigger", "lane0-start"))):
            wave = self.wave(*job, *narrowing, name=name)
            [(taken, _)] = self.spans("kind = 'block'")
            edges = [time for time in wave.times("fpga.core_clock", 1) if time >= taken]
            self.assertEqual(edges[0], taken)
            # The block is taken, a cycle adds key 0, and each round takes three more.
            for state, cycle in zip(FIPS_STATES, [0, *range(1, 32, 3)], strict=True):
                times = wave.times("g_lane[0].u_core.state_q", int(state, 16))
                self.assertEqual(times, [edges[cycle]], state)
                self.assertAlmostEqual(times[0] - taken, cycle * CORE_PERIOD, delta=1)

    def test_the_clocks_keep_their_rates_and_the_rtl_sees_the_core_clock(self):
        wave = self.wave("--size=64", "--wave-trigger=lane-start")
        for clock, megahertz in (("memory_clock", 33), ("core_clock", 70)):
            edges = wave.times(f"fpga.{clock}", 1)[1:]
            for before, after in itertools.pairwise(edges):
                self.assertAlmostEqual(after - before, US / megahertz, delta=1)
            self.assertAlmostEqual(len(edges), 22 * megahertz, delta=2)
        self.assertEqual(wave["aes_datapath.clk_i"], wave["fpga.core_clock"])

    def test_fst_and_vcd_contain_same_changes(self):
        job = ("--size=256", "--wave-trigger=lane-start")
        self.assertEqual(self.wave(*job).changes, self.wave(*job, name="run.vcd").changes)

    def test_window_or_trigger_matches_part_of_full_waveform(self):
        scope = "--wave-scope=pci,plx,control,bank*,lane*,*_clock,state_q,in_valid_i,clk_i"
        job = (*SLOW_BANKS, scope, "--set=fpga.configuration_time=1us")
        whole = self.wave(*job)
        started = whole.times("lane2.running", 1)[0]
        stalled = whole.times("lane0.stall", 1)[0]
        [upload, download] = whole.spans("plx.interrupt", 1)[::2]
        dma = whole["dma0.state"][1][0]
        cases = [(("--wave-trigger=lane2-start",), started - 2 * US, started + 20 * US)]
        for trigger, time in (("stall", stalled), ("dma-start", dma), ("interrupt", upload[0])):
            options = (f"--wave-trigger={trigger}", "--wave-before=15us", "--wave-after=3us")
            cases.append((options, time - 15 * US, time + 3 * US))
        later = ("--wave-trigger=interrupt", f"--wave-window={download[0] - US}ps..")
        cases.append((later, download[0] - 2 * US, download[0] + 20 * US))
        for start in range(dma, download[1], 7_654_321):
            cases.append(((f"--wave-window={start}ps+3us",), start, start + 3 * US))

        for options, start, end in cases:
            piece = self.wave(*job, *options, name="piece.fst")
            self.assertEqual((piece.start, piece.end), (start, end), options)
            for name, changes in whole.cut(start, end).items():
                # Between accesses, these signals keep the values of the last recorded access.
                stale = re.search(r"(pci|bank\d)\.(address|data)$", name)
                if stale and piece.changes[name][0] != changes[0]:
                    self.assertEqual(
                        piece.changes[name][2:],
                        changes[len(changes) + 2 - len(piece.changes[name]) :],
                    )
                else:
                    self.assertEqual(piece.changes[name], changes, (options, name))

    def assert_equals_its_window(self, piece, *job):
        """A window merges no bursts and needs no replica, so it is the reference for a trigger."""
        window = self.wave(*job, f"--wave-window={piece.start}ps..{piece.end}ps", name="window.fst")
        for name, expected in window.changes.items():
            changes = piece.changes[name]
            if re.search(r"(pci|bank\d)\.(address|data)$", name):  # meaningless until an access
                changes, expected = changes[1:], expected[1:]
            self.assertEqual(changes, expected, name)

    def test_a_trigger_shows_each_of_the_dma_bursts_that_were_merged_before_it(self):
        scope = "--wave-scope=pci,plx,bank*"
        for local_clock in ("33MHz", "10MHz"):  # the slow one limits the bursts
            job = ("--size=70001", scope, f"--set=pci.local_clock={local_clock}")
            self.succeed("run", *job[::2], "--trace=run.db")
            for start, _ in self.spans("kind = 'dma'"):
                trigger = ("--wave-trigger=interrupt", f"--wave-window={start}ps..")
                piece = self.wave(*job, *trigger, "--wave-before=300us")
                self.assertGreater(len(piece["dma0.bytes_left"]), 100)
                self.assert_equals_its_window(piece, *job)

    def test_a_trigger_that_misses_its_window_shows_the_rtl_at_the_end_of_it(self):
        self.succeed("run", "--size=256KiB", "--trace=run.db")
        middle = sum(self.spans("kind = 'lane'")[0]) // 2
        for fidelity in ("cycle", "pin"):
            job = ("--size=256KiB", f"--fidelity={fidelity}")
            trigger = ("--wave-trigger=stall", f"--wave-window={middle}ps+100us")
            result = self.rc1000("run", *job, "--wave=run.fst", *trigger)
            self.assert_one_line(result, 0, "never fired")
            piece = Wave(self.folder / "run.fst")
            self.assertEqual((piece.start, piece.end), (middle + 118 * US, middle + 120 * US))
            self.assertGreater(len(piece["g_lane[0].u_core.state_q"]), 100)
            self.assert_equals_its_window(piece, *job)

    def test_a_card_that_is_ahead_keeps_its_history_for_the_trigger_of_another(self):
        job = ("--size=16KiB", "--set=pci.cards=2", "--set=fpga.memory_clock=10MHz")
        job += ("--wave-scope=fpga",)
        piece = self.wave(*job, "--wave-trigger=stall")
        self.assert_equals_its_window(piece, *job)

    def test_a_last_instant_without_a_clock_edge_has_the_values_of_the_rtl(self):
        for fidelity in ("cycle", "pin"):
            job = ("--size=64", f"--fidelity={fidelity}", "--wave-scope=state_q,core_clock")
            whole = self.wave(*job, "--set=fpga.configuration_time=1us", name="whole.fst")
            for options in (
                ("--wave-trigger=stall", "--wave-before=0us"),
                ("--wave-trigger=stall", "--wave-before=1ns"),
                ("--wave-window=1s..",),
            ):
                piece = self.wave(*job, "--set=fpga.configuration_time=1us", *options)
                self.assertEqual(piece.changes, whole.cut(piece.start, piece.end), options)

    def test_model_signals_agree_with_trace(self):
        scope = "--wave-scope=pci,plx,bank*,lane*,gpu"
        wave = self.wave(*SLOW_BANKS, scope, "--trace=run.db", "--trace-detail", command="compare")
        for signal, state, condition in (
            ("plx.interrupt", 1, "kind = 'interrupt' AND component LIKE '%plx'"),
            ("gpu.interrupt", 1, "kind = 'interrupt' AND component LIKE '%gpu'"),
            ("gpu.compute_state", self.state("gpu_compute", "running"), "kind = 'kernel'"),
            ("gpu.copy_state", self.state("gpu_copy", "download"), "name = 'COPY_OUT'"),
            ("lane3.running", 1, "kind = 'lane' AND component LIKE '%3'"),
            ("pci.master", self.state("pci_master", "card"), "kind = 'burst' AND name = 'plx'"),
            (
                "bank1.owner",
                self.state("bank_owner", "host"),
                "kind = 'handover' AND name = 'host' AND component LIKE '%1'",
            ),
            (
                "bank2.access",
                self.state("bank_access", "FPGA write"),
                "kind = 'sram' AND name = 'FPGA' AND action = 'write' AND component LIKE '%2'",
            ),
        ):
            merged = []  # accesses that follow each other without a gap are one span of a signal
            for start, end in self.spans(condition):
                merged.append(
                    (merged.pop()[0] if merged and merged[-1][1] == start else start, end)
                )
            self.assertTrue(merged, condition)
            self.assertEqual(wave.spans(signal, state), merged, signal)

        for burst in self.rows("kind = 'burst' AND address IS NOT NULL"):
            start = burst["start_ps"]
            self.assertEqual(wave.at("pci.address", start), burst["address"])
            self.assertEqual(wave.at("pci.phase", start), self.state("pci_phase", "address"))
            self.assertEqual(wave.at(f"pci.{burst['name']}_grant", start), 1)
            self.assertEqual(wave.at(f"pci.{burst['name']}_request", start), 1)
        crossings = self.spans("kind = 'crossing' AND component LIKE '%lane0.to_core'")
        for time, level in wave["lane0.to_core_level"]:
            self.assertEqual(level, sum(start <= time < end for start, end in crossings))

    def test_fifo_flags_and_stalls_match_rtl_ports(self):
        for design, top, kinds in (
            ("aes", "aes_datapath", ["starved"]),
            (BURSTY, "bursty", ["starved", "blocked"]),
        ):
            scope = f"--wave-scope=*_clock,lane0,{top}.*_i,{top}.*_o"
            self.rc1000(
                "run", *SLOW_BANKS, "--design", design, "--trace=run.db", "--wave=run.fst", scope
            )
            wave = Wave(self.folder / "run.fst")
            [run] = self.rows("kind = 'lane' AND component LIKE '%0'")
            counted, taken = {"starved": 0, "blocked": 0}, 0
            for edge in wave.times("fpga.core_clock", 1):
                if not run["start_ps"] + US // 10 < edge <= run["end_ps"]:
                    continue
                in_valid, in_ready, out_valid, out_ready = (
                    wave.at(f"{top}.{port}", edge - 1) & 1
                    for port in ("in_valid_i", "in_ready_o", "out_valid_o", "out_ready_i")
                )
                self.assertEqual(wave.at("lane0.to_core_empty", edge - 1), 1 - in_valid)
                self.assertEqual(wave.at("lane0.from_core_full", edge - 1), 1 - out_ready)
                starved = in_ready and not in_valid and 0 < taken < run["bytes"] // 16
                blocked = out_valid and not out_ready
                self.assertEqual(wave.at("lane0.stall", edge - 1), 2 if blocked else int(starved))
                counted["starved"] += starved
                counted["blocked"] += blocked
                taken += in_valid and in_ready
            details = json.loads(run["details"])
            self.assertEqual([name for name in counted if counted[name] > 0], kinds)
            self.assertEqual(counted, {name: details[f"{name}_cycles"] for name in counted})

    def test_a_scope_leaves_everything_else_out(self):
        wave = self.wave("--size=16", "--wave-scope", "Lane2, g_lane[2].u_core.state_q")
        others = {name for name in wave.changes if ".fpga.lane2." not in name}
        self.assertEqual(others, {"node0.board.fpga.aes_datapath.g_lane[2].u_core.state_q"})

    def test_gtkwave_save_file_has_groups_valid_signals_and_rtl_state_names(self):
        wave = self.wave("--size=1KiB", "--wave-trigger=lane2-start")
        lines = (self.folder / "run.gtkw").read_text().splitlines()
        signals = [re.sub(r"\[\d+:0\]$", "", line) for line in lines if line.startswith("node0")]
        self.assertLessEqual(set(signals), set(wave.changes))
        self.assertLessEqual(
            {name for name in wave.changes if "aes_datapath" not in name}, set(signals)
        )
        unfolded = [title for flags, title in itertools.pairwise(lines) if flags == "@800200"]
        self.assertEqual(
            unfolded[:5], ["-fpga", "-g_lane[2].u_core", "-g_lane[2].u_ctr", "-lane2", "-bank2"]
        )
        semaphore = lines.index("node0.board.fpga.lane2.semaphore[1:0]")
        self.assertTrue(
            lines[semaphore - 1].endswith(str(self.folder / "run.states/semaphore.txt"))
        )
        for name in ("Idle", "AddKey", "SubShift", "Mix", "Done"):
            self.assertEqual(
                self.state("aes_core_phase", name), wave.at(f"g_lane[0].u_core.{name}", wave.end)
            )

    def test_diagnostic_trigger_captures_input_that_stopped_rtl(self):
        self.write("in", bytes(4096) + bytes.fromhex("dead0001") + bytes(12))
        job = ("--design", NOT_AES, "--in=in", "--key", KEY, "--iv", KEY, "--trace=run.db")
        result = self.rc1000("run", *job, "--wave=run.fst", "--wave-trigger=diagnostic")
        self.assert_one_violation(result, 1, "a poisoned block")
        self.assertTrue(Wave(self.folder / "run.fst").times("not_aes.in_data_i", 0xDEAD0001 << 96))
        self.assertEqual(
            column(self.folder / "run.db", "SELECT value FROM run WHERE key = 'state'"), ["failed"]
        )

    def test_unreached_trigger_or_window_gives_warning(self):
        for option, text in (
            ("--wave-trigger=stall", "never fired"),
            ("--wave-window=1s..", "before"),
        ):
            result = self.rc1000("run", "--size=1KiB", "--wave=run.fst", option)
            self.assert_one_line(result, 0, text)
            wave = Wave(self.folder / "run.fst")
            self.assertEqual(wave.at("lane0.blocks_written", wave.end), 16)

    def test_pre_trigger_time_spans_design_reload(self):
        self.driver("reload", "aes", env={"RC1000_WAVE": "whole.fst"})
        narrowing = "wave.trigger=interrupt,wave.before=50us"
        self.driver("reload", "aes", env={"RC1000_WAVE": "run.fst", "RC1000_SET": narrowing})
        piece = Wave(self.folder / "run.fst")
        whole = Wave(self.folder / "whole.fst").cut(piece.start, piece.end)
        name = "node0.board.fpga.aes_datapath.clk_i"
        self.assertGreater(len(whole[name]), 2 * 70 * 45)
        self.assertEqual(piece.changes[name], whole[name])

    def test_a_second_design_with_the_same_top_module_gets_a_scope_of_its_own(self):
        self.driver("reload", NOT_AES.with_name("aes_two_lanes.so"), env={"RC1000_WAVE": "run.fst"})
        wave = Wave(self.folder / "run.fst")
        last = wave["fpga.aes_datapath.clk_i"][-1][0]
        self.assertGreater(wave.times("design2.aes_datapath.clk_i", 1)[0], last)

    def test_signals_of_second_design_start_after_first_design_ends(self):
        for name in ("run.fst", "run.vcd"):
            result = self.driver("reload", NOT_AES, env={"RC1000_WAVE": name})
            self.assertEqual(result.returncode, 0, result.stderr)
            wave = Wave(self.folder / name)
            [_, (loaded, _)] = wave.spans("fpga.configured", 1)
            self.assertLess(wave["aes_datapath.clk_i"][-1][0], loaded)
            edges = wave.times("fpga.not_aes.clk_i", 1)
            self.assertAlmostEqual(sum(edge > loaded for edge in edges), 2 * 70, delta=2)
