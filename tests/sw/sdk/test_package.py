"""The Debian package, its manual page and its completion. .ci/bare_debian.sh installs it."""

import re
import shutil
import tempfile
import unittest

from harness import BUILD, ROOT, SANITIZED, ProgramTest
from surface import commands


class Debian(ProgramTest):
    @unittest.skipIf(
        SANITIZED or not shutil.which("dpkg-shlibdeps"), "it needs dpkg-dev, and a plain build"
    )
    def test_it_declares_its_dependencies_and_works_where_it_is_unpacked(self):
        root = self.enterContext(tempfile.TemporaryDirectory())
        self.shell(
            '"$ROOT"/cmake/debian/make_package.sh "$BUILD" .', ROOT=str(ROOT), BUILD=str(BUILD)
        )
        needs = {item.split()[0] for item in self.shell("dpkg-deb -f *.deb Depends").split(",")}
        self.assertLessEqual(
            {"libsystemc", "libsqlite3-0", "pocl-opencl-icd", "verilator", "python3", "g++"}, needs
        )
        self.assertEqual([name for name in needs if "mpi" in name or name.endswith("-dev")], [])

        text = self.shell(
            """
            dpkg-deb -x *.deb "$TO"
            export PATH="$TO/usr/bin:$PATH" PKG_CONFIG_PATH="$TO/usr/lib/pkgconfig"
            rc1000 compare --size 64KiB
            cc "$TO"/usr/share/rc1000/examples/drivers/3_*.c $(pkg-config --cflags --libs rc1000)
            ./a.out
            ls "$TO"/usr/share/{man/man1/rc1000.1.gz,bash-completion/completions/rc1000}
            """,
            TO=root,
        )
        self.assertRegex(text, r"(?s)equal +equal.*874d6191b620e3261bef6864990db6ce")
        self.assertEqual(
            self.shell(
                'grep -rlF -e "$ROOT/" -e "$BUILD/" "$TO" || true',
                ROOT=str(ROOT),
                BUILD=str(BUILD),
                TO=root,
            ),
            "",
        )


class Shell(ProgramTest):
    def test_the_manual_has_every_command_and_option_and_groff_gives_no_warning(self):
        page = self.shell(
            'groff -man -Tascii -P-cbou -ww "$PAGE" 2>errors',
            PAGE=f"{BUILD}/share/man/man1/rc1000.1",
        )
        self.assertEqual(self.read("errors"), b"")
        sections = re.split(r"(?m)^   (?=rc1000 )", page)
        for command, options in commands().items():
            (section,) = (s for s in sections if re.match(rf"rc1000 {command}( [\[A-Z].*)?\n", s))
            self.assertEqual([o for o in options if o != "--help" and o not in section], [])

    def test_bash_completes_commands_options_and_values(self):
        for line, expected in {
            "rc1000 co": "compare config",
            "rc1000 trace s": "summary",
            "rc1000 run --wave-t": "--wave-trigger",
            "rc1000 run --json --design ser": "serpent",
            "rc1000 run --fidelity=": "fast cycle pin",
            "rc1000 compare --device fpga,": "fpga,gpu fpga,cpu",
            "rc1000 run --set fpga.core": "fpga.core_clock=",
            "rc1000 run --set driver.strategy=o": "overlapped",
            "rc1000 sweep --vary=design=aes,tw": "aes,twofish",
            "rc1000 reproduce c": "cluster",
            "rc1000 run --in ": "",
            "rc1000 trace summary ": "",
        }.items():
            offered = self.shell(
                'source "$SCRIPT"; COMP_POINT=999; _rc1000 rc1000; echo "${COMPREPLY[*]}"',
                SCRIPT=f"{BUILD}/share/bash-completion/completions/rc1000",
                COMP_LINE=line,
            )
            self.assertEqual(offered.strip(), expected, line)
