"""Usage, in the source root: include_cycles.py FILE...

Fails if the files include each other in a cycle, and prints the #include lines of each cycle.
A header and the source file of the same name count as one component.
"""

import os
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

# For each component, the components that it includes, with the location of one such #include.
Graph = dict[Path, dict[Path, str]]


def include_graph(files: set[Path]) -> Graph:
    graph: Graph = {}
    for file in sorted(files):
        component = file.with_suffix("")
        included = graph.setdefault(component, {})
        for number, line in enumerate(file.read_text().splitlines(), 1):
            match = re.match(r'\s*#\s*include\s*(["<])(.+?)[">]', line)
            if not match:
                continue
            search_path = [file.parent, Path()] if match[1] == '"' else []
            paths = (Path(os.path.normpath(p / match[2])) for p in [*search_path, Path("include")])
            header = next((path for path in paths if path in files), None)
            if header and header.with_suffix("") != component:
                included.setdefault(header.with_suffix(""), f"{file}:{number}: includes {header}")
    return graph


def describe_cycles(graph: Graph) -> Iterator[str]:
    """Removes an edge of each cycle from the graph, to find the next one."""
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]  # graphlib lists each component before its includer
        lines = (f"\n  {graph[includer][header]}" for includer, header in pairwise(cycle))
        yield f"Include cycle: {' -> '.join(map(str, cycle))}{''.join(lines)}"
        del graph[cycle[0]][cycle[1]]


def main() -> int:
    cycles = list(describe_cycles(include_graph(set(map(Path, sys.argv[1:])))))
    for cycle in cycles:
        print(cycle, file=sys.stderr)
    return 1 if cycles else 0


if __name__ == "__main__":
    sys.exit(main())
