"""Reads recordings back with independent programs: sqlite3 and GTKWave's converters."""

import bisect
import itertools
import json
import subprocess


def sql(path, query):
    command = ["sqlite3", "-json", path, query]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout or "[]")


def column(path, query):
    return [next(iter(row.values())) for row in sql(path, query)]


class Wave:
    """Each signal's changes, as (picoseconds, value); a value is None while it is unknown."""

    def __init__(self, path):
        if path.suffix == ".vcd":
            converted = path.with_suffix(".converted.fst")
            subprocess.run(["vcd2fst", path, converted], capture_output=True, check=True)
            path = converted
        text = subprocess.run(["fst2vcd", path], capture_output=True, check=True, text=True).stdout
        header, body = text.split("$enddefinitions $end")
        self.changes, self.ranges = {}, {}
        by_code, scopes = {}, []
        for words in map(str.split, header.splitlines()):
            if words[:1] == ["$scope"]:
                scopes.append(words[2])
            elif words[:1] == ["$upscope"]:
                scopes.pop()
            elif words[:1] == ["$var"]:
                name = ".".join([*scopes, words[4]])
                self.changes[name] = by_code.setdefault(words[3], [])
                self.ranges[name] = "".join(words[5:-1])

        times = []
        for line in body.splitlines():
            if line.startswith("#"):
                times.append(int(line[1:]))
            elif line and not line.startswith("$"):
                digits, code = line[1:].split() if line[0] in "br" else (line[0], line[1:])
                changes = by_code[code]
                if changes and changes[-1][0] == times[-1]:
                    changes.pop()
                if line[0] == "r":
                    changes.append((times[-1], float(digits)))
                else:
                    changes.append((times[-1], None if "x" in digits else int(digits, 2)))
        self.start, self.end = times[0], times[-1]

    def __getitem__(self, ending):
        [name] = [name for name in self.changes if name.endswith("." + ending)]
        return self.changes[name]

    def at(self, ending, time):
        changes = self[ending]
        return changes[bisect.bisect_right(changes, time, key=lambda change: change[0]) - 1][1]

    def times(self, ending, value):
        return [time for time, taken in self[ending] if taken == value]

    def spans(self, ending, value):
        changes = [*self[ending], (self.end, None)]
        pairs = itertools.pairwise(changes)
        return [(start, end) for (start, taken), (end, _) in pairs if taken == value]

    def cut(self, start, end):
        """The changes that a waveform of only that time range would contain."""
        pieces = {}
        for name, changes in self.changes.items():
            first = bisect.bisect_right(changes, start, key=lambda change: change[0])
            last = bisect.bisect_right(changes, end, key=lambda change: change[0])
            pieces[name] = [(start, changes[first - 1][1]), *changes[first:last]]
        return pieces
