"""The RC1000 virtual platform from Python: its host API, FastAES and its traces.

The names of registers and commands are in `rc1000.constants`. docs/python.md is the guide.
"""

from ._board import Board, BoardTimes
from ._ctr_module import ctr_instruction, ctr_segment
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
    MessageTooLongError,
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
from ._machine import Diagnostic, Machine, Message, Node
from ._memory import Memory
from ._pp1000 import PP1000Card
from ._threads import Completion, Lock, Thread
from ._trace import Trace, Transaction
from .constants import RC1000_MS as MS
from .constants import RC1000_NS as NS
from .constants import RC1000_S as S
from .constants import RC1000_US as US

__all__ = [
    "MS",
    "NS",
    "US",
    "ArgumentError",
    "Bar",
    "Board",
    "BoardTimes",
    "BusError",
    "BusyError",
    "CancelledError",
    "CoherentMemory",
    "Completion",
    "DeadlockError",
    "Device",
    "DeviceError",
    "Diagnostic",
    "Direction",
    "Error",
    "FastAES",
    "Handler",
    "InternalError",
    "JobResult",
    "Lock",
    "Machine",
    "Mapping",
    "Memory",
    "Message",
    "MessageTooLongError",
    "NetworkError",
    "Node",
    "NotFoundError",
    "OutOfMemoryError",
    "PP1000Card",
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
    "ctr_instruction",
    "ctr_segment",
]
