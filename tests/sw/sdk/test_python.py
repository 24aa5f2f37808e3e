"""The Python package, as pip installs it."""

import ast
import os
import re
import shutil
import tomllib

from harness import BUILD, ROOT, SANITIZER_PRELOAD, ProgramTest, blocks_of
from surface import declarations, symbols

# `./dev test` keeps these, so that the test needs no network.
WHEELS = ROOT / "build/wheels"
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": WHEELS.as_uri()} if WHEELS.is_dir() else {}

# The C functions that the package does not call, and the Python names that do the same job.
COUNTERPARTS = {
    "rc1000_open": "Machine",  # calls rc1000_open_recorded()
    "rc1000_attach": "Machine",  # which joins a machine that a library has opened
    "rc1000_detach": "Machine",
    "rc1000_fail": "Error",
    "fastaes_open": "FastAES",  # of a Machine
    "rc1000_ctr_instruction": "ctr_instruction",
    "rc1000_ctr_segment": "ctr_segment",
    "PP1000InstallErrorHandler": "Error",
    "pp1000_read_gpi": "PP1000Card",  # calls PP1000ReadGPI()
}
NOT_FOR_PROGRAMS = {
    "rc1000_on_finding",  # an empty function for a debugger's breakpoint
    "rc1000_on_break",
    "sc_main",  # SystemC requires this symbol
}


class Coverage(ProgramTest):
    """cffi checks each call against its prototype, so a call cannot omit an argument."""

    def setUp(self):
        super().setUp()
        trees = [ast.parse(path.read_text()) for path in ROOT.glob("sw/python/rc1000/_*.py")]
        nodes = [node for tree in trees for node in ast.walk(tree)]
        self.strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
        self.attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        self.attributes |= {n.target.id for n in nodes if is_field_declaration(n)}

    def test_every_c_function_has_a_python_counterpart(self):
        listing = "\n".join([*declarations(self.folder), *symbols()])
        functions = set(re.findall(r"(?m)^call .*?(\w+) \(", listing))
        functions |= set(re.findall(r"(?m)^symbol \w+ (\w+)$", listing))
        self.assertEqual(functions - self.strings, COUNTERPARTS.keys() | NOT_FOR_PROGRAMS)
        self.assertLessEqual(set(COUNTERPARTS.values()), self.strings)  # those of __all__

    def test_every_field_that_the_host_api_and_fastaes_exchange_is_used(self):
        structs = r"field (?:fastaes_\w+|rc1000_dma_segment|rc1000_message)\.(\w+)"
        fields = set(re.findall(structs, "\n".join(declarations(self.folder))))
        fields.remove("context")  # a Python callback is a closure
        self.assertEqual(fields - self.attributes - self.strings, {"reserved"})


def is_field_declaration(node):
    return isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name)


class Package(ProgramTest):
    def setUp(self):
        """Makes the test's folder look like a built checkout."""
        super().setUp()
        for part in ("sw/python", "sw/examples/python"):
            shutil.copytree(ROOT / part, self.folder / part)
        self.write("dev", b"")
        (self.folder / "build").symlink_to(BUILD)
        self.variables = {
            "PATH": os.environ["PATH"],
            **SANITIZER_PRELOAD,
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
