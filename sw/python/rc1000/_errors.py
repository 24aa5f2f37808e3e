"""An exception for each status of the host API."""

import builtins
import re

from . import constants as c


class Error(Exception):
    """The base class of this package's exceptions. The machine stays usable after one."""

    bytes_done: int | None = None  # for a FastAES job, the length of its valid output

    @property
    def rule(self) -> str | None:
        """The name of the checker rule that was violated, if that is the cause."""
        found = re.search(r"\[([a-z]+(?:-[a-z]+)*)(?:, .*)?\]$", str(self))
        return found[1] if found else None


class ArgumentError(Error, ValueError):
    """A bad handle, size, offset or value."""


class MessageTooLongError(ArgumentError):
    """A message does not fit in the receiver's buffer. It can still be received."""

    sender: int
    size: int


class SettingError(Error, ValueError):
    """A setting, a settings file or a design file cannot be used."""


class NotFoundError(Error, LookupError):
    """There is no such node, device or BAR, or the simulator's libraries are missing."""


class BusyError(Error):
    """The resource is already open or in use."""


class WaitTimeoutError(Error, builtins.TimeoutError):
    """A wait has timed out in simulated time."""


class DeadlockError(Error):
    """Nothing in the machine can ever end this wait."""


class BusError(Error):
    """A master abort or a target abort."""


class DeviceError(Error):
    """The device has reported a fault."""


class UnsupportedError(Error):
    """The device or the design cannot do this."""


class OutOfMemoryError(Error):
    """Simulated or real memory has run out."""


class InternalError(Error):
    """An error in the simulator itself."""


class RuleError(Error):
    """The program has violated one of the checker's rules."""


class CancelledError(Error):
    """The job was cancelled."""


class NetworkError(Error):
    """A node or a link has failed."""


class RecordingError(Error):
    """The trace or the waveform could not be written."""


class TraceError(Error):
    """A file is not a trace, or cannot be read as one."""


_BY_STATUS: dict[int, type[Error]] = {
    c.RC1000_E_ARGUMENT: ArgumentError,
    c.RC1000_E_SETTING: SettingError,
    c.RC1000_E_NOT_FOUND: NotFoundError,
    c.RC1000_E_BUSY: BusyError,
    c.RC1000_E_TIMEOUT: WaitTimeoutError,
    c.RC1000_E_DEADLOCK: DeadlockError,
    c.RC1000_E_BUS: BusError,
    c.RC1000_E_DEVICE: DeviceError,
    c.RC1000_E_UNSUPPORTED: UnsupportedError,
    c.RC1000_E_MEMORY: OutOfMemoryError,
    c.RC1000_E_INTERNAL: InternalError,
    c.RC1000_E_RULE: RuleError,
    c.RC1000_E_CANCELLED: CancelledError,
    c.RC1000_E_NETWORK: NetworkError,
    c.RC1000_E_RECORDING: RecordingError,
}


def error_for(status: int, message: str) -> Error:
    return _BY_STATUS.get(status, Error)(message)
