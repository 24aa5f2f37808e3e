"""Reads VHDL entity declarations, and converts values for their generics."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .workspace import DesignError

COMMENT = re.compile(r"""'.'|"[^"\n]*"|(--[^\n]*|/\*.*?\*/)""", re.DOTALL)
UNIT = re.compile(r"\b(entity|package|context|configuration)\s+(\w+)\s+(?:is|of)\b", re.IGNORECASE)
BODY = re.compile(r"(?im)(?:\barchitecture\s+\w+\s+of|^package\s+body)\s+\w+\s+is\b")
COMPARISONS = ("=", "/=", "<", "<=", ">", ">=")
BASED_LITERAL = re.compile(r"(\d*)\s*'s?([bodh])\s*([0-9a-f_]+)", re.IGNORECASE)
RADIX = {"b": 2, "o": 8, "d": 10, "h": 16}
OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b),
    ast.Pow: lambda a, b: int(a ** min(b, 4096)),
    ast.LShift: lambda a, b: a << min(b, 4096),
    ast.RShift: operator.rshift,
}


def error(location: str, text: str) -> DesignError:
    return DesignError(f"%Error: {location}: {text}\n")


def location(file: Path, text: str, offset: int) -> str:
    lines = text[:offset].split("\n")
    return f"{file}:{len(lines)}:{len(lines[-1]) + 1}"


def without_comments(text: str, comment: re.Pattern[str] = COMMENT) -> str:
    """Replaces the pattern's first group with spaces, so that lines and columns do not change."""
    return comment.sub(lambda m: re.sub(r"[^\n]", " ", m[0]) if m[1] else m[0], text)


def split_list(text: str, start: int, separator: str) -> tuple[list[str], int]:
    """Returns the items of a list whose `(` is just before `start`, and the offset after it."""
    items, depth = [], 0
    for token in re.compile(r"""'.'|"[^"\n]*"|[(){},;]""").finditer(text, start):
        depth += (token[0] in "({") - (token[0] in ")}")
        if depth < 0 or (depth == 0 and token[0] == separator):
            items.append(text[start : token.start()].strip())
            start = token.end()
        if depth < 0:
            break
    return items, start


def evaluate(expression: str, names: dict[str, str]) -> int | None:
    """Evaluates integer arithmetic on literals and `names`. Returns None for anything else."""

    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(int(number)):
                return number
            case ast.Name(name):
                return parse(names[name])
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, operation, right):
                return OPERATORS[type(operation)](value(left), value(right))
            case ast.Call(ast.Name("clog2"), [argument]):
                return max(value(argument) - 1, 0).bit_length()
        raise ValueError

    def literal(match: re.Match[str]) -> str:
        number = int(match[3].replace("_", ""), RADIX[match[2].lower()])
        negative = "s" in match[0].lower() and match[1] and number >> (int(match[1]) - 1)
        return f"({number - (1 << int(match[1])) if negative else number})"

    def parse(text: str) -> int:
        text = re.sub(r"\b0+(?=\d)|\$", "", BASED_LITERAL.sub(literal, text))
        return value(ast.parse(f"({text})", mode="eval").body)

    try:
        return parse(expression)
    except (SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError):
        return None


@dataclass(frozen=True)
class Entity:
    """All names but the entity's own are in lower case, and in the order of their declaration."""

    name: str
    file: Path
    location: str
    generics: dict[str, str]  # the type of each
    defaults: dict[str, str]
    ports: list[str]

    def options(self, values: dict[str, str]) -> list[str]:
        """Returns GHDL's options that set generics to values in a user's or Verilog's notation."""
        values = {name.lower(): value for name, value in values.items()}
        for name in sorted(values.keys() - self.generics.keys()):
            known = ", ".join(self.generics) or "none"
            raise error(self.location, f"{self.name} has no generic {name}; it has: {known}")
        return [f"-g{name}={self._convert(name, values)}" for name in values]

    def _convert(self, name: str, values: dict[str, str]) -> str:
        kind, text = self.generics[name], values[name]
        number = evaluate(text, {})
        if number is None and re.match(r"(integer|natural|positive)\b", kind):
            raise error(self.location, f"{name}={text} is not an integer")
        if number is None or re.match(r"string\b", kind):
            return text.removeprefix('"').removesuffix('"')
        if kind == "boolean" and number in (0, 1):
            return "true" if number else "false"
        if kind in ("std_logic", "std_ulogic", "bit"):
            return f"'{number}'"
        if not re.match(r"[\w.]*(vector|signed)\b", kind):
            return str(number)
        sized = BASED_LITERAL.fullmatch(text)
        width = int(sized[1]) if sized and sized[1] else None
        if bounds := re.search(r"\((.*)\b(?:downto|to)\b(.*)\)", kind, re.DOTALL):
            left, right = (evaluate(bound, self.defaults | values) for bound in bounds.groups())
            if left is not None and right is not None:
                width = abs(left - right) + 1
        if width is None:
            raise error(self.location, f"give the width of {name}={text}, as in 8'h2a")
        if not -(1 << width) <= 2 * number < 2 << width:
            raise error(self.location, f"{name}={text} does not fit in {width} bits")
        return f"{number % (1 << width):0{width}b}"


