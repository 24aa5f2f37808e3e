"""Each rule of the checker, on the driver that breaks it."""

import re
import shutil
import signal

from harness import BUILD, ROOT
from sdk import LOW_POLL_LIMIT, SANITIZERS, SdkTest

# The rules about a design, whose diagnostics cite no line of the driver.
RULES_WITHOUT_A_LINE = {
    "core-clock-above-rating",
    "sram-access-too-fast",
    "design-fault",
    "design-silent",
}


class Mistakes(SdkTest):
    def setUp(self):
        super().setUp()
        self.copy("drivers")
        for library in ("never_idle.so", "faulty_slave.so", "incomplete.so"):
            shutil.copy(BUILD / "sw/examples/drivers/mistakes" / library, self.folder)

    def test_each_rule_has_a_driver_that_breaks_it_and_each_policy_is_applied(self):
        config = self.shell("rc1000 config")
        policies = dict(re.findall(r'^# ([a-z-]+) = "(fail|warn)"', config, re.MULTILINE))
        sources = {path.stem: path for path in (self.folder / "mistakes").glob("*.c*")}
        # drivers/linux/broken has the others.
        in_linux = [rule for rule in policies if re.match("linux-|time-stands-still", rule)]
        self.assertEqual(sorted([*sources, *in_linux]), sorted(policies))
        for rule, source in sources.items():
            with self.subTest(rule):
                self.check_rule(rule, policies[rule], source.relative_to(self.folder))

    def check_rule(self, rule, policy, source):
        program = self.compile(source)
        lines = (self.folder / source).read_text().splitlines()
        cited = [f", {source}:{n}" for n, line in enumerate(lines, 1) if "/* cited */" in line]
        self.assertEqual(len(cited), 0 if rule in RULES_WITHOUT_A_LINE else 1)

        # A slow bridge makes the ten seconds of polling in long-wait take far fewer reads.
        limits = LOW_POLL_LIMIT + (",host.bridge_latency=100us" if rule == "long-wait" else "")

        def first_diagnostic(severity, settings=""):
            result = self.run_with(program, f"{limits},{settings}")
            site = re.escape("".join(cited))
            below = r"  time: +[\d.]+us\n(  register: .+\n)?  fix: +\w"
            pattern = rf"rc1000: {severity}: .+ \[{rule}{site}\]\n{below}"
            self.assertRegex(result.stderr.decode(), rf"\A{pattern}")
            return result

        first_diagnostic("error" if policy == "fail" else "warning")
        self.assertEqual(
            first_diagnostic("error", f"check.{rule}=abort").returncode, -signal.SIGABRT
        )
        self.assertEqual(first_diagnostic("error", f"check.{rule}=fail").returncode, 1)
        fixed = self.run_with(program, "check.all=abort", "fixed")
        self.assertEqual((fixed.returncode, fixed.stderr), (0, b""))

        if rule == "endless-poll":  # with warn or off, this driver would never end
            return
        first_diagnostic("warning", f"check.{rule}=warn")
        silenced = self.run_with(program, f"{limits},check.{rule}=off")
        self.assertNotIn(f"[{rule}", silenced.stderr.decode())

    def test_a_diagnostic_is_the_same_under_the_sanitizers_and_at_pin_fidelity(self):
        for rule in ("no-key", "missing-sync", "deadlock", "wrong-width", "leak"):
            plain = self.run_with(self.compile(f"mistakes/{rule}.c"), "")
            checked = self.run_with(
                self.compile(f"mistakes/{rule}.c", SANITIZERS), "simulation.fidelity=pin"
            )
            self.assertIn(f"[{rule}".encode(), plain.stderr)
            self.assertEqual((checked.returncode, checked.stderr), (plain.returncode, plain.stderr))

    def test_a_programs_stores_to_a_mapped_buffer_are_detected_at_the_fast_fidelity_too(self):
        program = self.compile("mistakes/buffer-changed-in-flight.c")
        result = self.run_with(program, "simulation.fidelity=fast")
        self.assertIn(b"[buffer-changed-in-flight", result.stderr)

    def test_the_readme_shows_a_diagnostic_as_it_is_printed(self):
        self.write("mistakes/driver.c", self.read("mistakes/dma-without-bus-mastering.c"))
        self.shell("cd mistakes; cc driver.c $(pkg-config --cflags --libs rc1000)", **self.sdk)
        diagnostic = self.run_with("mistakes/a.out", "").stderr.decode().split("failed:")[0]
        self.assertIn(f"```\n{diagnostic}```", (ROOT / "README.md").read_text())
