"""An exception for each status of the host API."""

import builtins
import re


class Error(Exception):
    """The base of all that this package raises. The machine stays usable after it."""

    @property
    def rule(self) -> str | None:
        """The checker's rule that was broken, if that is the cause."""
        found = re.search(r"\[([a-z]+(?:-[a-z]+)*)(?:, .*)?\]$", str(self))
        return found[1] if found else None


class ArgumentError(Error, ValueError):
    """A bad handle, size, offset or value."""


class SettingError(Error, ValueError):
    """A setting, a settings file or a design file cannot be used."""


class NotFoundError(Error, LookupError):
    """There is no such node, device or BAR, or the simulator's libraries are missing."""


class BusyError(Error):
    """It is open, taken or held already."""


class WaitTimeoutError(Error, builtins.TimeoutError):
    """The simulated time ran out first."""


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
    """A fault in the simulator itself."""


class RuleError(Error):
    """The program has broken one of the checker's rules."""


class CancelledError(Error):
    """The work was called off."""


class NetworkError(Error):
    """A node or a link has failed."""


class RecordingError(Error):
    """The trace or the waveform could not be written."""


class TraceError(Error):
    """A file is no trace, or cannot be read as one."""


_BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: SettingError,
    3: NotFoundError,
    4: BusyError,
    5: WaitTimeoutError,
    6: DeadlockError,
    7: BusError,
    8: DeviceError,
    9: UnsupportedError,
    10: OutOfMemoryError,
    11: InternalError,
    12: RuleError,
    13: CancelledError,
    14: NetworkError,
    15: RecordingError,
}


def error_for(status: int, message: str) -> Error:
    return _BY_STATUS.get(status, Error)(message)
