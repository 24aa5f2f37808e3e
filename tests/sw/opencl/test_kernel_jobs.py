"""`--kernel` in run, compare and sweep, and the model's response to a kernel's properties."""

import csv
import io
import os
import random

from harness import BUILD, CIPHER, ROOT, ROT13, SANITIZER_PRELOAD, ProgramTest, openssl

HEAD = "kernel void k(global const uchar* in, global uchar* out, uint bytes) {\n"
WORDS = "global const uint* from = (global const uint*)in; global uint* to = (global uint*)out;"
INVERT = "if (i < bytes) out[i] = ~in[i];"
ROTATE = """if (i >= bytes) return;
    const uchar c = in[i], letter = (c | 32) - 'a';
    out[i] = letter < 13 ? c + 13 : letter < 26 ? c - 13 : c;"""


class KernelTest(ProgramTest):
    def kernel(self, body, item_bytes=1):
        """The body starts at line 3."""
        self.write("k.cl", f"{HEAD}const uint i = get_global_id(0); {WORDS}\n{body}\n}}\n".encode())
        return "--kernel", "k.cl", "--item-bytes", str(item_bytes)


class Jobs(KernelTest):
    def test_any_size_gives_the_kernels_bytes_from_a_file_or_a_pipe(self):
        for size in (0, 1, 257, (1 << 20) + 5):
            data = random.Random(size).randbytes(size)
            result = self.succeed("run", *self.kernel(INVERT), "--in=-", "--out=-", input=data)
            self.assertEqual(result.stdout, bytes(byte ^ 255 for byte in data))

    def test_expect_names_the_first_difference_and_keeps_no_output(self):
        self.write("in", b"abcd")
        options = (*self.kernel(INVERT), "--in=in", "--expect=expected")
        self.write("expected", b"\x9e\x9d\x9c\x9b")
        self.assertIs(self.json("run", *options)["verified"], True)
        for expected, offset in ((b"\x9e\x9d!\x9b", 2), (b"\x9e", 1), (b"\x9e\x9d\x9c\x9b!", 4)):
            self.write("expected", expected)
            result = self.rc1000("run", *options, "--out=out")
            self.assert_failure(result, f"differs from the expected file at byte {offset}")
        self.assertNotIn("out", self.files())

    def test_expect_also_checks_a_cipher_and_a_design_without_one(self):
        self.write("in", b"Hello")
        self.write("secret", openssl(b"Hello"))
        self.write("rotated", b"Uryyb")
        self.assertIs(self.json("compare", "--in=in", *CIPHER, "--expect=secret")["verified"], True)
        self.assertEqual(
            self.rc1000("compare", "--in=in", *CIPHER, "--expect=rotated").returncode, 1
        )
        result = self.json("run", "--design", ROT13, "--in=in", "--expect=rotated")
        self.assertEqual((result["verified"], result["diagnostics"]), (True, []))

    def test_compare_checks_the_outputs_and_the_winner_changes_where_it_says(self):
        options = (
            "compare",
            "--design",
            ROT13,
            *self.kernel(ROTATE),
            "--set=gpu.launch_latency=1ms",
        )
        result = self.json(*options, "--size=1KiB")
        self.assertEqual((result["verified"], result["winner"]), (True, "fpga"))
        size = result["crossover"]["bytes"]
        for factor, winner in ((0.9, "fpga"), (1.1, "gpu")):
            other = self.json(*options, f"--size={int(factor * size)}")
            self.assertEqual(
                min(other["devices"], key=lambda each: each["total_s"])["device"], winner
            )
            self.assertAlmostEqual(other["crossover"]["bytes"] / size, 1, delta=0.07)

        wrong = self.rc1000(
            "compare", "--design", ROT13, *self.kernel(INVERT), "--size=99", "--json"
        )
        self.assert_failure(wrong, "the FPGA's output differs from the other device's at byte 0")
        self.assertIn(b'"verified": false', wrong.stdout)

    def test_a_sweep_runs_the_design_and_the_kernel_and_names_the_kernels_limit(self):
        options = ("--design", ROT13, "--vary=device=fpga,gpu", "--size=64KiB", "--out=-")
        text = self.succeed("sweep", *self.kernel(ROTATE), *options).stdout.decode()
        fpga, gpu = csv.DictReader(io.StringIO(text))
        (run,) = self.json("run", *self.kernel(ROTATE), "--size=64KiB")["devices"]
        self.assertEqual((fpga["model"], fpga["error"]), ("rot13", ""))
        self.assertAlmostEqual(float(gpu["total_s"]), run["total_s"])
        self.assertEqual(gpu["processing_bottleneck"], run["kernel"]["limit"])

    def test_the_summary_of_a_trace_has_the_kernels_rate_and_profile(self):
        (run,) = self.json("run", *self.kernel(INVERT), "--size=1MiB", "--trace=run.db")["devices"]
        summary = self.json("trace", "summary", "run.db")
        (limit,) = summary["devices"][0]["phases"][1]["limits"]
        self.assertAlmostEqual(limit["ceiling_mibps"], run["without_transfers_mibps"], places=1)
        self.assertEqual(summary["kernels"][0]["profile"], run["kernel"])
        self.assertIn("k.cl:3", self.shell("rc1000 trace summary run.db"))

    def test_a_file_from_windows_with_a_header_in_an_unusual_folder(self):
        (self.folder / 'dé "jà').mkdir()
        self.write('dé "jà/mask.h', b"#define MASK 255\r\n")
        source = f'\ufeff#include "mask.h"\n{HEAD}*out = *in ^ MASK; /* é */ }}'
        self.write('dé "jà/k.cl', source.replace("\n", "\r\n").encode())
        self.write("in", b"\x0f")
        (run,) = self.json("run", '--kernel=dé "jà/k.cl', "--in=in", "--out=out")["devices"]
        self.assertEqual(self.read("out"), b"\xf0")
        line = run["kernel"]["lines"][0]
        self.assertEqual(
            (line["file"], line["line"], line["text"]),
            ('dé "jà/k.cl', 3, "*out = *in ^ MASK; /* é */ }"),
        )

    def test_bad_requests_are_rejected(self):
        self.write("two.cl", b"kernel void a() {} kernel void b() {}")
        self.write("other.cl", b"kernel void a(global uchar* in, global uchar* out, float n) {}")
        self.write("fixed.cl", f"__attribute__((reqd_work_group_size(64, 1, 1))) {HEAD}}}".encode())
        kernel = self.kernel(INVERT)
        for options, message in (
            (("--kernel=missing.cl",), "missing.cl"),
            (("--kernel=two.cl",), "has 2 kernels"),
            (("--kernel=other.cl",), "must have the form"),
            (("--kernel=fixed.cl", "--group-size=32"), "requires work-groups of 64"),
            (("--item-bytes=4",), "needs --kernel"),
            ((*kernel, "--group-size=1025"), "--group-size"),
            ((*kernel, "--device=cpu"), "runs on the GPU"),
            ((*kernel, "--size=1TiB"), "must both fit"),
            ((*kernel, "--out=k.cl"), "--kernel"),
            ((*kernel, *CIPHER), "takes no --key"),
        ):
            with self.subTest(message):
                self.assert_one_line(self.rc1000("run", *options), 2, message)
        result = self.rc1000("run", *self.kernel("out[i] = undeclared;"))
        self.assertEqual(result.returncode, 2)
        self.assertTrue(result.stderr.startswith(b"k.cl:3:10: error: "), result.stderr)

    def test_without_clang_only_kernels_are_unavailable(self):
        env = {"RC1000_CLANG": "no-such-clang"}
        for options in (self.kernel(INVERT), ("--device=gpu", "--set=gpu.timing=executed")):
            self.assert_one_line(self.rc1000("run", *options, env=env), 2, "clang-19 and libclc-19")
        self.succeed("run", "--device=gpu", "--size=1KiB", env=env)

    def test_the_tutorial_works_and_its_edit_makes_the_kernel_faster(self):
        self.shell(f"cp '{BUILD}'/share/rc1000/examples/sepia/* .")
        job = ("run", "--kernel=sepia.cl", "--item-bytes=64", "--size=1MiB")
        before = self.json(*job)["devices"][0]["processing_s"]
        self.follow((ROOT / "docs/gpu-tutorial.md").read_text())
        self.assertAlmostEqual(before, 0.7e-3, delta=0.1e-3)
        self.assertAlmostEqual(self.json(*job)["devices"][0]["processing_s"], 0.1e-3, delta=0.02e-3)
        self.succeed("compare", "--design=sepia.so", *job[1:3], "--size=1003")
        self.follow((ROOT / "docs/opencl.md").read_text(), **SANITIZER_PRELOAD)
        self.run_examples_in_help("exec", **SANITIZER_PRELOAD)


