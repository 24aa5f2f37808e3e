"""The RC1000's original host calls (pp1000.h)."""

import os
from typing import Any

from . import _errors as errors
from . import constants as c
from ._calls import c_string, call_site, invoke, string_at
from ._handle import Closing
from ._libraries import ffi
from ._memory import Buffer, Memory, pinned

_ERRORS: dict[int, type[errors.Error]] = {
    c.PP1000_INVALID_HANDLE: errors.ArgumentError,
    c.PP1000_INVALID_ARGUMENT: errors.ArgumentError,
    c.PP1000_NO_CARD: errors.NotFoundError,
    c.PP1000_CARD_IN_USE: errors.BusyError,
    c.PP1000_INVALID_FILE: errors.SettingError,
    c.PP1000_TIMEOUT: errors.WaitTimeoutError,
    c.PP1000_DEADLOCK: errors.DeadlockError,
    c.PP1000_BUS_ERROR: errors.BusError,
    c.PP1000_RULE_BROKEN: errors.RuleError,
    c.PP1000_OUT_OF_MEMORY: errors.OutOfMemoryError,
    c.PP1000_INTERNAL_ERROR: errors.InternalError,
}


def _call(name: str, *arguments: Any) -> None:
    file, line = call_site()
    invoke("pp1000_called_from", file, line)
    if status := invoke(name, *arguments):
        message = ffi.new("char[]", 4096)
        invoke("PP1000StatusToString", status, message, len(message))
        raise _ERRORS.get(status, errors.Error)(string_at(message))


class PP1000Card(Closing):
    """Opens the card with this id, or else the first one that is not open.

    `memory` is its SRAM; access only the banks that the host owns.

    The PP1000 library opens a machine of its own, configured by RC1000_SET and RC1000_CONFIG, and
    keeps it until the process exits. So no Machine can be opened after it.
    """

    def __init__(self, card_id: int | None = None) -> None:
        handle, info = ffi.new("PP1000_HANDLE*"), ffi.new("PP1000_CARD_INFO*")
        if card_id is None:
            _call("PP1000OpenFirstCard", handle)
        else:
            _call("PP1000OpenCard", card_id, handle)
        self._handle = handle[0]
        _call("PP1000_GetCardInfo", self._handle, info)
        self.card_id: int = info.CardID
        self.fpga_type: int = info.FPGAType
        self.memory = Memory(info.MemoryBase, sum(info.RAMBankSpace), lambda: bool(self._handle))

    @staticmethod
    def cards() -> dict[int, int]:
        """The number of cards that have each card id."""
        total, array = ffi.new("unsigned long*"), ffi.new("PP1000_DEVICE_COUNT**")
        _call("PP1000_GetCards", total, array)
        counts = {array[0][i].CardID: array[0][i].Count for i in range(total[0])}
        ffi.dlopen(None).free(array[0])
        return counts

    def set_timeout(self, milliseconds: int) -> None:
        _call("PP1000SetTimeout", self._handle, milliseconds)

    def set_clock_rate(self, clock: int, hertz: float) -> None:
        _call("PP1000SetClockRate", self._handle, clock, hertz)

    def configure_from_file(self, path: str | os.PathLike[str]) -> None:
        _call("PP1000ConfigureFromFile", self._handle, c_string(path))

    def request_banks(self, mask: int) -> None:
        _call("PP1000RequestMemoryBank", self._handle, mask)

    def release_banks(self, mask: int) -> None:
        _call("PP1000ReleaseMemoryBank", self._handle, mask)

    def bank_status(self) -> tuple[int, int]:
        """The masks of the banks that the host owns and that the FPGA owns."""
        host, fpga = ffi.new("short*"), ffi.new("short*")
        _call("PP1000GetBankStatus", self._handle, host, fpga)
        return host[0], fpga[0]

    def dma(self, buffer: Buffer, offset: int, direction: int) -> None:
        """Transfers the whole buffer to or from the SRAM at `offset`."""
        memory = pinned(buffer, writes=direction != c.PP1000_PCI2LOCAL)
        out = ffi.new("PP1000_CHANNEL*")
        _call("PP1000SetupDMAChannel", self._handle, memory, offset, len(memory), direction, out)
        try:
            _call("PP1000DoDMA", out[0])
        finally:
            _call("PP1000CloseDMAChannel", out[0])

    def write_control(self, byte: int) -> None:
        _call("PP1000WriteControl", self._handle, byte)

    def read_status(self) -> int:
        return self._read_byte("PP1000ReadStatus")

    def set_gpo(self, level: bool) -> None:
        _call("PP1000SetGPO", self._handle, bool(level))

    def read_gpi(self) -> bool:
        return bool(self._read_byte("PP1000ReadGPI"))

    def close(self) -> None:
        handle, self._handle = self._handle, ffi.NULL
        if handle:
            _call("PP1000CloseCard", handle)

    def _read_byte(self, function: str) -> int:
        byte = ffi.new("unsigned char*")
        _call(function, self._handle, byte)
        return int(byte[0])
