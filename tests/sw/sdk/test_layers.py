"""The checks on the direction of includes: cmake/Layers.cmake and .ci/include_cycles.py."""

import json
import shlex
import subprocess
import sys

from harness import BUILD, ROOT, ProgramTest


class Layers(ProgramTest):
    def preprocess_in_base(self, header):
        """Includes a header with the compiler and the flags of the target rc1000_base."""
        entries = json.loads((BUILD / "compile_commands.json").read_text())
        words = shlex.split(
            next(e for e in entries if "/rc1000_base.dir/" in e["command"])["command"]
        )
        self.write("probe.cpp", f'#include "{header}"\n'.encode())
        command = [*words[: words.index("-o")], "-E", "probe.cpp"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def test_a_folder_can_include_its_own_headers_but_not_those_of_a_higher_layer(self):
        own, higher = (
            min((ROOT / folder).glob("*.h")).relative_to(ROOT)
            for folder in ("base", "traces/store")
        )
        result = self.preprocess_in_base(own)
        self.assertEqual(result.returncode, 0, result.stderr)
        result = self.preprocess_in_base(higher)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, f"probe.cpp:1:.*{higher}")


class IncludeCycles(ProgramTest):
    def lint(self, files):
        (self.folder / "lib").mkdir(exist_ok=True)
        for name, headers in files.items():
            self.write(name, "".join(f'#include "{header}"\n' for header in headers).encode())
        result = self.rc1000(ROOT / ".ci/include_cycles.py", *files, program=sys.executable)
        return result.returncode, result.stderr.decode()

    def test_a_cycle_through_source_files_fails_and_each_of_its_includes_is_named(self):
        files = {
            "lib/a.h": [],
            "lib/a.cpp": ["lib/a.h", "lib/b.h"],
            "lib/b.h": ["c.h"],
            "lib/c.h": [],
            "lib/c.cpp": ["lib/c.h"],
        }
        self.assertEqual(self.lint(files), (0, ""))
        status, text = self.lint(files | {"lib/c.cpp": ["lib/c.h", "lib/a.h"]})
        self.assertEqual(status, 1)
        self.assertEqual(
            text.splitlines(),
            [
                "Include cycle: lib/a -> lib/b -> lib/c -> lib/a",
                "  lib/a.cpp:2: includes lib/b.h",
                "  lib/b.h:1: includes lib/c.h",
                "  lib/c.cpp:2: includes lib/a.h",
            ],
        )
