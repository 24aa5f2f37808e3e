"""Values for the parameters of a top module."""

import re
from dataclasses import dataclass
from decimal import Decimal
from math import ceil

from .workspace import DesignError


@dataclass(frozen=True)
class Parameter:
    name: str
    literal: str

    @staticmethod
    def parse(assignment: str) -> "Parameter":
        """Reads NAME=VALUE.

        Verilator's -G reads a bare number as C does, in 32 bits. So a number is converted to a
        Verilog literal, which has the same value there and in an instantiation.
        """
        name, equals, value = assignment.partition("=")
        if not equals:
            raise DesignError(f"%Error: the parameter {assignment} is not NAME=VALUE\n")
        if match := re.fullmatch(r"0[xX]([0-9A-Fa-f]+)", value):
            value = f"{32 * ceil(len(match[1]) / 8)}'h{match[1]}"
        elif match := re.fullmatch(r"(-?)0*([0-9]+)", value):
            value = match[1] + match[2]
            if Decimal(value) < -(2**31):
                raise DesignError(
                    f"%Error: {name}={value} does not fit in 32 bits; write it as a sized literal\n"
                )
            if Decimal(value) >= 2**31:
                value = f"{64 * ceil(len(value) / 19)}'d{value}"  # 19 digits fit in 64 bits
        return Parameter(name, value)


def as_options(parameters: list[Parameter]) -> list[str]:
    return [f"-G{parameter.name}={parameter.literal}" for parameter in parameters]


def as_overrides(parameters: list[Parameter]) -> str:
    """Returns `#(.A(1), .B(2))`, for an instantiation."""
    overrides = ", ".join(f".{parameter.name}({parameter.literal})" for parameter in parameters)
    return f"#({overrides})" if overrides else ""
