"""Corrects the Verilog that GHDL writes.

GHDL writes one statement for each gate. Version 2.0 writes some gates in VHDL syntax, omits the
signedness of others and the default of every case statement, and escapes no identifier. Each
correction matches the faulty form only, so that correct output is not changed.
"""

import re
from collections import Counter
from dataclasses import dataclass

from .vhdl_sources import error

# The keywords of IEEE 1800 and Verilator's built-in classes, without VHDL-93's reserved words.
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """
    accept_on always always_comb always_ff always_latch assign assume automatic before bind bins
    binsof bit break buf bufif0 bufif1 byte casex casez cell chandle checker class clocking cmos
    config const constraint context continue cover covergroup coverpoint cross deassign default
    defparam design disable dist do edge endcase endchecker endclass endclocking endconfig
    endfunction endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram
    endproperty endsequence endspecify endtable endtask enum event eventually expect export extends
    extern final first_match force foreach forever fork forkjoin genvar global highz0 highz1 iff
    ifnone ignore_bins illegal_bins implements implies import incdir include initial input inside
    instance int integer interconnect interface intersect join join_any join_none large let liblist
    local localparam logic longint macromodule mailbox matches medium modport module negedge nettype
    nexttime nmos noshowcancelled notif0 notif1 output packed parameter pmos posedge primitive
    priority program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect
    pulsestyle_onevent rand randc randcase randomize randsequence rcmos real realtime ref reg
    reject_on release repeat restrict rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually
    s_nexttime s_until s_until_with scalared semaphore sequence shortint shortreal showcancelled
    signed small soft solve specify specparam static std string strong strong0 strong1 struct super
    supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout time
    timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg typedef union
    unique unique0 unsigned until_with untyped uwire var vectored virtual void wait_order wand weak
    weak0 weak1 wildcard wire within wor
    """,
    )
)
# The part of a line in which keywords are Verilog's syntax. In the rest they are identifiers.
SYNTAX = re.compile(
    r"module |endmodule$|\s*(?:endcase$|initial(?: begin)?$|default:|#\(parameter\b"
    r"|always @(?:\*|\((?:pos|neg)edge )"
    r"|\(?(?:input|output|wire|reg|localparam|assign|initial) (?!<?=|#?\(|\S+ +\($))|"
)
DECLARATION = re.compile(
    r"^ +\(?(input|output|inout|wire|reg|localparam) +(?:\[(\d+):0\] +)?(\w+)"
    r"(?=[,;\[]|\);| = )",
    re.MULTILINE,
)
INSTANCE = re.compile(
    r"^  (\w+) (?:#\((.*?)\)\n +)?(\w+) \((\n    \..*?|)\);$", re.MULTILINE | re.DOTALL
)
LOCATION = re.compile(r"^ */\* (.*:\d+:\d+) +\*/\n", re.MULTILINE)
# GHDL expands a rotation to two shifts. All of its gates have the same source location.
ROTATION = re.compile(
    r"(  /\* .* \*/\n)  assign (\w+) = (\S+) (<<|>>) (\w+);\n(?:\1.*\n){1,2}"
    r"\1  assign (\w+) = \3 (<<|>>) \w+;\n\1  assign (\w+) = \2 \| \6;"
)
VHDL_SYNTAX = re.compile(r"\b(?:when|downto|others)\b|\bstd_logic_vector\(|\bunsigned'\(|\"| -: ")


def escape(name: str) -> str:
    return f"\\{name} " if name in KEYWORDS else name


@dataclass(frozen=True)
class Port:
    direction: str
    width: int


@dataclass
class Module:
    name: str
    text: str

    def ports(self) -> dict[str, Port]:
        return {
            name: Port(kind, int(high or 0) + 1)
            for kind, high, name in DECLARATION.findall(self.text)
            if kind in ("input", "output", "inout")
        }

    def duplicate_names(self) -> list[str]:
        names = [name for _, _, name in DECLARATION.findall(self.text)]
        return [name for name, count in Counter(names).items() if count > 1]


def split_modules(verilog: str) -> list[Module]:
    # Later versions of GHDL escape some keywords. All are escaped again after the corrections.
    verilog = re.sub(r"\\(\w+) ", r"\1", verilog)
    pattern = r"(?ms)^module (\w+)\b.*?^endmodule$"
    return [Module(match[1], match[0] + "\n") for match in re.finditer(pattern, verilog)]


class VhdlNetlist:
    """The same netlist as GHDL writes it in VHDL, which has what the Verilog omits."""

    def __init__(self, text: str) -> None:
        self.case_defaults = dict(
            re.findall(r"with \S+ select (\w+) <=\n(?:.*,\n)*? +(.*) when others;", text)
        )
        self._empty: dict[str, set[str]] = {}
        for part in re.split(r"(?m)^(?=entity |architecture )", text):
            if unit := re.match(r"(?:entity|architecture \w+ of) (\w+)", part):
                names = re.findall(r"(\w+) (?::|is) [\w ]*\(-1 downto 0\)", part)
                self._empty.setdefault(unit[1].lower(), set()).update(
                    name.removeprefix("typwrap_") for name in names
                )

    def empty_nets(self, module: str) -> set[str]:
        return self._empty.get(module.lower(), set())


def _constants(text: str) -> str:
    text = re.sub(r'"([01XZ]+)"', lambda m: f"{len(m[1])}'b{m[1]}", text)
    text = re.sub(
        r"\((\d+) downto 0 => '(.)'\)", lambda m: f"{{{int(m[1]) + 1}{{1'b{m[2]}}}}}", text
    )
    return re.sub(r"'([01XZ])'", r"1'b\1", text)


