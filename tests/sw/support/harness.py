"""The base class for tests of the built programs. RC1000_BUILD names the build folder."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("RC1000_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/rc1000"
DRIVER = BUILD / "bin/faulty_driver"
BURSTY = BUILD / "tests/designs/bursty.so"
NOT_AES = BUILD / "tests/designs/not_aes.so"
FAULTY = BUILD / "tests/designs/faulty.so"
BLUR = BUILD / "sw/examples/blur.so"
ROT13 = BUILD / "sw/examples/rot13.so"
BLUR_HOST = BUILD / "sw/examples/blur/blur_host"
CTR_MODULE_HOST = BUILD / "sw/examples/ctr_module/ctr_module_host"
LESSON_3 = BUILD / "sw/examples/drivers/3_encrypt_a_block"
KEY = "2b7e151628aed2a6abf7158809cf4f3c"
IV = "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"
SANITIZED = "RC1000_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
CIPHER = ("--key", KEY, "--iv", IV)
NO_LEAK_CHECK = {"LSAN_OPTIONS": "detect_leaks=0"}
# Open MPI on the loopback interface, for any user and any number of cores.
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    **NO_LEAK_CHECK,  # its plug-ins leak, and are unloaded before a suppression could name them
}


def _sanitizer_preload():
    """For programs that are not ours, such as Python. They must load ASan first, and they leak."""
    names = ("libasan.so", "libstdc++.so")
    found = (
        subprocess.check_output(["c++", f"-print-file-name={name}"], text=True) for name in names
    )
    return {"LD_PRELOAD": " ".join(map(str.strip, found)), **NO_LEAK_CHECK}


SANITIZER_PRELOAD = _sanitizer_preload() if SANITIZED else {}
# The environment in which a Python program imports rc1000 from the source tree.
PYTHON_PACKAGE = {"PYTHONPATH": f"{ROOT}/sw/python:{ROOT}/build/python", "RC1000_PREFIX": BUILD}
PYTHON_PACKAGE |= SANITIZER_PRELOAD
MOCK_YOSYS = f'exec "{sys.executable}" "{ROOT}/tests/sw/support/mock_yosys.py" "$@"'


def slow(test):
    """Marks a test or a class, so that only `./dev test --full` runs it."""
    test.is_slow = True
    return test


def has_the_manuals_yosys():
    """The areas in the manual were measured with this version."""
    return subprocess.check_output(["yosys", "-V"]).startswith(b"Yosys 0.23 ")


def openssl(data, key=KEY, iv=IV):
    command = ["openssl", "enc", f"-aes-{4 * len(key)}-ctr", "-K", key, "-iv", iv]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def blocks_of(page, kind="sh"):
    """The fenced blocks of a page of the docs, by its path from the root."""
    return re.findall(rf"```{kind}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def find_whole_numbers(text, output):
    """Searches for the text, but never matches part of a number: "4" is not in "48" or "4.5"."""
    before = r"(?<!\d)(?<!\d[.,])" if text[0].isdigit() else ""
    after = r"(?![.,]?\d)" if text[-1].isdigit() else ""
    return re.search(before + re.escape(text) + after, output)


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder, which is the program's working directory."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="rc1000 test ")))

    def rc1000(self, *arguments, env=None, program=PROGRAM, **options):
        options.setdefault("stdout", subprocess.PIPE)
        return subprocess.run(
            [program, *arguments],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            env={**os.environ, **(env or {})},
            **options,
        )

    def start(self, *command, env=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            command, cwd=self.folder, env={**os.environ, **(env or {})}, **pipes
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def driver(self, *arguments, env):
        return self.rc1000(*arguments, env=env, program=DRIVER)

    def shell(self, script, **variables):
        environment = {**os.environ, "PATH": f"{BUILD}/bin:{os.environ['PATH']}", **variables}
        result = subprocess.run(
            ["bash", "-ec", script],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, 0, f"{script}\n{result.stderr}")
        return result.stdout

    def follow(self, page, **variables):
        """Runs each command of a page's console blocks, which must print what is shown."""
        session = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
        steps = re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]
        self.assertTrue(steps)
        for step in steps:
            command, _, shown = step.partition("\n")
            pieces = [
                " ".join(piece.split())
                for piece in re.split(r"\n|(?<!\S)\.\.\.(?!\S)|(?<=\w)\.\.\.", shown)
            ]
            rest = " ".join(self.shell(f"({command}) 2>&1", **variables).split())
            for piece in filter(None, pieces):
                found = find_whole_numbers(piece, rest)
                self.assertTrue(found, f"{command}\nlacks {piece!r} in:\n{rest}")
                rest = rest[found.end() :]

    def run_examples_in_help(self, command, **variables):
        text = self.shell(f"rc1000 {command} --help").split("Examples:")[1].replace("\\\n  ", "")
        examples = re.findall(r"^  (rc1000 .*)$", text, re.MULTILINE)
        self.assertTrue(examples)
        for example in examples:
            self.shell(re.sub(r"  +[a-z].*", "", example), **variables)

    def pkg_config_path(self):
        """The build's path through a link, because a shell splits pkg-config's output at spaces."""
        link = Path(self.enterContext(tempfile.TemporaryDirectory())) / "build"
        link.symlink_to(BUILD)
        return f"{link}/lib/pkgconfig"

    def with_programs(self, **scripts):
        """An environment in which these shell scripts replace the programs of the same names."""
        (self.folder / "bin").mkdir(exist_ok=True)
        for name, script in scripts.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n".encode())
            (self.folder / "bin" / name).chmod(0o755)
        return {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def succeed(self, *arguments, **options):
        result = self.rc1000(*arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def json(self, *arguments, **options):
        return json.loads(self.succeed(*arguments, "--json", **options).stdout)

    def write(self, name, data):
        (self.folder / name).write_bytes(data)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def assert_one_line(self, result, status, text):
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(result.stderr.count(b"\n"), 1, result.stderr)
        self.assertIn(text, result.stderr.decode(errors="replace"))

    def assert_one_violation(self, result, status, text):
        """A diagnostic is one line, with its time, register and fix indented below it."""
        lines = result.stderr.decode().splitlines()
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(text, lines[0])
        self.assertEqual([line for line in lines[1:] if not line.startswith("  ")], [])

    def assert_failure(self, result, text):
        """The run has failed, with one error. A timeout may have given a warning too."""
        errors = re.findall(r"^rc1000: error: .*", result.stderr.decode(), re.MULTILINE)
        self.assertEqual((result.returncode, len(errors)), (1, 1), result.stderr)
        self.assertIn(text, errors[0])
