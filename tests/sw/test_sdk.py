"""An installed copy, moved elsewhere, as a driver writer uses it."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import tomllib
from pathlib import Path

from harness import BLUR, BUILD, ROOT, ProgramTest, openssl

SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
# The rules about a design, for which no line of a driver is to blame.
OF_NO_LINE = {"core-clock-above-rating", "sram-access-too-fast", "design-fault", "design-silent"}
IMPATIENT = "check.poll_limit=5000"


def setUpModule():
    global PREFIX
    folder = Path(tempfile.mkdtemp(prefix="rc1000-sdk-"))
    install = ["cmake", "--install", BUILD, "--prefix", folder / "first"]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    PREFIX = (folder / "first").rename(folder / "moved")


def tearDownModule():
    shutil.rmtree(PREFIX.parent)


class SdkTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.sdk = {
            "PATH": f"{PREFIX}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig",
            "SDK": str(PREFIX),
        }

    def copy(self, examples):
        shutil.copytree(
            PREFIX / "share/rc1000/examples" / examples, self.folder, dirs_exist_ok=True
        )

    def compile(self, source, flags="", package="rc1000"):
        compiler = "c++" if str(source).endswith(".cpp") else "cc"
        name = Path(source).stem
        libraries = f"$(pkg-config --cflags --libs {package})"
        self.shell(
            f'{compiler} -Wall -Werror {flags} "$SOURCE" {libraries} -o {name}',
            SOURCE=str(source),
            **self.sdk,
        )
        return self.folder / name

    def run_with(self, program, settings, *arguments, **options):
        return self.rc1000(
            *arguments, program=program, env={"RC1000_SET": settings}, timeout=60, **options
        )

    def page(self, name):
        self.follow((ROOT / "docs" / name).read_text(), **self.sdk)


class Pages(SdkTest):
    def test_the_lessons(self):
        self.copy("drivers")
        self.page("drivers.md")

    def test_the_checker_and_gdb(self):
        self.copy("drivers")
        self.page("checker.md")

    def test_the_faults(self):
        self.copy("drivers")
        self.page("faults.md")

    def test_the_card_in_another_platform(self):
        self.copy("systemc")
        self.page("systemc.md")
        self.assertIn(openssl_of_zeros().hex(), (ROOT / "docs/systemc.md").read_text())
        refusal = self.run_with("./own_platform", "fault.retry_storm=1%")
        self.assertIn(b"the bus here is yours", refusal.stdout + refusal.stderr)

    def test_the_pp1000_program(self):
        self.copy("pp1000")
        self.copy("blur")
        self.page("pp1000.md")


def openssl_of_zeros():
    command = ["openssl", "enc", "-aes-128-ctr", "-K", "0" * 32, "-iv", "0" * 32]
    return subprocess.run(command, input=bytes(16), capture_output=True, check=True).stdout


class Mistakes(SdkTest):
    def setUp(self):
        super().setUp()
        self.copy("drivers")
        shutil.copy(BUILD / "sw/examples/drivers/mistakes/restless.so", self.folder)

    def test_each_rule_has_a_driver_that_breaks_it_and_each_policy_does_as_it_says(self):
        config = self.shell("rc1000 config")
        policies = dict(re.findall(r'^# ([a-z-]+) = "(fail|warn)"', config, re.MULTILINE))
        sources = {path.stem: path for path in (self.folder / "mistakes").glob("*.c*")}
        self.assertEqual(sorted(sources), sorted(policies))
        for rule, source in sources.items():
            with self.subTest(rule):
                self.check_rule(rule, policies[rule], source.relative_to(self.folder))

    def check_rule(self, rule, policy, source):
        program = self.compile(source)
        lines = (self.folder / source).read_text().splitlines()
        cited = [f", {source}:{n}" for n, line in enumerate(lines, 1) if "/* cited */" in line]
        self.assertEqual(len(cited), 0 if rule in OF_NO_LINE else 1)

        def first_finding(severity, settings=""):
            result = self.run_with(program, f"{IMPATIENT},{settings}")
            site = re.escape("".join(cited))
            below = r"  time: +[\d.]+us\n(  register: .+\n)?  mend: +\w"
            pattern = rf"rc1000: {severity}: .+ \[{rule}{site}\]\n{below}"
            self.assertRegex(result.stderr.decode(), rf"\A{pattern}")
            return result

        first_finding("error" if policy == "fail" else "warning")
        self.assertEqual(first_finding("error", f"check.{rule}=abort").returncode, -signal.SIGABRT)
        # One of them looks at no status.
        self.assertEqual(
            first_finding("error", f"check.{rule}=fail").returncode, int(rule != "bad-call")
        )
        mended = self.run_with(program, "check.all=abort", "mended")
        self.assertEqual((mended.returncode, mended.stderr), (0, b""))

        if rule == "endless-poll":  # which nothing else would end
            return
        first_finding("warning", f"check.{rule}=warn")
        silenced = self.run_with(program, f"{IMPATIENT},check.{rule}=off")
        self.assertNotIn(f"[{rule}", silenced.stderr.decode())

    def test_a_finding_is_the_same_under_the_sanitizers_and_at_the_pins(self):
        for rule in ("no-key", "missing-sync", "deadlock", "wrong-width", "leak"):
            plain = self.run_with(self.compile(f"mistakes/{rule}.c"), "")
            checked = self.run_with(
                self.compile(f"mistakes/{rule}.c", SANITIZERS), "simulation.fidelity=pin"
            )
            self.assertEqual((checked.returncode, checked.stderr), (plain.returncode, plain.stderr))


class Programs(SdkTest):
    def test_the_last_lesson_equals_openssl_and_is_clean_under_the_sanitizers(self):
        self.copy("drivers")
        program = self.compile("6_chain_with_a_handler.c", SANITIZERS)
        for size in (1, 4096, 70001):
            data = os.urandom(size)
            result = self.run_with(program, "check.all=abort", input=data)
            self.assert_one_line(result, 0, f"{size} bytes in")
            self.assertEqual(result.stdout, openssl(data))

    def test_an_exit_from_a_thread_leaks_nothing_and_tells_of_a_write_left_behind(self):
        self.copy("drivers")
        self.write(
            "hasty.c",
            b"""#include "steps.h"
            static void quit(void* unused) {
              check(rc1000_write32(plx, PLX9080_MBOX0, 1));
              exit(3);
            }
            int main(void) {
              void* volatile held = malloc(999);
              rc1000_thread* thread = NULL;
              open_card(NULL);
              check(rc1000_thread_start(node, quit, NULL, &thread));
              check(rc1000_thread_join(thread));
              free(held);
            }""",
        )
        self.assert_one_line(
            self.run_with(self.compile("hasty.c", SANITIZERS), ""), 3, "[not-closed]"
        )

    def test_random_traffic_touches_nothing_but_what_was_lent(self):
        program = self.compile(ROOT / "tests/sw/random_traffic.c", SANITIZERS)
        result = self.run_with(program, "", "1", "30")
        self.assertEqual(result.returncode, 0, result.stderr[-3000:])
        self.assertNotRegex(result.stderr.decode(), "Sanitizer|ASan")

    def test_the_presets_are_installed_as_settings_files(self):
        for preset in (PREFIX / "share/rc1000/presets").glob("*/*.toml"):
            printed = tomllib.loads(self.succeed("config", "--config", preset).stdout.decode())
            for section, values in tomllib.loads(preset.read_text()).items():
                self.assertLessEqual(set(values), set(printed[section]))
        self.assertTrue(preset)

    def test_a_cmake_project_finds_all_four_libraries(self):
        self.copy(".")
        self.shell(
            """
            cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$SDK" > /dev/null
            cmake --build build -t 1_find_the_card blur_pp1000 own_platform every_device
            build/drivers/1_find_the_card && build/systemc/own_platform
            """,
            **self.sdk,
        )


class FastAes(SdkTest):
    def test_the_page(self):
        self.copy("fastaes")
        self.page("fastaes.md")

    def test_every_call_under_the_sanitizers_and_a_stream_equals_openssl(self):
        program = self.compile(ROOT / "tests/sw/fastaes_calls.c", SANITIZERS, "fastaes")
        settings = "check.all=abort,simulation.fidelity=fast"
        result = self.run_with(program, settings)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        data = os.urandom(400001)
        self.assertEqual(
            self.run_with(program, settings, "stream", input=data).stdout, openssl(data)
        )

        flipped = self.run_with(
            program, "simulation.fidelity=fast,fault.bit_flip=1", "-", input=data
        )
        self.assertIn(b"the output of the fpga differs from OpenSSL's", flipped.stderr)
        self.assertEqual(flipped.stdout, b"")


class Pp1000(SdkTest):
    def setUp(self):
        super().setUp()
        shutil.copy(BLUR, self.folder / "blur.bit")
        self.write("real.bit", bytes.fromhex("00090ff00ff00ff00ff0000001") + bytes(999))
        self.program = self.compile(ROOT / "tests/sw/pp1000_calls.c", SANITIZERS, "pp1000")

    def test_every_call_does_as_old_programs_expect(self):
        for story in ("queries", "whole_board"):
            result = self.run_with(self.program, "check.all=abort", story)
            self.assertEqual((result.returncode, result.stderr), (0, b""))
        for story in ("timeouts", "mistakes"):
            result = self.run_with(self.program, "", story)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertNotIn(b"Sanitizer", result.stderr)

    def test_a_lost_interrupt_is_survived_with_no_timeout_set(self):
        result = self.run_with(
            self.program, "check.all=abort,fault.lost_interrupt=1", "whole_board"
        )
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_bank_that_is_not_held_is_an_error_until_a_setting_makes_it_a_warning(self):
        for story in ("trespass_by_dma", "trespass_by_pointer"):
            for settings, status in (("", 1), ("check.bank-not-owned=warn", 0)):
                result = self.run_with(self.program, settings, story)
                self.assertEqual(result.returncode, status, result.stderr)
                self.assertRegex(
                    result.stderr.decode(), r"\[bank-not-owned, .*pp1000_calls.c:\d+\]"
                )

    def test_a_loop_that_ignores_every_status_is_ended(self):
        result = self.run_with(self.program, IMPATIENT, "endless_loop")
        self.assertEqual(result.returncode, -signal.SIGABRT)
        self.assertRegex(
            result.stderr.decode(), r"(?s)the design blur is idle.*endless-poll.*ignores"
        )

    def test_the_header_is_c89_and_leaves_a_program_its_own_declarations(self):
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
