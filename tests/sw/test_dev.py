"""`./dev`, where it cannot install anything."""

import shutil

from harness import ROOT, ProgramTest


class OtherDistribution(ProgramTest):
    def test_without_apt_it_lists_each_package_once(self):
        shutil.copy(ROOT / "dev", self.folder)
        for tool in ("bash", "dirname", "readlink", "fold", "sed"):
            (self.folder / tool).symlink_to(shutil.which(tool))
        result = self.rc1000("build", program="./dev", env={"PATH": str(self.folder)})
        words = result.stderr.decode().split()
        self.assertEqual(
            (result.returncode, words.count("verilator"), words.count("yosys")), (1, 1, 1)
        )
        self.assertIn(b"CMake is missing", result.stderr)
