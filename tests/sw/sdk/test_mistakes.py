"""Each rule of the checker, on the driver that breaks it."""

import re
import shutil
import signal

from harness import BUILD, ROOT
from sdk import IMPATIENT, SANITIZERS, SdkTest

# The rules about a design, for which no line of a driver is to blame.
OF_NO_LINE = {"core-clock-above-rating", "sram-access-too-fast", "design-fault", "design-silent"}


class Mistakes(SdkTest):
    def setUp(self):
        super().setUp()
        self.copy("drivers")
        for library in ("never_idle.so", "incomplete.so"):
            shutil.copy(BUILD / "sw/examples/drivers/mistakes" / library, self.folder)

    def test_each_rule_has_a_driver_that_breaks_it_and_each_policy_does_as_it_says(self):
        config = self.shell("rc1000 config")
        policies = dict(re.findall(r'^# ([a-z-]+) = "(fail|warn)"', config, re.MULTILINE))
        sources = {path.stem: path for path in (self.folder / "mistakes").glob("*.c*")}
        self.assertEqual(sorted(sources), sorted(policies))
        for rule, source in sources.items():
            with self.subTest(rule):
                self.check_rule(rule, policies[rule], source.relative_to(self.folder))

    def check_rule(self, rule, policy, source):
        program = self.compile(source)
        lines = (self.folder / source).read_text().splitlines()
        cited = [f", {source}:{n}" for n, line in enumerate(lines, 1) if "/* cited */" in line]
        self.assertEqual(len(cited), 0 if rule in OF_NO_LINE else 1)

        # Its ten seconds of polling then take far fewer reads.
        impatient = IMPATIENT + (",host.bridge_latency=100us" if rule == "long-wait" else "")

        def first_finding(severity, settings=""):
            result = self.run_with(program, f"{impatient},{settings}")
            site = re.escape("".join(cited))
            below = r"  time: +[\d.]+us\n(  register: .+\n)?  fix: +\w"
            pattern = rf"rc1000: {severity}: .+ \[{rule}{site}\]\n{below}"
            self.assertRegex(result.stderr.decode(), rf"\A{pattern}")
            return result

        first_finding("error" if policy == "fail" else "warning")
        self.assertEqual(first_finding("error", f"check.{rule}=abort").returncode, -signal.SIGABRT)
        self.assertEqual(first_finding("error", f"check.{rule}=fail").returncode, 1)
        mended = self.run_with(program, "check.all=abort", "mended")
        self.assertEqual((mended.returncode, mended.stderr), (0, b""))

        if rule == "endless-poll":  # which nothing else would end
            return
        first_finding("warning", f"check.{rule}=warn")
        silenced = self.run_with(program, f"{impatient},check.{rule}=off")
        self.assertNotIn(f"[{rule}", silenced.stderr.decode())

    def test_a_finding_is_the_same_under_the_sanitizers_and_at_the_pins(self):
        for rule in ("no-key", "missing-sync", "deadlock", "wrong-width", "leak"):
            plain = self.run_with(self.compile(f"mistakes/{rule}.c"), "")
            checked = self.run_with(
                self.compile(f"mistakes/{rule}.c", SANITIZERS), "simulation.fidelity=pin"
            )
            self.assertIn(f"[{rule}".encode(), plain.stderr)
            self.assertEqual((checked.returncode, checked.stderr), (plain.returncode, plain.stderr))

    def test_the_readme_shows_a_finding_as_it_is_printed(self):
        self.write("mistakes/driver.c", self.read("mistakes/dma-without-bus-mastering.c"))
        self.shell("cd mistakes; cc driver.c $(pkg-config --cflags --libs rc1000)", **self.sdk)
        finding = self.run_with("mistakes/a.out", "").stderr.decode().split("failed:")[0]
        self.assertIn(f"```\n{finding}```", (ROOT / "README.md").read_text())
