"""`./dev`, with mocks of apt, dpkg and CMake."""

import json
import re
import shutil

from harness import ROOT, ProgramTest

TOOLS = ("bash", "dirname", "readlink", "fold", "sed", "tr", "env", "grep", "touch", "nproc")
# A package is installed if the file `installed` has its line. Each call of apt-get takes a line of
# `locks`, which is "held" or "free". It cannot find the packages listed in `unknown`.
APT_GET = """
if [ "$(sed -n 1p locks)" = free ]; then
  sed -i 1d locks
elif [ -s locks ]; then
  sed -i 1d locks
  case "$*" in
    *update*) echo "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 7" ;;
    *) echo "E: Unable to acquire the dpkg frontend lock (...), is another process using it?" ;;
  esac >&2
  exit 100
fi
for word; do
  ! grep -qxFe "$word" unknown || { echo "E: Unable to locate package $word" >&2; exit 100; }
done
case "$*" in *--simulate*) ;; *install*) printf 'installed %s, \\n' "$@" >>installed ;; esac
"""
CMAKE = """echo "$*" >>cmake.log
[ "$1 $2" != "--preset develop" ] || echo RC1000_WERROR:BOOL=ON >build/CMakeCache.txt
[ "$1" != --preset ] || : >build/build.ninja"""


class Dev(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "dev", self.folder)
        (self.folder / "build").mkdir()
        self.with_programs(sleep="", sudo='exec "$@"')
        for tool in TOOLS:
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))
        for name in ("installed", "locks", "unknown"):
            self.write(name, b"")

    def with_apt(self):
        self.with_programs(**{"apt-get": APT_GET, "dpkg-query": "sed '' installed", "cmake": CMAKE})

    def dev(self, command, werror=""):
        variables = {"PATH": f"{self.folder}/bin", "RC1000_WERROR": werror}
        result = self.rc1000(command, program="./dev", env=variables, timeout=60)
        return result.returncode, result.stderr.decode()

    def test_without_apt_it_lists_each_package_once(self):
        status, text = self.dev("build")
        words = text.split()
        self.assertEqual((status, words.count("verilator"), words.count("yosys")), (1, 1, 1))
        self.assertIn("CMake is missing", text)

    def test_it_waits_while_another_program_has_the_lock(self):
        self.with_apt()
        self.write("locks", b"held\nheld\nfree\nheld\nheld\n")  # at the update and the install
        status, text = self.dev("build")
        self.assertEqual((status, text.count("Waiting for another program")), (0, 2), text)
        self.assertIn(b"installed verilator,", self.read("installed"))

    def test_it_stops_at_a_package_that_cannot_be_installed_and_names_only_that(self):
        self.with_apt()
        self.write("unknown", b"libsystemc-dev\n")
        status, text = self.dev("demo")
        self.assertEqual(status, 1)
        self.assertRegex(text.splitlines()[-1], r"^==> Cannot install libsystemc-dev\. ")
        self.assertNotIn("cmake.log", self.files())

    def test_it_continues_without_an_optional_package_and_installs_the_others(self):
        self.with_apt()
        self.write("unknown", b"yosys\n")
        status, text = self.dev("build")
        self.assertEqual((status, "Continuing without yosys" in text), (0, True), text)
        self.assertIn(b"installed openmpi-bin,", self.read("installed"))

    def test_firefox_is_installed_if_it_is_available_and_the_tests_also_run_without_it(self):
        self.with_apt()
        self.with_programs(ctest=": >tested")
        (self.folder / "build/python").mkdir()
        self.write("unknown", b"firefox-esr\n")
        status, text = self.dev("test")
        self.assertEqual((status, "Continuing without firefox-esr" in text), (0, True), text)
        self.assertIn("tested", self.files())
        self.write("unknown", b"")
        self.assertEqual(self.dev("test")[0], 0)
        self.assertIn(b"installed firefox-esr,", self.read("installed"))

    def test_a_provided_package_counts_as_installed_and_a_removed_one_does_not(self):
        self.with_apt()
        self.write(
            "installed", b"installed other, one (= 1), verilator (= 2)\nconfig-files g++, \n"
        )
        packages = re.search(r"Installing (.*)", self.dev("build")[1])[1].split()
        self.assertEqual(("verilator" in packages, "g++" in packages), (False, True))

    def test_warnings_are_errors_only_after_that_is_requested(self):
        self.with_apt()
        for werror in ("", "1", "", "1"):
            self.assertEqual(self.dev("build", werror)[0], 0)
        configured = re.findall(r"(?m)^--preset (\w+)", self.read("cmake.log").decode())
        self.assertEqual(configured, ["release", "develop"])
        presets = json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"]
        werror = {p["name"]: p["cacheVariables"].get("RC1000_WERROR") for p in presets}
        self.assertEqual((werror["release"], werror["develop"]), (None, "ON"))
