"""A design gives the same bytes, times and waveform, whichever Verilator has built it.

By default this tests the build's own designs. .ci/verilators.sh names a folder of another
Verilator's in RC1000_OTHER_DESIGNS, and that version in RC1000_OTHER_VERILATOR.
"""

import json
import os
import re
import sys
from pathlib import Path

from harness import BUILD, CIPHER, ROOT, ProgramTest, openssl
from readers import Wave

OWN_AES = BUILD / "lib/rc1000/designs/aes.so"
OTHERS = os.environ.get("RC1000_OTHER_DESIGNS")
DESIGNS = Path(OTHERS) if OTHERS else BUILD / "tests/rtl/verilators"
AES = DESIGNS / "aes.so" if OTHERS else OWN_AES
REQUEST = DESIGNS / "design_sampled.verilated.json"
WITH_SHORTCUTS = ("5.006", "5.020", "5.032", "5.052")
WITH_READ_ASSERT = ("5.032", "5.052")  # older versions need no help with assertions
# Without shortcuts, every edge goes through the model's public eval().
ALL_MODES = [
    (f"--fidelity={fidelity}", f"--set=simulation.shortcuts={shortcuts}")
    for fidelity in ("cycle", "pin")
    for shortcuts in ("true", "false")
]
EDGES, URANDOM, RANGE, SEEDED, FATAL = range(1, 6)  # as in scheduling.sv


def splitmix64(state):
    while True:
        state = bits = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


def build_note(design):
    """The version of Verilator, and the shortcuts of the datapath and of the RTL shell."""
    pattern = rb"Verilator ([\d.]+), Vdesign \[(.*?)\], Vshell \[(.*?)\]"
    return [part.decode() for part in re.search(pattern, design.read_bytes()).groups()]


class VerilateTest(ProgramTest):
    def verilate(self, logic="", source=None, **changes):
        """Adds logic to scheduling.sv, and returns its generated header. Compiles nothing."""
        source = source or (ROOT / "tests/rtl/scheduling.sv").read_text()
        self.write("scheduling.sv", source.replace("endmodule", f"{logic}\nendmodule").encode())
        changes |= {"sources": [f"{self.folder}/scheduling.sv"], "out": f"{self.folder}/out"}
        request = json.loads(REQUEST.read_text()) | {"parameters": []} | changes
        self.write("request.json", json.dumps(request).encode())
        self.shell(
            '"$PYTHON" -B -m rc1000_verilate request.json 2>messages || ! cat messages >&2',
            PYTHON=sys.executable,
            PYTHONPATH=f"{ROOT}/cmake/package",
        )
        return self.folder / "out/this_design.h"