class Timing(KernelTest):
    def profile(self, body, *options, size="256KiB", item_bytes=4):

        return self.json("run", *self.kernel(body, item_bytes), f"--size={size}", *options)[
            "devices"
        ][0]["kernel"]

    def assert_limit(self, profile, limit, cause, line):
        self.assertEqual(
            (profile["limit"], profile["cause"], profile["lines"][0]["line"]), (limit, cause, line)
        )

    def test_a_stride_of_n_words_needs_n_passes_through_the_banks(self):
        for stride, passes in ((1, 1), (2, 2), (33, 1), (32, 32)):
            profile = self.profile(
                f"""local volatile uint words[{32 * stride}]; uint sum = 0;
                for (int n = 0; n < 40; ++n) sum += words[i % 32 * {stride}];
                to[i] = sum;"""
            )
            self.assertEqual(profile["bank_conflicts"], 2048 * 40 * (passes - 1))
        self.assert_limit(profile, "load-store unit", "bank conflicts", 4)
        # A pass takes 2 cycles, on each of 3 multiprocessors.
        self.assertAlmostEqual(profile["cycles"] / (2048 * 40 * 32 * 2 / 3), 1, delta=0.03)

    def test_constant_memory_serves_one_word_in_a_pass(self):
        table = "constant uint table[64] = {1, 2, 3, 4, 5, 6, 7, 8, 9}; uint sum = 0;\n"
        profile = self.profile(
            table + "for (uint n = 0; n < bytes / 8192; ++n) sum += table[i % 8 + n];\nto[i] = sum;"
        )
        self.assertEqual(profile["constant_replays"], 2048 * 32 * 7)
        self.assert_limit(profile, "load-store unit", "constant replays", 4)

    def test_transactions_count_the_lines_that_a_warp_touches(self):
        for index, lines in (("i", 1), ("i / 32", 1), ("2 * i % 65536", 2), ("32 * i % 65536", 32)):
            self.assertEqual(
                self.profile(f"to[i] = from[{index}];")["transactions"], 2048 * (lines + 1)
            )

    def test_divergent_lanes_take_turns_and_reconverge(self):
        body = "uint x = from[i];\nif (%s) for (int n = 0; n < 300; ++n) x = x * x + 1;\nto[i] = x;"
        by_lane, by_warp = self.profile(body % "i % 2"), self.profile(body % "i / 64 % 2")
        self.assertAlmostEqual(by_lane["cycles"] / by_warp["cycles"], 2, delta=0.1)
        self.assertAlmostEqual(by_lane["divergence"], 0.5, delta=0.03)
        self.assertEqual((by_warp["divergence"], by_lane["global_accesses"]), (0, 2 * 2048))
        self.assert_limit(by_lane, "multiply and shift units", "divergence", 4)

    def test_occupancy_follows_the_groups_size_and_its_local_memory(self):
        copy = "to[i] = from[i];"
        staged = (
            "local volatile uint words[5000]; words[i % 256] = from[i]; to[i] = words[i % 256];"
        )
        for body, size, warps, limit in (
            (copy, 256, 48, "warps"),
            (copy, 32, 8, "work-groups"),
            (staged, 256, 16, "local memory"),
        ):
            profile = self.profile(body, f"--group-size={size}")
            self.assertAlmostEqual(profile["occupancy"], warps / 48, places=2)
            self.assertEqual(profile["occupancy_limit"], limit)
        self.assertEqual((profile["limit"], profile["cause"]), ("latency", "low occupancy"))

    def test_a_sampled_grid_with_uneven_work_takes_the_time_of_its_instructions(self):
        body = """uint x = i; for (uint n = 0; n < i / 4096 * (i / 4096) / 256; ++n)
            x = x * x * x * x + n; to[i] = x;"""
        profile = self.profile(body, size="4MiB")
        self.assertLess(profile["timed_groups"], 4096 / 4)
        self.assertEqual(profile["limit"], "multiply and shift units")
        # x * x * x * x is two multiplications, of 2 cycles each, on 3 multiprocessors.
        turns = sum(4096 // 32 * (n * n // 256) for n in range(256))
        self.assertAlmostEqual(profile["cycles"] / (turns * 2 * 2 / 3), 1.1, delta=0.1)

    def test_the_late_phase_of_a_long_kernel_is_timed(self):
        body = """uint x = i * 2654435761u;
            for (int n = 0; n < %d; ++n) x = x * x + 0x9E3779B9 ^ n;
            for (int n = 0; n < %d; ++n) x = x * 69069 + from[(x >> 8) %% (bytes / 4)] + i;
            if (i < bytes / 256) to[i] = x;"""
        first, second, both = (
            self.profile(body % turns, item_bytes=1024, size="4MiB")["cycles"]
            for turns in ((50_000, 0), (0, 600), (50_000, 600))
        )
        self.assertAlmostEqual(both / (first + second), 1, delta=0.15)

    def test_one_long_group_takes_its_time_wherever_it_is_in_a_sampled_grid(self):
        body = """uint x = i; for (int n = 0; n < (i == %d ? 300000 : from[0] %% 2 + 200); ++n)
            x = x * x + n; to[i] = x;"""
        alone = self.profile(body % 0, size="1KiB")["cycles"]
        others = self.profile(body % -1, size="2MiB")["cycles"]
        for item in (0, 123_456, 300_000, 524_287):
            expected = others * item / 524_288 + alone
            self.assertAlmostEqual(
                self.profile(body % item, size="2MiB")["cycles"] / expected, 1, delta=0.15
            )

    def test_the_result_is_the_same_on_one_core_and_with_a_trace(self):
        options = ("run", *self.kernel("to[i] = from[i] * from[i / 3];", 4), "--out=out")
        results = []
        for extra, cores in (
            ((), os.sched_getaffinity(0)),
            (("--trace=run.db",), {min(os.sched_getaffinity(0))}),
        ):
            result = self.json(
                *options, *extra, preexec_fn=lambda cores=cores: os.sched_setaffinity(0, cores)
            )
            results.append((result["devices"], self.read("out")))
        self.assertEqual(*results)

    def test_aes_keeps_its_calibrated_time_unless_it_is_executed(self):
        def seconds(*settings):
            result = self.json(
                "run", "--device=gpu", "--size=1MiB", *(f"--set=gpu.{s}" for s in settings)
            )
            self.assertIs(result["verified"], True)
            return result["devices"][0]["processing_s"]

        self.assertEqual(seconds("kernel=plain"), seconds("kernel=tables"))
        executed = seconds("timing=executed")
        self.assertEqual(executed, seconds("timing=executed", "cycles_per_block=1"))
        # 160 look-ups of about 30 words at 2 cycles each, by 2048 warps on 3 multiprocessors.
        # The first two rounds have fewer, because the counters differ only in their last byte.
        self.assertAlmostEqual(executed / (160 * 30 * 2 * 2048 / 3 / 1180e6), 0.88, delta=0.08)

    def test_published_timings_are_within_their_tolerances_and_in_their_order(self):
        figures = self.json("reproduce", "gpu")["figures"]
        checked = [each for each in figures if each["tolerance"]]
        self.assertEqual(len(checked), 19)
        for a in checked:
            for b in checked:
                if a["table"] == b["table"] and a["published"] > 1.06 * b["published"]:
                    self.assertGreater(a["simulated"], b["simulated"], (a, b))
