"""libfastaes and libpp1000, from an installed copy."""

import os
import shutil
import signal

from harness import BLUR, ROOT, openssl
from sdk import LOW_POLL_LIMIT, SANITIZERS, SdkTest


class FastAes(SdkTest):
    def test_the_commands_in_fastaes_md(self):
        self.copy("fastaes")
        self.page("fastaes.md")

    def test_every_call_under_the_sanitizers_and_a_stream_equals_openssl(self):
        program = self.compile(ROOT / "tests/sw/sdk/fastaes_calls.c", SANITIZERS, "fastaes")
        settings = "check.all=abort,simulation.fidelity=fast"
        result = self.run_with(program, settings)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        data = os.urandom(400001)
        self.assertEqual(
            self.run_with(program, settings, "stream", input=data).stdout, openssl(data)
        )

        cards = settings + ",pci.cards=2,pci.interrupt_lines=1"
        result = self.run_with(program, cards, "cards")
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        self.assertEqual(self.run_with(program, cards, "stream", input=data).stdout, openssl(data))

        flipped = self.run_with(
            program, "simulation.fidelity=fast,fault.bit_flip=1", "-", input=data
        )
        self.assertIn(b"the output of the fpga differs from OpenSSL's", flipped.stderr)
        self.assertEqual(flipped.stdout, b"")


class Pp1000(SdkTest):
    def setUp(self):
        super().setUp()
        shutil.copy(BLUR, self.folder / "blur.bit")
        (self.folder / "aes").mkdir()  # a directory must not be taken for a design file
        self.write("real.bit", bytes.fromhex("00090ff00ff00ff00ff0000001") + bytes(999))
        self.program = self.compile(ROOT / "tests/sw/sdk/pp1000_calls.c", SANITIZERS, "pp1000")

    def test_every_call_does_as_old_programs_expect(self):
        for scenario in ("queries", "whole_board"):
            result = self.run_with(self.program, "check.all=abort", scenario)
            self.assertEqual((result.returncode, result.stderr), (0, b""))
        for scenario in ("timeouts", "mistakes"):
            result = self.run_with(self.program, "", scenario)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertNotIn(b"Sanitizer", result.stderr)

    def test_a_program_sees_and_opens_every_card(self):
        for lines in (1, 4):
            settings = f"check.all=abort,pci.cards=3,pci.interrupt_lines={lines}"
            result = self.run_with(self.program, settings, "three_cards")
            self.assertEqual((result.returncode, result.stderr), (0, b""))

    def test_a_lost_interrupt_is_survived_with_no_timeout_set(self):
        result = self.run_with(
            self.program, "check.all=abort,fault.lost_interrupt=1", "whole_board"
        )
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_bank_that_is_not_held_is_an_error_until_a_setting_makes_it_a_warning(self):
        for scenario in ("trespass_by_dma", "trespass_by_pointer"):
            for settings, status in (("", 1), ("check.bank-not-owned=warn", 0)):
                result = self.run_with(self.program, settings, scenario)
                self.assertEqual(result.returncode, status, result.stderr)
                self.assertRegex(
                    result.stderr.decode(), r"\[bank-not-owned, .*pp1000_calls.c:\d+\]"
                )

    def test_a_loop_that_ignores_every_status_is_ended(self):
        result = self.run_with(self.program, LOW_POLL_LIMIT, "endless_loop")
        self.assertEqual(result.returncode, -signal.SIGABRT)
        self.assertRegex(
            result.stderr.decode(), r"(?s)the design blur is idle.*endless-poll.*ignores"
        )

    def test_the_header_is_c89_and_does_not_conflict_with_a_programs_declarations(self):
        self.write(
            "old.c",
            b"""#include "pp1000.h"
            extern int time();
            extern int PP1000_GetCards(unsigned long *, void *);
            typedef int size_t;
            int main() { unsigned long n; void *p; return PP1000_GetCards(&n, &p) || n != 1; }
            """,
        )
        self.succeed(program=self.compile("old.c", "-std=c89 -pedantic", "pp1000"))
