"""AES in counter mode on any of the machine's devices, through the shipped drivers."""

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from ._calls import Word, call, result_of, text_at
from ._dma import Buffer, pinned
from ._errors import ArgumentError, NotFoundError
from ._handle import Closing
from ._libraries import FASTAES
from ._machine import Machine

_call = partial(call, library=FASTAES)

_BLOCK_BYTES = 16
_MOST_DEVICES = 8
# In the order of fastaes_parameter.
_PARAMETERS = (
    "core_clock_hz",
    "memory_clock_hz",
    "fifo_depth",
    "access_cycles",
    "overlapped",
    "chunk_bytes",
)


class _Job(ctypes.Structure):
    _fields_ = (
        ("devices", ctypes.c_uint),
        ("key", ctypes.c_char_p),
        ("key_bytes", ctypes.c_size_t),
        ("iv", ctypes.c_uint8 * _BLOCK_BYTES),
        ("unused", Word * 6),
    )


class _Result(ctypes.Structure):
    _fields_ = (
        ("bytes", Word),
        ("total", Word),
        ("shares", Word * 11 * _MOST_DEVICES),
        ("unused", Word * 4),
    )


@dataclass(frozen=True)
class Share:
    """One device's part of a job. Times are simulated picoseconds."""

    bytes: int
    total: int
    processing: int
    upload: int
    download: int
    scatter: int
    gather: int


@dataclass(frozen=True)
class JobResult:
    bytes: int
    total: int
    shares: dict[str, Share]


class FastAES(Closing):
    """`devices` gives each device's model by its name.

    All of these on one machine share its drivers, which close with the last, or with the machine.
    """

    def __init__(self, machine: Machine) -> None:
        self._holdings = holdings = machine._holdings
        if not holdings.fastaes:
            holdings.fastaes = result_of(_call, "fastaes_attach", machine._handle)
        holdings.fastaes_users += 1
        self._is_open = True
        array = Word()
        count = result_of(_call, "fastaes_list", self._handle, array)
        rows = (Word * 7 * count).from_address(array.value)
        self.devices = {text_at(name): text_at(model) for _, name, model, *_ in rows}

    def get(self, device: str, parameter: str) -> int:
        return result_of(_call, "fastaes_get", *self._parameter(device, parameter))

    def set(self, device: str, parameter: str, value: int) -> None:
        _call("fastaes_set", *self._parameter(device, parameter), value)

    def crypt(
        self, data: Buffer, key: Buffer, iv: Buffer, devices: str | Iterable[str] = "fpga"
    ) -> bytes:
        """Encrypts, or decrypts. Several devices share the job by their speeds."""
        output = bytearray(memoryview(data))
        self.crypt_in_place(output, key, iv, devices)
        return bytes(output)

    def crypt_in_place(
        self, data: Buffer, key: Buffer, iv: Buffer, devices: str | Iterable[str] = "fpga"
    ) -> JobResult:
        """The same in a writable buffer, with the times."""
        key, iv = memoryview(key).tobytes(), memoryview(iv).tobytes()
        if len(iv) != _BLOCK_BYTES:
            raise ArgumentError(f"the first counter block has 16 bytes, not {len(iv)}")
        names = [devices] if isinstance(devices, str) else devices
        numbers = {name: self._number(name) for name in names}
        if not numbers:
            raise ArgumentError(f"the job needs a device; choose from {list(self.devices)}")
        job = _Job(sum(1 << number for number in numbers.values()), key, len(key), tuple(iv))
        memory, result = pinned(data, writes=True), _Result()
        _call("fastaes_crypt", self._handle, job, memory, memory, len(memory), result)
        shares = {name: Share(*result.shares[number][:7]) for name, number in numbers.items()}
        return JobResult(result.bytes, result.total, shares)

    def close(self) -> None:
        holdings = self._holdings
        if self._is_open and holdings.is_open:
            if holdings.fastaes_users == 1:
                _call("fastaes_close", holdings.fastaes)
                holdings.fastaes = 0
            holdings.fastaes_users -= 1
        self._is_open = False

    @property
    def _handle(self) -> int:
        if not self._is_open or not self._holdings.is_open:
            raise ArgumentError("FastAES, or its machine, has been closed")
        return self._holdings.fastaes

    def _number(self, device: str) -> int:
        if device not in self.devices:
            raise NotFoundError(f"there is no device {device!r}; choose from {list(self.devices)}")
        return list(self.devices).index(device)

    def _parameter(self, device: str, name: str) -> tuple[int, int, int]:
        if name not in _PARAMETERS:
            raise NotFoundError(f"there is no parameter {name!r}; choose from {list(_PARAMETERS)}")
        return self._handle, self._number(device), _PARAMETERS.index(name)
