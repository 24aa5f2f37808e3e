"""A user's own PCI device, built against an installed copy as docs/devices.md describes."""

import random
import sys
import zlib

from harness import BUILD, ROOT, ProgramTest
from sdk import SdkTest

EXAMPLE = BUILD / "sw/examples/device"
WITH_SYSTEMRDL = {"PYTHONPATH": str(ROOT / "build/python")}

UNUSUAL_MAP = """\ufeff// Saved with a byte-order mark and CRLF.\r
addrmap uart {\r
  regfile channel {
    reg { field {} enable[0:0] = 1; field { sw = r; onread = rclr; } count[15:8]; } control;
    reg { regwidth = 64; field {} address[47:4] = 0x123456789; } base;
  };
  reg { field { sw = r; hw = w; } data[7:0]; } rx @ 0;
  reg { field { sw = w; hw = r; } data[7:0]; } tx @ 0;
  channel dma[2] @ 0x100;
  external mem { mementries = 64; memwidth = 32; } buffer @ 0x400;
};
"""


class Tutorial(SdkTest):
    def test_the_page_and_the_drivers_result_for_any_size(self):
        self.copy("device")
        (self.folder / "crc32_regs.h").unlink()
        self.sdk |= WITH_SYSTEMRDL
        self.page("devices.md")
        for size in (0, 1, 4097, 200_001):
            data = random.Random(size).randbytes(size)
            result = self.run_with("./crc32_driver", "check.all=abort", input=data)
            self.assertEqual((result.stdout[:8], result.stderr), (b"%08x" % zlib.crc32(data), b""))


class Commands(ProgramTest):
    def registers(self, text, env=WITH_SYSTEMRDL):
        self.write("map.rdl", text if isinstance(text, bytes) else text.encode())
        return self.rc1000("device", "registers", "map.rdl", "--out=map.h", env=env)

    def test_arrays_wide_registers_shared_offsets_and_memories_get_macros(self):
        self.assertEqual(self.registers(UNUSUAL_MAP).returncode, 0)
        header = self.read("map.h").decode()
        for line in (
            "UART_TX 0x00U",
            "UART_DMA1_CONTROL 0x110U",
            "UART_DMA_CONTROL_COUNT 0x0000FF00U",
            "UART_DMA0_BASE_0_AT_RESET 0x34567890U",
            "UART_DMA0_BASE_1_AT_RESET 0x00000012U",
            "UART_BUFFER_BYTES 0x100U",
        ):
            self.assertIn(f"#define {line}\n", header)
        self.assertIn('{"RX/TX", 0x00U, 4,', header)

    def test_a_map_that_cannot_be_used_is_rejected_with_the_reason(self):
        for text, reason in (
            ("addrmap a {\n reg { field {} x } r; };", b"map.rdl:2"),
            ("addrmap a { reg { field {} x; } r1 @ 0x40000000; };", b"use offsets in the BAR"),
            ("addrmap a { reg { field {} b; } r1; reg { field {} c; } r1_b; };", b"macro A_R1_B"),
            ("addrmap a {};".encode("utf-16"), b"save it as UTF-8"),
        ):
            result = self.registers(text)
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn(reason, result.stderr)
            self.assertNotIn("map.h", self.files())

    def test_without_the_systemrdl_compiler_the_message_names_it(self):
        python = self.with_programs(python3=f'exec {sys.executable} -S "$@"')
        result = self.registers(UNUSUAL_MAP, {**python, "PYTHONPATH": ""})
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"pip install systemrdl-compiler", result.stderr)

    def test_a_build_that_fails_shows_the_compilers_message_and_keeps_the_old_library(self):
        self.write("-bad one.cpp", b"int x = ;\n")
        self.write("old.so", b"old")
        result = self.rc1000("device", "build", "--out=old.so", "--", "-bad one.cpp")
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"-bad one.cpp:1:", result.stderr)
        self.assertEqual(self.read("old.so"), b"old")
        for arguments, text in (
            (("missing.cpp", "--out=x.so"), "the source missing.cpp cannot be read"),
            (("old.so", "--out=old.so"), "both name old.so"),
            (("map.rdl", "--out=x.so"), "rc1000 device registers"),
        ):
            self.assert_one_line(self.rc1000("device", "build", *arguments), 2, text)

    def test_a_job_on_several_cards_reports_each_and_is_unharmed_by_an_idle_device(self):
        options = ("--size=64KiB", "--set=pci.cards=3", f"--set=pci.devices={EXAMPLE}/crc32.so")
        fpga = self.json("run", *options, "--set=pci.interrupt_lines=1")["devices"][0]
        self.assertTrue(fpga["verified"])
        self.assertEqual([card["bytes"] for card in fpga["cards"]], [21856, 21840, 21840])
        self.assertIn(b"the bus is the limit", self.succeed("run", *options).stdout)
