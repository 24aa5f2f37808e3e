"""Lists the public interface, one item on each line. Run it to print tests/released/surface.txt."""

import ast
import functools
import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from harness import BUILD, MOCK_YOSYS, PROGRAM, PYTHON_PACKAGE, ROOT

HEADERS = sorted(
    path
    for path in [
        *BUILD.glob("include/*.h"),
        *BUILD.glob("include/rc1000/*.h"),
        *BUILD.glob("include/rc1000/regs/*.h"),
        ROOT / "drivers/linux/rc1000_ioctl.h",
    ]
    # Two are C++, and two are internal formats.
    if path.name not in ("card_module.h", "device.h", "design.h", "guest_protocol.h")
)
# The manual does not show these. RC1000_API_VERSION changes with each addition.
UNDOCUMENTED_MACROS = {"PP1000_CITED", "RC1000_API", "RC1000_API_VERSION", "RC1000_IOCTL_TYPE"}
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
    "compare": ("compare", *JOB, "--set=cluster.nodes=2", "--set=pci.cards=2"),
    "image": ("image", "--in=red.ppm", "--out=noise.png", "--pass=pass:x", "--device=cpu"),
    "bench": ("bench", *JOB, "--repeat=2", "--device=fpga", "--trace=other.db"),
    "devices": ("devices", "--set=simulation.fidelity=fast"),
    "designs": ("designs", "--design=aes", "--measure"),
    "reproduce": ("reproduce", "hls"),
    "sweep": ("sweep", *JOB, "--vary=seed=1", "--out=sweep.csv"),
    "trace summary": ("trace", "summary", "run.db"),
    "trace list": ("trace", "list", "run.db", "--limit=1"),
    "trace list --follow": ("trace", "list", "run.db", "--follow=0"),
    "synth": ("synth", "aes"),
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
        file = BUILD / f"lib/lib{library}.so"
        for line in output_of("nm", "-DC", "--defined-only", file).splitlines():
            yield f"symbol {library} {line.split(maxsplit=2)[2]}"


def declarations(folder):
    """Macros, prototypes, enumerators and field offsets, as the compiler sees them."""
    (folder / "all.c").write_text("".join(f'#include "{header}"\n' for header in HEADERS))
    compiler = ("gcc", f"-I{BUILD}/include", "all.c")
    ours = r"(?:RC1000|PLX9080|FASTAES|PP1000|rc1000_|plx9080_|fastaes_)"
    for name, value in re.findall(
        rf"(?m)^#define ({ours}\S*) (.+)$", output_of(*compiler, "-E", "-dM", cwd=folder)
    ):
        if name.partition("(")[0] not in UNDOCUMENTED_MACROS:
            yield f"macro {name}" if "(" in name else f"macro {name} {value}"
    output_of(
        *compiler, "-c", "-g", "-fno-eliminate-unused-debug-types", "-aux-info", "calls", cwd=folder
    )
    for call in re.findall(
        rf"(?m)\*/ (?:extern|static) (.*\b{ours}\w* \(.*?\));", (folder / "calls").read_text()
    ):
        yield f"call {call}"
    sources = "".join(header.read_text() for header in HEADERS)
    owner = None
    for entry in output_of("readelf", "--debug-dump=info", folder / "all.o").split("Abbrev Number"):
        name = re.search(r"DW_AT_name.*: (\w+)\n", entry)
        number = re.search(r"DW_AT_(?:const_value|data_member_location) *: (\w+)", entry)
        if "DW_TAG_structure_type" in entry:
            owner = name[1] if name and re.match(ours, name[1]) else None
            size = re.search(r"DW_AT_byte_size *: (\w+)", entry)
            # A struct with a `size` field may grow.
            if owner and size and not re.search(rf"struct {owner} {{[^}}]* size;", sources):
                yield f"struct {owner} of {int(size[1], 0)} bytes"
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
        usage = output_of(PROGRAM, *command.split(), "--help")
        yield from (f"option {command} {o}" for o in re.findall(r"(?m)^  (-[^h-]),", usage))
    config = re.sub(r"(?m)^# (?=[\w-]+ = )", "", output_of(PROGRAM, "config"))
    yield from (f"setting {path[1:]}" for path in paths_in(tomllib.loads(config)))
    yield from (f"design {path.stem}" for path in BUILD.glob("lib/rc1000/designs/*.so"))
    (folder / "red.ppm").write_bytes(b"P6 1 1 255 \xff\0\0")
    (folder / "yosys").write_text(f"#!/bin/sh\n{MOCK_YOSYS}\n")
    (folder / "yosys").chmod(0o755)
    here = {"cwd": folder, "env": os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}}
    for name, arguments in DOCUMENTS.items():
        document = json.loads(output_of(PROGRAM, *arguments, "--json", **here))
        yield from (f"json {name} {path}" for path in paths_in(document))
    tables = {
        "sweep": (folder / "sweep.csv").read_text(),
        "trace export": output_of(PROGRAM, "trace", "export", "run.db", "--format=csv", **here),
    }
    for name, table in tables.items():
        for number, column in enumerate(table.splitlines()[0].split(",")):
            yield f"csv {name} {number} {column}"


def names_in_sources():
    """Public names that no program prints, found in the source."""
    for kind, files, pattern in (
        ("socket", "include/rc1000/card_module.h", r'(\S+ \w+)\{"'),
        ("module parameter", "drivers/linux/*.c", r"module_param\w*\((\w+)"),
        ("cmake target", "cmake/package/rc1000Config.cmake.in", r"\brc1000::\w+"),
        ("variable", "platform/**/*.cpp", r'"(RC1000_(?!DMA_)[A-Z_]+)"'),
        ("variable", "sw/python/rc1000/_*.py", r'"(RC1000_[A-Z]+)"'),
    ):
        for path in ROOT.glob(files):
            yield from (f"{kind} {name}" for name in re.findall(pattern, path.read_text()))
    call = re.search(r"PARSE_ARGV(.*?)\)", (ROOT / "cmake/package/Designs.cmake").read_text(), re.S)
    yield from (f"cmake rc1000_add_design {word}" for word in re.findall(r"[A-Z_]+", call[1]))


def python_members(name, kind):
    """Its methods with their parameters, and its fields, properties and attributes."""
    members = {}
    for each in reversed(kind.__mro__):
        if each is not kind and each.__name__ != "Memory":
            continue  # the other base classes are private, or are listed under their own names
        members |= vars(each)
        members |= dict.fromkeys(inspect.get_annotations(each))
        for node in ast.walk(ast.parse(inspect.getsource(each))):
            match node:
                case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                    members[node.attr] = None
    if name not in ("Machine", "FastAES", "PP1000Card", "Trace"):
        members.pop("__init__", None)
    for member, value in members.items():
        if member.startswith("_") and member != "__init__":
            continue
        if inspect.isfunction(value):
            for number, parameter in enumerate(inspect.signature(value).parameters):
                yield f"python {name}.{member} {number} {parameter}"
        else:
            yield f"python {name}.{member}"


def python_names():
    sys.path[:0] = PYTHON_PACKAGE["PYTHONPATH"].split(":")
    import rc1000

    for name in rc1000.__all__:
        yield f"python {name}"
        if inspect.isclass(getattr(rc1000, name)):
            yield from python_members(name, getattr(rc1000, name))


def surface():
    with tempfile.TemporaryDirectory() as folder:
        return {
            *symbols(),
            *declarations(Path(folder)),
            *program(Path(folder)),
            *python_names(),
            *names_in_sources(),
        }


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
