"""What users can build on, a line for each thing. Run it to print tests/released/surface.txt."""

import functools
import inspect
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from harness import BUILD, PROGRAM, ROOT

HEADERS = sorted(
    path
    for path in [
        *BUILD.glob("include/*.h"),
        *BUILD.glob("include/rc1000/*.h"),
        *BUILD.glob("include/rc1000/regs/*.h"),
    ]
    if path.name != "card_module.h"
)
JOB = ("--size=4KiB", "--fidelity=fast")
DOCUMENTS = {
    "run": (
        "run",
        "--size=4KiB",
        "--blocks-per-key=16",
        "--set=fpga.core_clock=99MHz",
        "--trace=run.db",
    ),
    "encrypt": ("encrypt", "--in=run.db", "--out=secret", "--pass=pass:x", "--device=fpga,cpu"),
    "bench": ("bench", *JOB, "--repeat=2", "--device=fpga", "--trace=other.db"),
    "devices": ("devices", "--set=simulation.fidelity=fast"),
    "designs": ("designs", "--design=aes", "--measure"),
    "reproduce": ("reproduce", "hls"),
    "sweep": ("sweep", *JOB, "--vary=seed=1", "--out=sweep.csv"),
    "trace summary": ("trace", "summary", "run.db"),
    "trace list": ("trace", "list", "run.db", "--limit=1"),
    "trace diff": ("trace", "diff", "run.db", "other.db"),
}


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@functools.cache
def commands(parent=""):
    """The options of each command."""
    found = {}
    for name in output_of(PROGRAM, "__complete", f"rc1000 {parent} ").split():
        command = f"{parent} {name}".strip()
        found[command] = output_of(PROGRAM, "__complete", f"rc1000 {command} --").split()
        if "Subcommands:" in output_of(PROGRAM, *command.split(), "--help"):
            found |= commands(command)
    return found


def symbols():
    for library in ("rc1000", "fastaes", "pp1000"):
        for line in output_of(
            "nm", "-DC", "--defined-only", BUILD / f"lib/lib{library}.so"
        ).splitlines():
            yield f"symbol {library} {line.split(maxsplit=2)[2]}"


def declarations(folder):
    """Macros, prototypes, enumerators and the places of fields, as the compiler sees them."""
    (folder / "all.c").write_text("".join(f'#include "{header}"\n' for header in HEADERS))
    compiler = ("gcc", f"-I{BUILD}/include", "all.c")
    ours = r"(?:RC1000|PLX9080|FASTAES|PP1000|rc1000_|plx9080_|fastaes_)"
    for name, value in re.findall(
        rf"(?m)^#define ({ours}\S*) (.+)$", output_of(*compiler, "-E", "-dM", cwd=folder)
    ):
        if name != "RC1000_API_VERSION":
            yield f"macro {name} {value}"
    output_of(
        *compiler, "-c", "-g", "-fno-eliminate-unused-debug-types", "-aux-info", "calls", cwd=folder
    )
    for call in re.findall(
        rf"(?m)\*/ (?:extern|static) (.*\b{ours}\w* \(.*?\));", (folder / "calls").read_text()
    ):
        yield f"call {call}"
    owner = None
    for entry in output_of("readelf", "--debug-dump=info", folder / "all.o").split("Abbrev Number"):
        name = re.search(r"DW_AT_name.*: (\w+)\n", entry)
        number = re.search(r"DW_AT_(?:const_value|data_member_location) *: (\w+)", entry)
        if "DW_TAG_structure_type" in entry:
            owner = name[1] if name and re.match(ours, name[1]) else None
        elif "DW_TAG_member" in entry and owner:
            yield f"field {owner}.{name[1]} at {int(number[1], 0)}"
        elif "DW_TAG_enumerator" in entry and re.match(ours, name[1]):
            yield f"enumerator {name[1]} {int(number[1], 0)}"


def paths_in(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from paths_in(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from paths_in(item, f"{path}[]")


def program(folder):
    for command, options in commands().items():
        yield f"command {command}"
        yield from (f"option {command} {option}" for option in options if option != "--help")
    config = re.sub(r"(?m)^# (?=[\w-]+ = )", "", output_of(PROGRAM, "config"))
    yield from (f"setting {path[1:]}" for path in paths_in(tomllib.loads(config)))
    yield from (f"design {path.stem}" for path in BUILD.glob("lib/rc1000/designs/*.so"))
    for name, arguments in DOCUMENTS.items():
        document = json.loads(output_of(PROGRAM, *arguments, "--json", cwd=folder))
        yield from (f"json {name} {path}" for path in paths_in(document))


def python_names():
    sys.path.insert(0, str(ROOT / "sw/python"))
    import rc1000

    for name in rc1000.__all__:
        yield f"python {name}"
        members = vars(getattr(rc1000, name)) if inspect.isclass(getattr(rc1000, name)) else {}
        for member, value in members.items():
            if inspect.isfunction(value) and not member.startswith("_"):
                for number, parameter in enumerate(inspect.signature(value).parameters):
                    yield f"python {name}.{member} {number} {parameter}"


def surface():
    with tempfile.TemporaryDirectory() as folder:
        return {*symbols(), *declarations(Path(folder)), *program(Path(folder)), *python_names()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
