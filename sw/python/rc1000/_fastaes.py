"""AES in counter mode on any of the machine's devices, through the shipped drivers."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

from ._calls import call, in_callback, output_of, string_at
from ._errors import ArgumentError, Error, NotFoundError
from ._handle import Closing
from ._libraries import CData, ffi, function_named
from ._machine import Machine
from ._memory import Buffer, pinned
from .constants import RC1000_BLOCK_BYTES

# A device's name or number, or several of them.
Devices = str | int | Iterable[str | int]
Progress = Callable[[int], object]


def _enumerators(enum: str) -> dict[int, str]:
    names = ffi.typeof(enum).elements
    return {number: names[number].removeprefix("FASTAES_").lower() for number in sorted(names)}


_KINDS = _enumerators("fastaes_kind")
_PARAMETERS = {name: number for number, name in _enumerators("fastaes_parameter").items()}


@dataclasses.dataclass(frozen=True)
class Share:
    """One device's part of a job. Times are simulated picoseconds."""

    bytes: int
    total: int
    processing: int
    upload: int
    download: int
    scatter: int
    gather: int


@dataclasses.dataclass(frozen=True)
class JobResult:
    bytes: int
    total: int
    shares: dict[str, Share]


class _Callbacks:
    """The C callbacks of one job. An exception in one cancels the job, and is stored."""

    def __init__(self) -> None:
        self.exception: BaseException | None = None
        self._keep_alive: list[CData] = []

    def wrap(self, kind: Any, function: Callable[..., int]) -> CData:
        def guarded(_context: CData, *arguments: Any) -> int:
            try:
                with in_callback():
                    return function(*arguments)
            except BaseException as exception:
                self.exception = self.exception or exception
                return -1

        self._keep_alive.append(ffi.callback(kind, guarded, error=-1))
        return self._keep_alive[-1]


