"""The RC1000 virtual platform from Python: its host API, FastAES and its traces.

The names of registers and commands are in `rc1000.constants`. docs/python.md is the guide.
"""

from ._device import Bar, Device, Handler
from ._dma import CoherentMemory, Direction, Mapping, Segment
from ._errors import (
    ArgumentError,
    BusError,
    BusyError,
    CancelledError,
    DeadlockError,
    DeviceError,
    Error,
    InternalError,
    NetworkError,
    NotFoundError,
    OutOfMemoryError,
    RecordingError,
    RuleError,
    SettingError,
    TraceError,
    UnsupportedError,
    WaitTimeoutError,
)
from ._fastaes import FastAES, JobResult, Share
from ._handle import MS, NS, US, S
from ._machine import Machine, Message, Node
from ._threads import Completion, Lock, Thread
from ._trace import Trace, Transaction

__all__ = [
    "MS",
    "NS",
    "US",
    "ArgumentError",
    "Bar",
    "BusError",
    "BusyError",
    "CancelledError",
    "CoherentMemory",
    "Completion",
    "DeadlockError",
    "Device",
    "DeviceError",
    "Direction",
    "Error",
    "FastAES",
    "Handler",
    "InternalError",
    "JobResult",
    "Lock",
    "Machine",
    "Mapping",
    "Message",
    "NetworkError",
    "Node",
    "NotFoundError",
    "OutOfMemoryError",
    "RecordingError",
    "RuleError",
    "S",
    "Segment",
    "SettingError",
    "Share",
    "Thread",
    "Trace",
    "TraceError",
    "Transaction",
    "UnsupportedError",
    "WaitTimeoutError",
]
