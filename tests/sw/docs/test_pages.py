"""The docs' `sh` blocks, pasted in a checkout. Their `console` blocks are followed elsewhere."""

import os
import shutil
import tempfile
from pathlib import Path

from harness import BUILD, LESSON_3, MOCK_YOSYS, MPI, ROOT, ProgramTest, blocks_of

# What runs each block that is not run here, by its page and its number there.
ELSEWHERE = {
    ("README.md", 0): ".ci/run",
    ("docs/linux.md", 0): ".ci/run",
    ("docs/linux.md", 1): "test_linux.py",
    ("docs/linux.md", 2): "test_linux.py",
    ("docs/install.md", 0): ".ci/bare_debian.sh",
    ("docs/install.md", 1): ".ci/bare_debian.sh",
    ("docs/install.md", 2): "slow_fetch.py",
    ("docs/python.md", 0): "test_python.py",
    ("docs/exploration.md", 0): "slow_exploration.py",
}
HERE = {
    "README.md": [1, 2],
    "docs/drivers.md": [0],
    "docs/tutorial.md": [0],
    "docs/exploration.md": [1],
    "docs/programming.md": [0],
    "docs/traces.md": [0],
    "docs/waveforms.md": [0],
}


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

    def test_every_block_is_run_by_something(self):
        pages = ["README.md", *(f"docs/{name}" for name in os.listdir(ROOT / "docs"))]
        blocks = {
            (page, number)
            for page in pages
            if page.endswith(".md")
            for number in range(len(blocks_of(page)))
        }
        here = {(page, number) for page, numbers in HERE.items() for number in numbers}
        self.assertEqual(blocks, here | set(ELSEWHERE))

    def test_the_readmes_next_steps(self):
        self.write("big.iso", os.urandom(99999))
        self.shell("ppmmake red 9 9 | pnmtojpeg > photo.jpg")
        undo = "openssl enc -d -aes-128-ctr -pbkdf2 -pass pass:sesame -in big.enc | cmp - big.iso"
        text = self.paste("README.md", undo, on_path=False)
        self.assertIn("247.6 Mib/s", text)
        self.assertRegex(text, r"(?m)^Processing .*  banks")

    def test_the_tutorials_make_their_folders_side_by_side(self):
        build = "cc {} $(pkg-config --cflags --libs rc1000) && rc1000 --version"
        self.paste("docs/drivers.md", build.format("1_find_the_card.c"), on_path=False)
        self.paste("docs/tutorial.md", build.format("blur_host.c"), on_path=False)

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