class FastAES(Closing):
    """Runs AES-CTR jobs on the devices of a machine.

    `devices` maps each device's name to its design or profile, and `kinds` maps the name to
    "fpga", "gpu" or "cpu".

    All instances on one machine share the drivers, which close with the last instance or with the
    machine.
    """

    def __init__(self, machine: Machine) -> None:
        self._state = state = machine._state
        if not state.fastaes:
            state.fastaes = output_of("fastaes_attach", machine._handle)
        state.fastaes_users += 1
        self._is_open = True
        array = ffi.new("fastaes_device**")
        count = output_of("fastaes_list", self._handle, array)
        listed = list(array[0][0:count])
        self._names = [string_at(each.name) for each in listed]
        self.devices = {string_at(each.name): string_at(each.model) for each in listed}
        self.kinds = {string_at(each.name): _KINDS[each.kind] for each in listed}

    def get(self, device: str | int, parameter: str) -> int:
        return int(output_of("fastaes_get", *self._parameter(device, parameter)))

    def set(self, device: str | int, parameter: str, value: int) -> None:
        call("fastaes_set", *self._parameter(device, parameter), value)

    def crypt(
        self,
        data: Buffer,
        key: Buffer,
        iv: Buffer,
        devices: Devices = "fpga",
        progress: Progress | None = None,
    ) -> bytes:
        """Encrypts or decrypts. Several devices share the job in proportion to their speeds.

        `progress` is called with the number of bytes done, after each chunk of output.
        """
        output = bytearray(memoryview(data))
        self.crypt_in_place(output, key, iv, devices, progress)
        return bytes(output)

    def crypt_in_place(
        self,
        data: Buffer,
        key: Buffer,
        iv: Buffer,
        devices: Devices = "fpga",
        progress: Progress | None = None,
    ) -> JobResult:
        """Like crypt(), but overwrites a writable buffer and returns the times."""
        memory = pinned(data, writes=True)
        arguments = (memory, memory, len(memory))
        return self._run("fastaes_crypt", arguments, _Callbacks(), key, iv, devices, progress)

    def stream(
        self,
        read: Callable[[int], Buffer],
        write: Callable[[bytes], object],
        key: Buffer,
        iv: Buffer,
        devices: Devices = "fpga",
        progress: Progress | None = None,
    ) -> JobResult:
        """Processes input of any length in constant memory.

        `read(size)` returns up to `size` bytes, and none at the end. `write` must take all of its
        argument. The methods of a buffered binary file do both.
        """

        def read_into(buffer: CData, size: int) -> int:
            data = pinned(read(size), writes=False)
            if len(data) > size:
                raise ArgumentError(f"read({size}) returned {len(data)} bytes")
            ffi.memmove(buffer, data, len(data))
            return len(data)

        def write_from(data: CData, size: int) -> int:
            write(bytes(ffi.buffer(data, size)))
            return 0

        callbacks = _Callbacks()
        arguments = (
            callbacks.wrap("fastaes_reader", read_into),
            callbacks.wrap("fastaes_writer", write_from),
        )
        return self._run("fastaes_stream", arguments, callbacks, key, iv, devices, progress)

    def cancel(self) -> None:
        """Ends the running job with CancelledError. Any thread or callback may call this."""
        function_named("fastaes_cancel")(self._handle)

    def close(self) -> None:
        state = self._state
        if self._is_open and state.is_open:
            if state.fastaes_users == 1:
                call("fastaes_close", state.fastaes)
                state.fastaes = ffi.NULL
            state.fastaes_users -= 1
        self._is_open = False

    def _run(
        self,
        function: str,
        arguments: tuple[Any, ...],
        callbacks: _Callbacks,
        key: Buffer,
        iv: Buffer,
        devices: Devices,
        progress: Progress | None,
    ) -> JobResult:
        key, iv = memoryview(key).tobytes(), memoryview(iv).tobytes()
        if len(iv) != RC1000_BLOCK_BYTES:
            raise ArgumentError(f"the first counter block must have 16 bytes, not {len(iv)}")
        chosen = [devices] if isinstance(devices, str | int) else devices
        numbers = dict.fromkeys(map(self._number, chosen))
        if not numbers:
            raise ArgumentError(f"the job needs a device; choose from {self._names}")

        job, result = ffi.new("fastaes_job*"), ffi.new("fastaes_result*")
        key_array = ffi.from_buffer("uint8_t[]", memoryview(key).tobytes())
        job.devices = sum(1 << number for number in numbers)
        job.key, job.key_bytes, job.iv = key_array, len(key), list(iv)
        if progress is not None:

            def report(done: int) -> int:
                progress(done)
                return 0

            job.progress = callbacks.wrap(ffi.typeof(job.progress), report)
        try:
            call(function, self._handle, job, *arguments, result)
        except Error as error:
            if callbacks.exception is None:
                error.bytes_done = result.bytes
                raise
        if callbacks.exception is not None:
            raise callbacks.exception

        fields = [field.name for field in dataclasses.fields(Share)]
        shares = {
            self._names[number]: Share(*(getattr(result.shares[number], name) for name in fields))
            for number in numbers
        }
        return JobResult(result.bytes, result.total, shares)

    @property
    def _handle(self) -> CData:
        if not self._is_open or not self._state.is_open:
            raise ArgumentError("FastAES, or its machine, has been closed")
        return self._state.fastaes

    def _number(self, device: str | int) -> int:
        if isinstance(device, int) and 0 <= device < len(self._names):
            return device
        if isinstance(device, str) and device in self._names:
            return self._names.index(device)
        raise NotFoundError(f"there is no device {device!r}; choose from {self._names}")

    def _parameter(self, device: str | int, name: str) -> tuple[CData, int, int]:
        if name not in _PARAMETERS:
            raise NotFoundError(f"there is no parameter {name!r}; choose from {list(_PARAMETERS)}")
        return self._handle, self._number(device), _PARAMETERS[name]
