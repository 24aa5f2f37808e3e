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
    RuleError,
    SettingError,
    TraceError,
    UnsupportedError,
    WaitTimeoutError,
)
from ._fastaes import FastAES, JobResult, Share
from ._handle import FOREVER, MS, NS, US, S
from ._machine import Machine, Message, Node
from ._threads import Completion, Lock, Thread
from ._trace import Trace, Transaction

__all__ = [
    "Bar",
    "Device",
    "Handler",
    "CoherentMemory",
    "Direction",
    "Mapping",
    "Segment",
    "ArgumentError",
    "BusError",
    "BusyError",
    "CancelledError",
    "DeadlockError",
    "DeviceError",
    "Error",
    "InternalError",
    "NetworkError",
    "NotFoundError",
    "OutOfMemoryError",
    "RuleError",
    "SettingError",
    "TraceError",
    "UnsupportedError",
    "WaitTimeoutError",
    "FastAES",
    "JobResult",
    "Share",
    "FOREVER",
    "MS",
    "NS",
    "US",
    "S",
    "Machine",
    "Message",
    "Node",
    "Completion",
    "Lock",
    "Thread",
    "Trace",
    "Transaction",
]
