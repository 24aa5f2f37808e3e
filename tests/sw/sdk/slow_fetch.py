"""A CMake project that fetches this one. It builds the simulator again, which takes minutes."""

import shutil

from harness import ROOT, ProgramTest, blocks_of, slow


@slow
class Fetch(ProgramTest):
    def test_the_install_pages_project_builds_only_what_it_links_and_runs(self):
        self.shell(
            """
            mkdir 'the repository'
            git -C "$ROOT" ls-files -z -co --exclude-standard |
                tar -C "$ROOT" --null -cT - --ignore-failed-read | tar -xC 'the repository'
            cd 'the repository'
            git init -qb main && git add -A && git -c user.name=a -c user.email=a@b commit -qm a
            """,
            ROOT=str(ROOT),
        )
        (project,) = blocks_of("docs/install.md", "cmake")
        url = (self.folder / "the repository").as_uri()
        project += "rc1000_add_design(aes TOP aes_family)\n"  # a shipped design's name is free
        self.write("CMakeLists.txt", project.replace("file:///path/to/rc1000-vp", url).encode())
        shutil.copy(ROOT / "sw/examples/fastaes/every_device.c", self.folder)
        self.assertIn("Attack at dawn", self.shell(blocks_of("docs/install.md")[2]))
        self.assertTrue((self.folder / "build/aes.so").exists())
        self.assertEqual(
            [path.name for path in self.folder.glob("build/**/designs/*.so")], ["aes.so"]
        )
