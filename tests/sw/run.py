"""Usage: run.py quick|slow MODULE

Runs the tests of a module that are marked `@slow`, or the others, and prints the time of each.
"""

import sys
import time
import unittest
from pathlib import Path


class TimedResult(unittest.TextTestResult):
    def startTest(self, test):
        self.start = time.monotonic()
        super().startTest(test)

    def addSuccess(self, test):
        self.stream.write(f"{time.monotonic() - self.start:.1f} s ")
        super().addSuccess(test)


def tests_in(suite):
    for item in suite:
        yield from tests_in(item) if isinstance(item, unittest.TestSuite) else [item]


def is_slow(test):
    method = getattr(test, test.id().rpartition(".")[2], None)
    return hasattr(test, "is_slow") or hasattr(method, "is_slow")


if __name__ == "__main__":
    sys.path += [str(folder) for folder in Path(__file__).parent.iterdir() if folder.is_dir()]
    sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "build/python"))
    tier, module = sys.argv[1:]
    tests = tests_in(unittest.defaultTestLoader.loadTestsFromModule(__import__(module)))
    chosen = unittest.TestSuite(test for test in tests if is_slow(test) == (tier == "slow"))
    if chosen.countTestCases() == 0:
        sys.exit(f"{module} has no {tier} tests")
    result = unittest.TextTestRunner(verbosity=2, resultclass=TimedResult).run(chosen)
    sys.exit(not result.wasSuccessful())
