"""The Python package, as pip installs it."""

import os
import shutil
import subprocess
import tomllib

from harness import BUILD, ROOT, SANITIZED, ProgramTest, blocks_of

# `./dev test` keeps these, so that the test needs no network.
WHEELS = ROOT / "build/wheels"
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": WHEELS.as_uri()} if WHEELS.is_dir() else {}


def runtime_of_the_sanitizers():
    """It has to be loaded before the interpreter."""
    names = ("libasan.so", "libstdc++.so") if SANITIZED else ()
    found = (subprocess.check_output(["c++", f"-print-file-name={name}"]) for name in names)
    return " ".join(path.decode().strip() for path in found)


class Package(ProgramTest):
    def setUp(self):
        """The folder becomes a checkout that has been built."""
        super().setUp()
        for part in ("sw/python", "sw/examples/python"):
            shutil.copytree(ROOT / part, self.folder / part)
        self.write("dev", b"")
        (self.folder / "build").symlink_to(BUILD)
        self.variables = {
            "PATH": os.environ["PATH"],
            "LD_PRELOAD": runtime_of_the_sanitizers(),
            **OFFLINE,
        }

    def test_the_page_works_and_the_package_passes_its_tests_from_a_checkout_and_from_git(self):
        self.assertIn("7 passed", self.shell(blocks_of("docs/python.md")[0], **self.variables))
        for number, program in enumerate(blocks_of("docs/python.md", "python")):
            self.write(f"page{number}.py", program.encode())
            shown = [
                line.split("# prints ")[1] for line in program.splitlines() if "# prints " in line
            ]
            printed = self.shell(f"my-venv/bin/python page{number}.py", **self.variables)
            self.assertEqual(printed.splitlines(), shown)

        shutil.copy(ROOT / "tests/sw/sdk/python_package.py", self.folder)
        self.shell(
            """
            git init -q && git add dev sw && git -c user.name=a -c user.email=a@b commit -qm a
            my-venv/bin/pip uninstall -qy rc1000
            my-venv/bin/pip install -q "git+$URL#subdirectory=sw/python"
            ls my-venv/lib/*/site-packages/rc1000/py.typed
            my-venv/bin/pytest -q python_package.py >&2
            """,
            URL=self.folder.as_uri(),
            **self.variables,
        )
        lost = self.rc1000(
            "-c",
            "import rc1000; rc1000.Machine()",
            program="my-venv/bin/python",
            env={"RC1000_PREFIX": "/nowhere"},
        )
        self.assertIn(
            b"NotFoundError: the simulator's libraries are not under /nowhere", lost.stderr
        )

    def test_it_has_the_programs_version(self):
        version = tomllib.loads(self.read("sw/python/pyproject.toml").decode())["project"][
            "version"
        ]
        self.assertEqual(self.shell("rc1000 --version"), f"rc1000 {version}\n")