class Shortcuts(VerilateTest):
    def test_a_tested_version_has_the_shortcuts_that_the_rtl_allows_and_any_other_has_none(self):
        version = os.environ.get("RC1000_OTHER_VERILATOR") or build_note(AES)[0]
        # From 5.052 there is no one function that runs every scheduling region.
        direct = "" if version == "5.052" else "direct-eval "
        for design, datapath, shell in (
            (AES, "direct-eval skip-fall direct-rise", "direct-eval skip-fall"),
            (DESIGNS / "falling_edge.so", "direct-eval", "direct-eval skip-fall"),
            (DESIGNS / "asynchronous.so", "direct-eval skip-fall", "direct-eval skip-fall"),
            (DESIGNS / "sampled.so", f"{direct}skip-fall", f"{direct}skip-fall"),
        ):
            # The shell always has assertions, and so have these two datapaths.
            asserts = design.stem in ("aes", "sampled")
            last = " snapshot read-assert" if version in WITH_READ_ASSERT else " snapshot"
            shortcuts = [datapath + (last if asserts else " snapshot"), shell + last]
            expected = shortcuts if version in WITH_SHORTCUTS else ["", ""]
            self.assertEqual(build_note(design), [version, *expected], design.name)

    def test_state_outside_the_models_plain_variables_disables_snapshots(self):
        for logic in (
            'string s; always @(posedge clk_i) s <= {s, "x"}; final $display(s);',
            "int q[$]; always @(posedge clk_i) q.push_back(1); final $display(q.size());",
            'int f, n; initial f = $fopen("in", "r"); always @(posedge clk_i) n = $fgetc(f);',
            'import "DPI-C" function void count(); always @(posedge clk_i) count();',
        ):
            self.assertNotIn("snapshot", " ".join(build_note(self.verilate(logic))), logic)

    def test_rtl_that_controls_its_assertions_keeps_verilators_calls(self):
        if build_note(AES)[0] not in WITH_READ_ASSERT:
            self.skipTest("this version does not use read-assert")
        logic = "always @(posedge clk_i) if (busy_q) $assertoff; else assert (in_valid_i);"
        version, *found = build_note(self.verilate(logic))
        # Verilator 5.032 generates no code for $assertoff, so its assertions are always enabled.
        self.assertEqual(["read-assert" in names for names in found], [version == "5.032"] * 2)

    def test_logic_that_needs_more_of_eval_disables_the_shortcuts(self):
        has_rise = build_note(AES)[0] in WITH_SHORTCUTS
        self.assertEqual("direct-rise" in build_note(self.verilate())[1], has_rise)
        strobe = 'always @(posedge clk_i) $strobe("%d", rises_q);'
        self.assertNotIn("direct-rise", build_note(self.verilate(strobe))[1])
        for logic in (
            "event e; always @(posedge clk_i) if (busy_q) -> e; else $display(e.triggered);",
            "class C; int n; endclass C c; always @(posedge clk_i) c = new; final $display(c.n);",
        ):
            version, *found = build_note(self.verilate(logic))
            self.assertEqual(found, ["", "read-assert" * (version in WITH_READ_ASSERT)], logic)

    def test_an_untested_version_has_no_shortcuts_even_if_its_code_looks_the_same(self):
        real = json.loads(REQUEST.read_text())["verilator"]
        version = f"{float(build_note(AES)[0]) + 0.001:.3f}"  # releases have even numbers
        later = f'[ "$1" = --version ] && echo "Verilator {version} devel" || exec "{real}" "$@"'
        self.with_programs(verilator=later)
        header = self.verilate(verilator=f"{self.folder}/bin/verilator")
        self.assertEqual(build_note(header), [version, "", ""])
        # The edge that a reset has at time 0 is not a shortcut, so every version needs it.
        initial_edges = r"#include <\w+___024root\.h>|model\.rootp->__Vtrigr?prev\w+ \^?= 1;"
        self.assertNotIn("root", re.sub(initial_edges, "", header.read_text()))


class Aes(ProgramTest):
    def times(self, design, *options):
        report = self.json("run", f"--design={design}", *options)
        self.assertIs(report["verified"], True)
        return report["simulated_s"], report["devices"]

    def test_the_papers_job_has_the_rates_of_the_readme_at_cycle_and_pin(self):
        for fidelity in ("cycle", "pin"):
            _, [fpga] = self.times(AES, f"--fidelity={fidelity}")
            rates = [f"{fpga[f'{which}_transfers_mibps']:.1f}" for which in ("with", "without")]
            self.assertEqual(rates, ["199.9", "1035.7"])

    def test_every_mode_gives_openssls_bytes_and_the_same_times(self):
        plain = os.urandom(100_003)
        self.write("in", plain)
        job = (*CIPHER, "--in=in", "--out=out", "--set=fpga.memory_clock=11MHz")
        end, [expected] = self.times(OWN_AES, *job, "--set=simulation.shortcuts=false")
        for mode in ALL_MODES:
            with self.subTest(mode):
                fidelity = mode[0].split("=")[1]
                self.assertEqual(
                    self.times(AES, *job, *mode), (end, [expected | {"fidelity": fidelity}])
                )
                self.assertEqual(self.read("out"), openssl(plain))

    def test_its_waveform_has_the_same_changes(self):
        def waveform_of(design, fidelity):
            recording = ("--wave=run.fst", "--wave-trigger=lane-start", "--wave-after=3us")
            self.succeed("run", "--size=4KiB", f"--design={design}", fidelity, *recording)
            return Wave(self.folder / "run.fst").changes

        for fidelity in ("--fidelity=cycle", "--fidelity=pin"):
            own, other = waveform_of(OWN_AES, fidelity), waveform_of(AES, fidelity)
            # Versions differ in the variables of functions and loops that they show.
            names = [name for name in own if re.search(r"_[ioq]$", name)]
            self.assertGreater(sum(len(own[name]) > 2 for name in names), 100)
            self.assertEqual([name for name in names if other.get(name) != own[name]], [])

    def test_it_carries_the_verilog_of_every_module_for_synthesis(self):
        for module in ("rc1000_fpga", "shell_top", "aes_datapath", "aes_core", "word_queue"):
            self.assertRegex(AES.read_bytes(), rf"\nmodule {module}\b".encode(), module)


