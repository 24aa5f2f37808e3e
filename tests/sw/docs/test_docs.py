"""Checks the docs and the help text against the programs."""

import re

import surface
from harness import ROOT, ProgramTest
from readers import Wave, column, sql


class Docs(ProgramTest):
    def test_the_readme_shows_what_compare_prints(self):
        table = self.shell("rc1000 compare").split("The simulation took")[0]
        self.assertIn(table, (ROOT / "README.md").read_text())

    def test_the_settings_page_names_every_setting_that_is_not_a_rule(self):
        config = re.sub(r"(?m)^# .* \(abort.*\)\n.*", "", self.shell("rc1000 config"))
        groups = re.findall(r"(?ms)^\[(\w+)\]\n(.*?)(?=^\[|\Z)", config)
        page = (ROOT / "docs/settings.md").read_text()
        rows = re.findall(r"(?m)^\| `(\w+)` \| (.*) \|", page)
        self.assertEqual(
            {group: re.findall(r"`(\w+)`", names) for group, names in rows},
            {group: re.findall(r"(?m)^(?:# )?(\w+) = ", body) for group, body in groups},
        )
        self.assertGreater(len(rows), 10)

    def test_every_link_to_a_heading_leads_to_one_and_the_index_has_every_page(self):
        pages = list(ROOT.glob("docs/*.md"))
        for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *pages):
            for file, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text()):
                text = (page.parent / file if file else page).read_text().lower()
                headings = re.findall(r"(?m)^#+ (.*)", text)
                anchors = [re.sub(r"[^\w -]", "", name).replace(" ", "-") for name in headings]
                self.assertIn(anchor, anchors, page)
        index = (ROOT / "docs/README.md").read_text()
        self.assertEqual([p.name for p in pages if f"({p.name})" not in index], ["README.md"])

    def test_the_page_on_several_cards_shows_what_its_commands_print(self):
        self.follow((ROOT / "docs/cards.md").read_text())

    def test_every_command_and_option_in_the_prose_exists(self):
        commands = surface.commands()
        of_dev = self.shell(f"'{ROOT}/dev' help")
        of_other_programs = {
            "--hostfile",
            "--preset",
            "--label-exclude",
            "--full",
            "--x-initial-edge",
            "--rc1000-traces",
        }
        anywhere = of_other_programs.union(*commands.values())
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        prose = re.sub(r"(?ms)^```.*?^```", "", "".join(page.read_text() for page in pages))
        for quoted in set(re.findall(r"`([^`]+)`", prose)):
            with self.subTest(quoted):
                options = set(re.findall(r"--[a-z][a-z0-9-]*", quoted))
                if quoted.startswith("./dev "):
                    self.assertIn(f"\n  {quoted.split()[1]} ", of_dev)
                elif quoted.startswith("--"):
                    self.assertLessEqual(options, anywhere)
                elif quoted.startswith("rc1000 ") or quoted.split()[0] in commands:
                    named = [c for c in commands if re.match(rf"(rc1000 )?{c}\b", quoted)]
                    self.assertTrue(named)
                    self.assertLessEqual(options, set(commands[max(named, key=len)]))

    def test_every_example_in_the_help_runs(self):
        self.write("plain.bin", b"text")
        self.shell("ppmmake red 9 9 | pnmtojpeg > photo.jpg")
        for command in (
            "",
            "run",
            "compare",
            "trace",
            "encrypt",
            "image",
            "bench",
            "reproduce",
            "sweep",
            "stress",
        ):
            self.run_examples_in_help(command)

    def test_the_applications_page_shows_what_its_commands_print(self):
        self.shell("ppmmake red 9 9 | pnmtojpeg > photo.jpg")
        self.follow((ROOT / "docs/applications.md").read_text())

    def test_the_tour_of_traces_shows_what_its_commands_print_and_its_queries_return_rows(self):
        self.follow((ROOT / "docs/traces.md").read_text())

        page = (ROOT / "docs/trace-format.md").read_text()
        schema, queries = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
        self.assertEqual(schema, (ROOT / "traces/store/schema.sql").read_text())
        for query in queries.split("\n\n"):
            self.assertGreater(len(sql(self.folder / "ours.db", f" {query}")), 1, query)
        for name in column(
            self.folder / "ours.db", "SELECT kind FROM tracks UNION SELECT name FROM counters"
        ):
            self.assertIn(f"`{name}`", page)

    def test_the_table_of_other_settings_matches_a_run_with_each(self):
        page = (ROOT / "docs/figures.md").read_text()
        rows = re.findall(r"(?m)^\| `([a-z_.]+=\S+)` \| (\S+) ms.*? \| (\S+) \| (\S+) \|", page)
        self.assertEqual(len(rows), 5)
        for setting, *shown in rows:
            (run,) = self.json("run", "--set", setting)["devices"]
            rates = (f"{run[f'{which}_transfers_mibps']:.1f}" for which in ("without", "with"))
            self.assertEqual([f"{run['processing_s'] * 1e3:.2f}", *rates], shown)

    def test_every_signal_of_the_models_is_documented(self):
        self.shell("rc1000 run --size 0 --wave run.fst --wave-window ..1us")
        page = (ROOT / "docs/waveforms.md").read_text()
        for path in Wave(self.folder / "run.fst").changes:
            name = re.sub("^(to|from)_core", "", path.split(".")[-1])
            self.assertTrue("aes_datapath" in path or f"`{name}`" in page, path)

    def test_every_rule_that_can_be_reported_is_documented(self):
        sources = [
            p
            for top in ("traces", "models", "platform", "sw")
            for p in ROOT.glob(f"{top}/**/*.cpp")
        ]
        pattern = r'Severity::k\w+,\s+"([a-z-]+)"'
        rules = {rule for path in sources for rule in re.findall(pattern, path.read_text())}
        page = (ROOT / "docs/checker.md").read_text()
        checked, others = page.split("## Rules")[1].split("## Other diagnostics")
        self.assertEqual(rules, set(re.findall(r"^\| `([a-z-]+)` \|", others, re.MULTILINE)))

        config = self.shell("rc1000 config")
        table = re.findall(r'^# .* \(abort.*\)\n# ([a-z-]+) = "(\w+)"', config, re.MULTILINE)
        link = r"\[`([a-z-]+)`\]\(\S+/(?:\1|linux/broken/broken)\.c(?:pp)?\)( \(warning\))?"
        rows = re.findall(link, checked)
        self.assertEqual([(rule, "warn" if warns else "fail") for rule, warns in rows], table)
        self.assertGreater(len(rows), 30)
