"""Unmodified OpenCL programs, on the simulated GPU."""

import re
import shutil
from pathlib import Path

from harness import BUILD, SANITIZER_PRELOAD, ProgramTest, slow

PROGRAMS = Path(__file__).with_name("programs")
PYTHON = ("/usr/bin/python3", "-B")  # which has Debian's pyopencl
FAILED = "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"
GT_630 = "compute_units=2 clock=1620MHz memory_bandwidth=21.3GB/s memory_channels=2 l2_cache=128KiB"


class AgainstPocl(ProgramTest):
    def compare(self, program, *arguments):
        shutil.copy("/etc/OpenCL/vendors/pocl.icd", self.folder)
        self.write("rc1000.icd", f"{BUILD}/lib/rc1000/opencl.so\n".encode())
        command = (*PYTHON[1:], PROGRAMS / program, *arguments)
        env = {"OCL_ICD_VENDORS": str(self.folder), **SANITIZER_PRELOAD}
        result = self.rc1000(*command, program=PYTHON[0], env=env)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout.decode()

    def test_kernels_give_the_same_bytes(self):
        self.assertEqual(self.compare("kernels.py"), "21 of 21 kernels agree\n")

    def test_operators_and_built_in_functions_agree(self):
        types = ["char", "ushort", "int", "uint", "long", "float", "double"]
        self.assertEqual(self.compare("builtin_functions.py", *types).count("agree"), len(types))

    @slow
    def test_they_agree_for_the_other_types_and_for_vectors(self):
        types = (
            "uchar short ulong char3 uchar4 uchar16 short2 ushort8 int3 uint4 long2 float4 double2"
        )
        self.assertEqual(self.compare("builtin_functions.py", *types.split()).count("agree"), 13)


class Programs(ProgramTest):
    def python(self, program, *arguments, options=()):
        command = ("exec", *options, "--", *PYTHON, PROGRAMS / program, *arguments)
        env = {"XDG_CACHE_HOME": str(self.folder / "cache"), **SANITIZER_PRELOAD}
        return self.rc1000(*command, env=env)

    def test_the_calls_and_the_algorithms_of_pyopencl(self):
        result = self.python("calls.py", options=("--trace", "run.db"))
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        kernels = {
            each["name"]: each for each in self.json("trace", "summary", "run.db")["kernels"]
        }
        self.assertGreater(kernels["add"]["launches"], 40)
        self.assertRegex(kernels["add"]["profile"]["compiler"], r"clang \d+")

    def test_clinfo_gets_an_answer_to_every_query(self):
        text = self.shell("rc1000 exec --set gpu.compute_units=5 -- clinfo", **SANITIZER_PRELOAD)
        self.assertRegex(text, r"Max compute units +5\n")
        self.assertNotIn("error -", text)

    @slow
    def test_clpeak_measures_the_published_peak_rates(self):
        settings = " ".join(f"--set gpu.{each}" for each in GT_630.split())
        text = self.shell(
            f"rc1000 exec {settings} -- clpeak --use-event-timer", **SANITIZER_PRELOAD
        )
        for heading, kind, published in (
            ("Global memory bandwidth", "float4", 17.66),
            ("Single-precision compute", "float", 206.15),
            ("Single-precision compute", "float4", 307.5),
            ("Double-precision compute", "double", 25.89),
        ):
            rate = float(re.search(rf"{kind} +: ([\d.]+)", text.split(heading)[1])[1])
            self.assertAlmostEqual(rate / published, 1, delta=0.05, msg=heading)

    def test_a_kernel_and_the_board_overlap_in_one_timeline(self):
        for arguments in ((), ("OpenCL first",)):
            result = self.python("both_devices.py", *arguments, options=("--trace", "run.db"))
            self.assertEqual(result.returncode, 0, result.stderr.decode())
            times = [int(word) for word in result.stdout.split()]
            self.assertEqual(times, sorted(set(times)))
            summary = self.json("trace", "summary", "run.db")
            self.assertEqual((summary["state"], summary["diagnostics"]), ("finished", []))
            self.assertEqual({each["kind"] for each in summary["io"]}, {"card", "gpu"})

    def test_each_mistake_names_its_line_and_work_item_and_the_gpu_stays_usable(self):
        mistakes = {
            "data[i + 1] = 0;": "work-item 127 writes 4 bytes at offset 512 of `data`, which has "
            "512 "
            "bytes [kernel-out-of-bounds",
            "data[i] = data[i - 70];": "work-item 0 reads 4 bytes at offset -280 of `data`",
            "local int a[60]; a[i] = i; data[i] = a[data[0]];": "work-item 60 writes 4 bytes at "
            "offset 240 of `a`",
            "int a[8] = {0}; a[data[i] / 12] = i; data[i] = a[i % 8];": "work-item 96 writes 4 "
            "bytes at "
            "offset 32 of private memory",
            "*(global int2*)(data + i % 2) = i;": "work-item 1 writes 8 bytes at offset 4 of "
            "`data`, which is misaligned",
            "if (i == 70) return; barrier(0); data[i] = 0;": "work-item 64 reaches a barrier, "
            "and work-item "
            "70 of the same work-group does not [kernel-divergent-barrier",
            "if (i < 32) barrier(0);": "work-item 32 of the same work-group has returned",
            "local int a[64]; a[i % 64] = i; data[i] = a[63 - i % 64];": "work-item 32 writes "
            "offset 128 of "
            "`a`, which work-item 31 of another warp reads at program8.cl:3 with no barrier in "
            "between [kernel-race",
            "if (i < 32) { data[i] = 1; wait(); data[i] = 2; } else { wait(); data[i] = data[1]; "
            "}": "waits at another, at",
            "data[i] = data[i + (1 << 28)];": "work-item 0 reads 4 bytes at the address",
            "while (data[i] == 77) continue;": "work-item 77 is still running after 50000 warp "
            "instructions",
        }
        result = self.python(
            "one_kernel.py",
            *mistakes,
            "data[i] = 2;",
            options=("--set", "gpu.instruction_limit=50000"),
        )
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertEqual(
            result.stdout.decode().splitlines(), [FAILED] * len(mistakes) + ["sum 256"]
        )
        errors = re.findall(r"rc1000: error: .*", result.stderr.decode())
        for number, (error, expected) in enumerate(zip(errors, mistakes.values(), strict=True), 1):
            self.assertIn(expected, error)
            line = 2 if "another, at" in expected else 3
            self.assertTrue(error.endswith(f", program{number}.cl:{line}]"), error)

    def test_a_tolerated_access_out_of_bounds_reads_zero(self):
        result = self.python(
            "one_kernel.py",
            "data[i] = data[i + 127];",
            options=("--set", "check.kernel-out-of-bounds=warn"),
        )
        self.assertEqual((result.returncode, result.stdout), (0, b"sum 127\n"))
        self.assertEqual(result.stderr.count(b"rc1000: warning"), 1)

    def test_printf(self):
        body = r"""if (i == 3 || i == 100) printf("%s %03d %5.2f%% %v2hlf %#v4hhx %ld %c\n",
            "item", i, i / 8.0f, (float2)(1, i), (uchar4)(1, 2, 255, i), -(1L << 40), 'x');"""
        lines = self.python("one_kernel.py", body).stdout.decode().splitlines()
        self.assertEqual(
            lines[:2],
            [
                "item 003  0.38% 1.000000,3.000000 0x1,0x2,0xff,0x3 -1099511627776 x",
                "item 100 12.50% 1.000000,100.000000 0x1,0x2,0xff,0x64 -1099511627776 x",
            ],
        )
