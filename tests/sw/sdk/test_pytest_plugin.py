"""The pytest plug-in, and through it the calls for tests and the rules about threads."""

import re
import shutil
import sys
from xml.etree import ElementTree

from harness import PYTHON_PACKAGE, ROOT, ProgramTest


class Plugin(ProgramTest):
    def test_only_the_faulty_tests_fail_and_each_keeps_a_trace_that_replays(self):
        shutil.copy(ROOT / "tests/sw/sdk/testing_calls.py", self.folder / "test_calls.py")
        env = {name: str(value) for name, value in PYTHON_PACKAGE.items()}
        options = ("-m", "pytest", "-p", "rc1000.pytest_plugin", "--junitxml=results.xml")
        output = self.rc1000(*options, program=sys.executable, env=env).stdout.decode()
        cases = list(ElementTree.parse(self.folder / "results.xml").iter("testcase"))
        failed = {
            case.get("name") for case in cases if {"failure", "error"} & {c.tag for c in case}
        }
        faulty = {case.get("name") for case in cases if case.get("name").startswith("test_fails")}
        self.assertEqual((failed, len(faulty)), (faulty, 4), output)
        self.assertGreater(len(cases), 15)
        for text in ("unexpected error: the write", "did not violate channel-busy", "uneven seg"):
            self.assertIn(text, output)

        kept = sorted(path.name for path in (self.folder / "rc1000-traces").iterdir())
        self.assertEqual([name.split(".")[1] for name in kept], sorted(faulty))
        # Where the variable CI is set, pytest repeats a whole message in its summary.
        replays = set(re.findall(r"(?m)^replay: (.*(?:swallowed|under_stress))$", output))
        self.assertEqual(len(replays), 2, output)
        for command in replays:
            self.assertIn("the replay matches", self.shell(f"{command} 2>&1 || true", **env))
