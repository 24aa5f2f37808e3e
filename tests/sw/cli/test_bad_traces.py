"""Bad options of recording, and files that are not traces."""

import csv
import io
import json
import sqlite3
from contextlib import closing

from harness import CIPHER, KEY, ProgramTest
from readers import column

BOTH = {"RC1000_TRACE": "run.db", "RC1000_WAVE": "run.fst"}


class BadInput(ProgramTest):
    def setUp(self):
        super().setUp()
        self.succeed("run", "--size=4KiB", "--trace=run.db")

    def test_each_command_says_what_is_wrong_with_a_file(self):
        whole = self.read("run.db")
        for name, script in (
            ("other.db", "CREATE TABLE t (a)"),
            ("newer.db", "PRAGMA user_version = 2"),
            ("gutted.db", "DROP TABLE tracks"),
        ):
            self.write(name, b"" if name == "other.db" else whole)
            column(self.folder / name, script)
        for name, data in (
            ("empty", b""),
            ("text", b"hello\n" * 50),
            ("head", whole[:50]),
            ("half", whole[: len(whole) // 2]),
            ("most", whole[:-1]),
            ("noise", whole[:4096] + bytes(len(whole) - 4096)),
        ):
            self.write(name, data)
        for name, text in (
            ("missing", "No such file"),
            (".", "not a trace"),
            ("empty", "not a trace"),
            ("text", "not a trace"),
            ("other.db", "not a trace"),
            ("head", "truncated"),
            ("half", "truncated"),
            ("most", "truncated"),
            ("newer.db", "newer schema, version 2"),
            ("gutted.db", "damaged"),
            ("noise", "damaged"),
        ):
            for command in (
                ["summary"],
                ["list"],
                ["export"],
                ["report", "--out=out"],
                ["diff", "run.db"],
            ):
                self.assert_one_line(self.rc1000("trace", *command, name), 2, text)
        self.assertNotIn("out", self.files())

    def test_a_bad_request_is_rejected_and_changes_no_file(self):
        self.write("in", b"precious")
        self.write("in.states", b"precious")
        before = {name: self.read(name) for name in self.files()}
        run = ("run", "--size=16", "--trace=run.db")
        for arguments, text in (
            ((*run, "--wave=run.txt"), "must end in .fst or .vcd"),
            ((*run, "--wave=missing/run.fst"), "No such file"),
            ((*run, "--wave=two\nlines.fst"), "control character"),
            ((*run, "--wave=run.fst", "--wave-scope=lnae0"), "did you mean lane0"),
            ((*run, "--wave=run.fst", "--wave-trigger=stal"), "did you mean stall"),
            ((*run, "--wave=run.fst", "--wave-window=2ms..1ms"), "ends before it begins"),
            ((*run, "--trace-window=1..2ms"), "needs a unit"),
            ((*run, "--trace-window=5ms"), "is not a window"),
            ((*run, "--wave-trigger=stall"), "needs --wave FILE"),
            ((*run, "--wave=run.fst", "--wave-before=1us"), "needs --wave-trigger"),
            (
                (*run, "--wave=run.fst", "--wave-after=1us", "--set=wave.trigger=none"),
                "needs --wave-trigger",
            ),
            ((*run, "--wave=in.fst"), "needs a folder"),
            ((*run, "--out=./run.db"), "both name"),
            (("run", "--trace=run.db", "--in=missing", *CIPHER), "No such file"),
            (("run", "--in=in", *CIPHER, "--trace=in"), "both name"),
            (("run", "--trace=/dev/null"), "regular file"),
            (("run", "--trace="), "needs a"),
            (("trace", "sumary", "run.db"), "did you mean summary"),
            (("trace", "summary"), "FILE"),
            (("trace", "list", "run.db", "--kind=regster"), "did you mean register"),
            (("trace", "list", "run.db", "--component=' OR 1=1 --"), "no component"),
            (("trace", "list", "run.db", "--address=0xZZ"), "hexadecimal"),
            (("trace", "list", "run.db", "--follow=0", "--kind=call"), "no filter"),
            (("trace", "export", "run.db", "--format=perfeto"), "did you mean perfetto"),
            (("trace", "export", "run.db", "--out=run.db"), "replace the trace"),
            (("trace", "report", "run.db", "--time=1s.."), "after the run's end"),
        ):
            self.assert_one_line(self.rc1000(*arguments), 2, text)
        self.assertEqual({name: self.read(name) for name in self.files()}, before)

    def test_special_characters_in_names_are_escaped(self):
        name = '=1+1,"a" \'); DROP TABLE run; $(touch pwned) \x1b[2J \udcff é'
        shown = name.replace("\udcff", "\ufffd")
        self.write(name, b"data")
        self.succeed("run", "--in", name, *CIPHER, "--trace", f"file:{name}?mode=ro")
        (self.folder / f"file:{name}?mode=ro").rename(self.folder / "run.db")
        arguments = column(self.folder / "run.db", "SELECT value FROM run WHERE key = 'arguments'")
        self.assertEqual(json.loads(arguments[0])[:3], ["run", "--in", shown])
        self.assertNotIn(b"\x1b", self.succeed("trace", "summary", "run.db").stdout)
        self.write(shown, b"data")
        self.shell(self.json("trace", "summary", "run.db")["command"].replace("REDACTED", KEY))
        self.assertNotIn("pwned", self.files())

        # A design's name, like a caller's file, is the user's text in a transaction.
        with closing(sqlite3.connect(self.folder / "run.db")) as trace, trace:
            trace.execute("UPDATE records SET name = ? WHERE name = 'aes'", (shown,))
        chosen = ("run.db", "--kind=configuration")
        table = self.succeed("trace", "export", *chosen, "--format=csv").stdout.decode()
        self.assertEqual([row["name"] for row in csv.DictReader(io.StringIO(table))], ["'" + shown])
        events = json.loads(self.succeed("trace", "export", *chosen).stdout)["traceEvents"]
        self.assertEqual([event["name"] for event in events if event["ph"] == "X"], [shown])
        self.assertNotIn(b"\x1b", self.succeed("trace", "list", *chosen).stdout)