def _operators(text: str, widths: dict[str, int]) -> str:
    def rotation(match: re.Match[str]) -> str:
        # GHDL's form is wrong when the distance exceeds the width.
        value, width, distance = match[3], widths[match[8]], f"{match[5]} % {widths[match[8]]}"
        return (
            f"  assign {match[8]} = ({value} {match[4]} ({distance}))"
            f" | ({value} {match[7]} ({width} - {distance}));"
        )

    remainder = r"($signed(\1) % $signed(\2))"
    for pattern, replacement in (
        (r"= ([\w']+) / ([\w']+); // sdiv", r"= $signed(\1) / $signed(\2);"),
        (r"= ([\w']+) % ([\w']+); // srem", rf"= {remainder};"),
        # The result of VHDL's mod has the sign of the divisor, and that of % has the dividend's.
        (
            r"= (?:\$signed\()?([\w']+)\)? % (?:\$signed\()?([\w']+)\)?; // smod",
            rf"= {remainder} != 0 && ($signed(\1) < 0) != ($signed(\2) < 0)"
            rf" ? {remainder} + $signed(\2) : {remainder};",
        ),
        (r"(= \$signed\(\S+\)) >> ", r"\1 >>> "),
        (
            r"(\w+) <= std_logic_vector\(abs ?\$signed\((\S+)\)\);",
            r"assign \1 = $signed(\2) < 0 ? -\2 : \2;",
        ),
        (r"(\w+) <= (\S+) when (.*) else (\S+);", r"assign \1 = \3 ? \2 : \4;"),
    ):
        text = re.sub(rf"(?<= ){pattern}", replacement, text)
    text = ROTATION.sub(rotation, text)
    # A net of one bit is declared without a range, so it cannot be indexed.
    return re.sub(r"\b(\w+)\[0(?::0)?\]", lambda m: m[1] if widths.get(m[1]) == 1 else m[0], text)


def _processes(text: str, widths: dict[str, int], netlist: VhdlNetlist) -> str:
    def case(match: re.Match[str]) -> str:
        choices = match[2].replace(" <= ", " = ")
        target = choices.split()[1]
        if "default:" not in choices:
            if target in netlist.case_defaults:
                value = _constants(netlist.case_defaults[target])
                value = value if value in widths else value.removeprefix("wrap_")
                choices += f"      default: {target} = {value};\n"
            elif choices.count("\n") != 2 ** int(choices.split("'")[0]):
                choices += f"      {target} when others\n"  # reported by _reject_vhdl()
        return f"{match[1]}{choices}    endcase"

    text = re.sub(r"(  always @\*\n    case .*\n)((?:      .*\n)+)    endcase", case, text)
    # A signal with an initial value is a copy of its driver, which has the same initial value.
    copy = re.compile(r"  always @\*\n    (\w+) <?= (.*); // \(isignal\)\n  initial\n.*\n")
    copies = {match[1] for match in copy.finditer(text)}
    text = copy.sub(r"  assign \1 = \2;\n", text)
    text = DECLARATION.sub(lambda m: m[0].replace("reg", "wire", m[3] in copies), text)
    return re.sub(r"(  initial\n    \w+) <= ", r"\1 = ", text)


def _empty_ranges(text: str, empty: set[str]) -> str:
    """A net without bits is declared with one bit, so it must not be part of a concatenation."""

    def concatenation(match: re.Match[str]) -> str:
        parts = [p for p in match[1].split(", ") if p not in empty and not p.startswith("0'b")]
        return "= {" + (", ".join(parts) or "1'b0") + "};"

    text = re.sub(r"= \{(.*)\};", concatenation, text)
    text = re.sub(
        r"\bassign (\w+) = .*;", lambda m: f"assign {m[1]} = 1'b0;" if m[1] in empty else m[0], text
    )
    return re.sub(r"\b0'b[01XZ]*|\"\"", "1'b0", text)


def _reject_vhdl(text: str, fallback: str) -> None:
    """Reports a gate that has no correction, at the last source location before it."""
    for line in text.splitlines(keepends=True):
        if source := LOCATION.match(line):
            fallback = source[1]
        elif VHDL_SYNTAX.search(line.partition("//")[0]):
            raise error(fallback, f"GHDL cannot write this operation in Verilog: {line.strip()}")


def correct(module: Module, netlist: VhdlNetlist, location: str) -> None:
    """Corrects the module's logic. `location` is used for an error that has no better one."""
    text = _constants(module.text)
    widths = {
        match[3]: int(match[2] or 0) + 1
        for match in DECLARATION.finditer(text)
        if text[match.end()] != "["
    }
    text = _processes(_operators(text, widths), widths, netlist)
    text = _empty_ranges(text, netlist.empty_nets(module.name))
    _reject_vhdl(text, location)
    module.text = re.sub(r" *//.*", "", LOCATION.sub("", text))


def with_escaped_keywords(verilog: str) -> str:
    identifier = re.compile(r"""".*?"|(?<![\w$'])(?!(?<= or )(?:pos|neg)edge )[a-z]\w*""")
    lines = []
    for line in verilog.splitlines():
        start = syntax.end() if (syntax := SYNTAX.match(line)) else 0
        lines.append(line[:start] + identifier.sub(lambda m: escape(m[0]), line[start:]))
    return "\n".join(lines) + "\n"