def _declarations(text: str, start: int, keyword: str) -> tuple[dict[str, str], int]:
    """Reads a generic or port clause, if one is at `start`."""
    clause = re.compile(rf"[\s;]*{keyword}\s*\(", re.IGNORECASE).match(text, start)
    if not clause:
        return {}, start
    items, end = split_list(text, clause.end(), ";")
    declarations = {}
    for item in items:
        names, _, rest = item.lower().partition(":")
        for name in re.findall(r"(\w+)\s*(?:,|$)", names):
            declarations[name] = rest.strip()
    return declarations, end


def _comparisons(symbol: str) -> str:
    """Returns functions that hide numeric_std's comparisons of a vector with an integer.

    GHDL 2.0 truncates the integer to the vector's width, so that `count < 256` is false for 8 bits.
    """
    text, package = "", "ieee.numeric_std"
    for vector, integer in ((f"{package}.unsigned", "natural"), (f"{package}.signed", "integer")):
        for left, right, name, comparison in (
            (vector, integer, "l", f"{package}.to_integer(l) {symbol} r"),
            (integer, vector, "r", f"l {symbol} {package}.to_integer(r)"),
        ):
            text += (
                f' function "{symbol}"(l : {left}; r : {right}) return boolean is begin'
                f" if {name}'length < 32 then return {comparison};"
                f' else return {package}."{symbol}"(l, r); end if; end;'
            )
    return text


class Sources:
    """The text of the VHDL files, and the design units in them."""

    def __init__(self, files: list[Path]) -> None:
        self.texts: dict[Path, str] = {}
        self.units: dict[str, str] = {}  # the location of each
        self.entities: dict[str, Entity] = {}
        for file in dict.fromkeys(files):
            try:
                data = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
            except OSError as failure:
                raise error(str(file), str(failure.strerror)) from None
            self.texts[file] = re.sub(r"\r\n?", "\n", data.decode("latin-1"))
            self._read_units(file, without_comments(self.texts[file]))

    def _read_units(self, file: Path, text: str) -> None:
        for unit in UNIT.finditer(re.sub(r'"[^"\n]*"', lambda m: " " * len(m[0]), text)):
            name, where = unit[2].lower(), location(file, text, unit.start())
            if unit[1].lower() == "entity":
                if name in self.entities:
                    raise error(where, f"{unit[2]} is also declared at {self.units[name]}")
                generics, end = _declarations(text, unit.end(), "generic")
                parts = {key: rest.partition(":=") for key, rest in generics.items()}
                kinds = {key: re.sub(r"^in\s+", "", p[0]).strip() for key, p in parts.items()}
                defaults = {key: part[2] for key, part in parts.items()}
                ports = list(_declarations(text, end, "port")[0])
                self.entities[name] = Entity(unit[2], file, where, kinds, defaults, ports)
            self.units[name] = where

    def contain(self, pattern: str) -> bool:
        return any(re.search(pattern, text, re.IGNORECASE) for text in self.texts.values())

    def for_synthesis(self, file: Path, library: str) -> str:
        """Returns the text for GHDL, in which every statement is on its original line."""
        text = self._in_one_library(file, library)
        # GHDL 2.0 cannot synthesize is_x(), which is always false in hardware.
        code = without_comments(text)
        calls = list(re.finditer(r"(?i)(?<![\w.])is_x\s*\(", code))
        if calls and not self.contain(r"\bfunction\s+is_x\b"):
            for call in reversed(calls):
                end = split_list(code, call.end(), ",")[1]
                blank = re.sub(r"[^\n]", " ", text[call.start() : end])
                text = text[: call.start()] + "false" + blank.replace(" ", "", 5) + text[end:]
        if not re.search(r"(?i)\bieee\.numeric_std\.all\b", code):
            return text
        own = re.findall(r'(?i)\bfunction\s*"(\S+)"', code)
        functions = "".join(_comparisons(symbol) for symbol in COMPARISONS if symbol not in own)
        for body in reversed(list(BODY.finditer(without_comments(text)))):
            start, end = body.span()
            text = f"{text[:start]}library ieee; {text[start:end]}{functions}{text[end:]}"
        return text

    def _in_one_library(self, file: Path, library: str) -> str:
        """Returns a file's text, with each of the user's library names replaced.

        A list of files does not say which library each belongs to, so all are compiled into one.
        """
        text, names = self.texts[file], set()

        def clause(match: re.Match[str]) -> str:
            def rename(name: re.Match[str]) -> str:
                if name[0].lower() in ("ieee", "std", "work"):
                    return name[0]
                names.add(name[0].lower())
                return library

            return match[1] + re.sub(r"\w+", rename, match[2])

        def prefix(match: re.Match[str]) -> str:
            is_unit = match[2].lower() in self.units or match[2].lower() == "all"
            return f"{library}.{match[2]}" if match[1].lower() in names and is_unit else match[0]

        text = re.sub(r"(?i)\b(library[ \t]+)(\w+(?:\s*,\s*\w+)*)(?=\s*;)", clause, text)
        # A context declaration in another file can also make a library visible.
        for other in self.texts.values():
            if re.search(r"(?im)^\s*context\s+\w+\s+is\b", other):
                names |= set(re.findall(r"\blibrary\s+(\w+)", other.lower())) - {"ieee", "std"}
        return re.sub(r"(?<![\w.])(\w+)\.(\w+)", prefix, text)