class Scheduling(ProgramTest):
    def run_on(self, design, kinds, *options):
        self.write("in", b"".join((kind << 120 | 42).to_bytes(16) for kind in kinds))
        job = ("run", f"--design={DESIGNS / design}.so", "--in=in", "--out=out")
        return self.rc1000(*job, *options)

    def outputs(self, design, kinds, *options):
        result = self.run_on(design, kinds, *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        out = self.read("out")
        return [int.from_bytes(out[at : at + 16]) for at in range(0, len(out), 16)]

    def test_a_falling_edge_and_a_sampled_value_are_seen_in_every_mode(self):
        # At the last count of 9, the falling edge has seen that 9, and $past is two cycles behind.
        for mode in ALL_MODES:
            self.assertEqual(
                self.outputs("falling_edge", [EDGES] * 3, *mode), [9 << 16 | 109 << 8] * 3
            )
            self.assertEqual(self.outputs("sampled", [EDGES] * 3, *mode), [9 << 16 | 7] * 3)

    def test_a_late_trigger_shows_the_same_from_a_snapshot_as_from_a_whole_replay(self):
        def waveform(design, mode):
            recording = ("--wave=w.vcd", "--wave-trigger=diagnostic", "--wave-before=30us")
            result = self.run_on(design, [URANDOM, EDGES] * 1500 + [FATAL], *mode, *recording)
            self.assertEqual(result.returncode, 1, result.stderr)
            changes = Wave(self.folder / "w.vcd").changes
            return {name: changes[name] for name in changes if re.search(r"_[ioq]$", name)}

        for design in ("sampled", "asynchronous"):
            for fast, plain in (ALL_MODES[:2], ALL_MODES[2:]):
                ours, expected = waveform(design, fast), waveform(design, plain)
                self.assertGreater(sum(len(changes) > 100 for changes in ours.values()), 5)
                self.assertEqual([n for n in expected if ours[n] != expected[n]], [], fast)

    def test_an_asynchronous_edge_acts_before_the_next_clock_in_every_mode(self):
        # A block takes a cycle to enter, 3 + 4 to count to 10 with its jump, and one to leave.
        self.write("in", bytes(16 * 1000))
        job = (
            "run",
            f"--design={DESIGNS}/asynchronous.so",
            "--in=in",
            "--set=fpga.core_clock=1MHz",
        )
        for mode in ALL_MODES:
            [device] = self.json(*job, *mode)["devices"]
            self.assertEqual(round(device["processing_s"] * 1e6 / 1000), 9, mode)

    def test_random_numbers_are_splitmix64_of_the_seed(self):
        for seed, mode in enumerate(ALL_MODES, 1):
            own, of_seed_variable = splitmix64(seed), splitmix64(7)
            next(of_seed_variable)  # which is its next value
            expected = [next(own) % 2**32, next(of_seed_variable) % 2**32, 10 + next(own) % 11]
            options = (*mode, f"--set=seed={seed}")
            self.assertEqual(self.outputs("sampled", [URANDOM, SEEDED, RANGE], *options), expected)

    def test_a_fatal_gives_its_message_and_its_line(self):
        lines = (ROOT / "tests/rtl/scheduling.sv").read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "$fatal" in text)
        for mode in ALL_MODES:
            result = self.run_on("sampled", [EDGES, FATAL], *mode)
            self.assert_failure(result, f"scheduling.sv:{line}: Assertion failed in ")
            self.assertIn(b"block 42 is rejected", result.stderr)
