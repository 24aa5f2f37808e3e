"""An installed copy, moved elsewhere, as a driver writer uses it."""

import os
import re
import tomllib

from harness import BUILD, ROOT, openssl
from sdk import SANITIZERS, SdkTest, installed


class Pages(SdkTest):
    def test_every_link_of_the_guides_leads_to_a_file_here_and_in_the_checkout(self):
        for root in (ROOT, installed() / "share/doc/rc1000-vp"):
            links = [
                page.parent / target
                for page in (root / "README.md", *root.glob("docs/*.md"))
                for target in re.findall(r"\]\((?!\w+://)([^)#]+)", page.read_text())
            ]
            self.assertGreater(len(links), 200)
            self.assertEqual([link for link in links if not link.exists()], [])

    def test_the_sdk_installs_into_a_staging_folder_with_the_root_as_its_prefix(self):
        self.shell('DESTDIR="$PWD/stage" cmake --install "$BUILD" --prefix /', BUILD=str(BUILD))
        page = self.folder / "stage/share/doc/rc1000-vp/docs/cluster.md"
        self.assertIn("(../../../rc1000/examples/cluster/ping_pong.c)", page.read_text())

    def test_the_lessons(self):
        self.copy("drivers")
        self.page("driver-tutorial.md")

    def test_the_checker_and_gdb(self):
        self.copy("drivers")
        self.page("checker.md")

    def test_the_faults(self):
        self.copy("drivers")
        self.page("faults.md")

    def test_the_card_in_another_platform(self):
        self.copy("systemc")
        self.page("systemc.md")
        self.assertIn(
            openssl(bytes(16), "0" * 32, "0" * 32).hex(), (ROOT / "docs/systemc.md").read_text()
        )
        rejected = self.run_with("./own_platform", "fault.retry_storm=1%")
        self.assertIn(b"the bus here is yours", rejected.stdout + rejected.stderr)

    def test_the_pp1000_program(self):
        self.copy("pp1000")
        self.copy("blur")
        self.page("pp1000.md")


class Programs(SdkTest):
    def test_the_last_lesson_equals_openssl_and_is_clean_under_the_sanitizers(self):
        self.copy("drivers")
        program = self.compile("6_chain_with_a_handler.c", SANITIZERS)
        for size in (1, 4096, 70001):
            data = os.urandom(size)
            result = self.run_with(program, "check.all=abort", input=data)
            self.assert_one_line(result, 0, f"{size} bytes in")
            self.assertEqual(result.stdout, openssl(data))

    def test_an_exit_from_a_thread_leaks_nothing_and_reports_a_pending_write(self):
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

    def test_random_traffic_accesses_only_mapped_buffers(self):
        program = self.compile(ROOT / "tests/sw/sdk/random_traffic.c", SANITIZERS)
        result = self.run_with(program, "", "1", "30")
        self.assertEqual(result.returncode, 0, result.stderr[-3000:])
        self.assertNotRegex(result.stderr.decode(), "Sanitizer|ASan")

    def test_the_presets_are_installed_as_settings_files(self):
        presets = list((installed() / "share/rc1000/presets").glob("*/*.toml"))
        self.assertEqual(len(presets), len(list(ROOT.glob("platform/presets/*/*.toml"))))
        for preset in presets:
            printed = tomllib.loads(self.succeed("config", "--config", preset).stdout.decode())
            for section, values in tomllib.loads(preset.read_text()).items():
                self.assertLessEqual(set(values), set(printed[section]))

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
