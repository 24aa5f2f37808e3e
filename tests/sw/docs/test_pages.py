"""Runs the docs' `sh` blocks in a checkout. Other modules run their `console` blocks."""

import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from harness import (
    BUILD,
    LESSON_3,
    MOCK_YOSYS,
    MPI,
    ROOT,
    SANITIZER_PRELOAD,
    ProgramTest,
    blocks_of,
    find_whole_numbers,
)

# The blocks that this module runs, by page and index.
HERE = {
    "README.md": [1, 2, 3, 4],
    "docs/driver-tutorial.md": [0],
    "docs/design-tutorial.md": [0],
    "docs/exploration.md": [1],
    "docs/programming.md": [0],
    "docs/traces.md": [0],
    "docs/waveforms.md": [0],
}


def blocks_run_elsewhere():
    """The blocks that other tests and the CI scripts extract, found in their source."""
    for module in ROOT.glob("tests/sw/*/*.py"):
        for page, number in re.findall(r'blocks_of\("(\S+)"\)\[(\d+)\]', module.read_text()):
            yield page, int(number)
    script = (ROOT / ".ci/bare_debian.sh").read_text()
    for page, position in re.findall(r"\$\(block (\S+) sh (\d+)", script):
        yield page, int(position) - 1


def is_run_by_ci(block):
    steps = re.findall(r"(?m)^step (.*?)(?: \|\|.*)?$", (ROOT / ".ci/run").read_text())
    return all(line.partition("#")[0].strip() in steps for line in block.splitlines())


class NumberMatch(ProgramTest):
    def test_a_number_in_the_docs_does_not_match_part_of_a_longer_one(self):
        for output in ("48 of 48", "14 of 4", "4 of 48", "4 of 4.5", "0.4 of 4", "4 of 4,096"):
            self.assertIsNone(find_whole_numbers("4 of 4", output), output)
        self.assertTrue(find_whole_numbers("4 of 4", "4 of 48, then 4 of 4."))
        with self.assertRaisesRegex(AssertionError, "lacks 'Lanes 4'"):
            self.follow("```console\n$ echo Lanes 48\nLanes 4\n```")


class Blocks(ProgramTest):
    def setUp(self):
        # The shell would split pkg-config's output at a space.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "build").symlink_to(BUILD)

    def paste(self, page, then="", on_path=True, **variables):
        path = self.with_programs(yosys=MOCK_YOSYS, gtkwave='test -f "$1"')["PATH"]
        script = "".join(blocks_of(page)[number] for number in HERE[page])
        if on_path:
            path = f"{BUILD}/bin:{path}"
            variables["PKG_CONFIG_PATH"] = self.pkg_config_path()
        return self.shell(script + then, PATH=path, **variables)

    def test_every_block_is_run_by_a_test_or_by_ci(self):
        pages = ["README.md", *(f"docs/{name}" for name in os.listdir(ROOT / "docs"))]
        blocks = {
            (page, number)
            for page in pages
            if page.endswith(".md")
            for number, block in enumerate(blocks_of(page))
            if not is_run_by_ci(block)
        }
        here = {(page, number) for page, numbers in HERE.items() for number in numbers}
        self.assertEqual(blocks - here - set(blocks_run_elsewhere()), set())

    def test_the_readmes_next_steps(self):
        self.write("big.iso", os.urandom(99999))
        self.shell("ppmmake red 9 9 | pnmtojpeg > photo.jpg")
        undo = "openssl enc -d -aes-128-ctr -pbkdf2 -pass pass:sesame -in big.enc | cmp - big.iso"
        preload = shlex.join(f"{name}={value}" for name, value in SANITIZER_PRELOAD.items())
        self.with_programs(clinfo=f"exec env {preload} {shutil.which('clinfo')}")
        text = self.paste("README.md", undo, on_path=False)
        self.assertIn("247.6 Mib/s", text)
        self.assertRegex(text, r"(?m)^Processing .*  banks")

    def test_the_tutorials_make_their_folders_side_by_side(self):
        build = "cc {} $(pkg-config --cflags --libs rc1000) && rc1000 --version"
        self.paste("docs/driver-tutorial.md", build.format("1_find_the_card.c"), on_path=False)
        self.paste("docs/design-tutorial.md", build.format("blur_host.c"), on_path=False)

    def test_a_sweep_under_mpirun(self):
        self.assertIn("over 2 ranks", self.paste("docs/exploration.md", **MPI))

    def test_a_program_is_built_and_recorded(self):
        examples = ROOT / "sw/examples/drivers"
        shutil.copy(examples / "1_find_the_card.c", self.folder / "my.c")
        self.paste("docs/programming.md", "./a.out")
        (self.folder / "my_driver").symlink_to(LESSON_3)
        self.paste("docs/traces.md", "rc1000 trace summary run.db && fst2vcd run.fst")

    def test_a_waveform_has_the_save_file_that_gtkwave_is_given(self):
        self.assertIn("gtkwave run.gtkw", self.paste("docs/waveforms.md"))
