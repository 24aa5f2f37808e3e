"""The base class for tests that use an installed and relocated copy, as a driver's author does."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, ProgramTest

SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
LOW_POLL_LIMIT = "check.poll_limit=5000"


@functools.cache
def installed():
    folder = Path(tempfile.mkdtemp(prefix="rc1000-sdk-"))
    atexit.register(shutil.rmtree, folder)
    install = ["cmake", "--install", BUILD, "--prefix", folder / "first"]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    return (folder / "first").rename(folder / "moved")


class SdkTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.sdk = {
            "PATH": f"{installed()}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{installed()}/lib/pkgconfig",
            "SDK": str(installed()),
        }

    def copy(self, examples):
        shutil.copytree(
            installed() / "share/rc1000/examples" / examples, self.folder, dirs_exist_ok=True
        )

    def compile(self, source, flags="", package="rc1000"):
        compiler = "c++" if str(source).endswith(".cpp") else "cc"
        name = Path(source).stem
        libraries = f"$(pkg-config --cflags --libs {package})"
        self.shell(
            f'{compiler} -Wall -Werror {flags} "$SOURCE" {libraries} -o {name}',
            SOURCE=str(source),
            **self.sdk,
        )
        return self.folder / name

    def run_with(self, program, settings, *arguments, **options):
        return self.rc1000(
            *arguments, program=program, env={"RC1000_SET": settings}, timeout=60, **options
        )

    def page(self, name):
        self.follow((ROOT / "docs" / name).read_text(), **self.sdk)
