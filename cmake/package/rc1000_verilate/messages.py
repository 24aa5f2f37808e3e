"""Shortens Verilator's messages to what the user needs first."""

import re
from collections import Counter

MAX_ERRORS = 10
MAX_WARNINGS = 3
# These warnings often explain a wrong result, so they are shown first.
SERIOUS = ("USERWARN", "IMPLICIT", "MULTIDRIVEN", "UNDRIVEN", "SELRANGE", "LATCH", "UNOPTFLAT")
ADVICE = re.compile(
    r"^ *(: )?\.\.\. (For (error|warning) description|Use \"/\*|See the manual|Looked in).*\n"
    r"|^ +(\./|obj_dir/|link[0-9]+/)?[^ :|\n]+\n",
    re.MULTILINE,
)
MISSING_MODULE = re.compile(r"Cannot find file containing module: '([^']*)'")
FOLLOW_UP = re.compile(r"Exiting due to|This may be because there's no search path")
SEQUENCE = re.compile(r"Unsupported: ##|unexpected ##|Unsupported: .*sequence")
FIRST_VERSION_WITH_SEQUENCES = "5.052"


def _split(text: str) -> list[str]:
    """A message is a line that starts with %, and the lines after it."""
    return [message for message in re.split("^(?=%)", text, flags=re.MULTILINE) if message]


def errors_in(text: str, version: str) -> str:
    errors = [
        ADVICE.sub("", MISSING_MODULE.sub(r"no source defines the module \1", message))
        for message in _split(text)
        if message.startswith("%Error") and not FOLLOW_UP.search(message)
    ]
    shown = "".join(errors[:MAX_ERRORS]) or text or "%Error: Verilator has failed with no message\n"
    if len(errors) > MAX_ERRORS:
        shown += f"... and {len(errors) - MAX_ERRORS} more errors\n"
    if SEQUENCE.search(shown):
        shown += (
            f"Verilator {version} cannot check this kind of sequence. Verilator "
            f"{FIRST_VERSION_WITH_SEQUENCES} checks ## delays. Otherwise write the assertion with "
            "$past, or put it under `ifndef VERILATOR\n"
        )
    if re.search("Interfaced port on top level|[Ii]nterface.*top.level", shown):
        shown += "The top module's ports cannot be SystemVerilog interfaces. Use plain ports\n"
    elif "Internal Error" in shown:
        shown += f"This is a fault in Verilator {version}. A later version may not have it\n"
    return shown


def warnings_in(text: str, shows_all: bool) -> str:
    warnings = [message for message in _split(text) if message.startswith("%Warning")]
    if shows_all or not warnings:
        return "".join(warnings)

    def kind_of(warning: str) -> str:
        return re.split("[-:]", warning)[1].strip()

    warnings.sort(key=lambda warning: kind_of(warning) not in SERIOUS)
    kinds = Counter(map(kind_of, warnings))
    examples = [next(one for one in warnings if kind_of(one) == kind) for kind in kinds]
    counts = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    return (
        "".join(example.partition("\n")[0] + "\n" for example in examples[:MAX_WARNINGS])
        + f"Lint warnings: {counts}. --lint shows them in full.\n"
    )
