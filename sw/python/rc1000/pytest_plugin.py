"""The pytest plug-in: the fixture `machine`, and the markers that docs/python.md describes."""

import ast
import contextlib
import linecache
import os
import re
import shlex
import subprocess
import sys
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from ._calls import error_listeners
from ._errors import Error
from ._libraries import program
from ._machine import Machine

MARKERS = (
    "rc1000_settings(settings): the settings of the test's machine, as a dictionary",
    "rc1000_expect(*rules): the test must violate these rules, and that is no failure",
    "rc1000_stress(runs=200, faults=False): run the test under `rc1000 stress`",
)
MAX_NAME_LENGTH = 150


class _Run:
    """A test's machine, and the errors that its calls have raised."""

    def __init__(self, item: pytest.Item) -> None:
        settings: dict[str, str] = {}
        for marker in reversed(list(item.iter_markers("rc1000_settings"))):
            settings.update(*marker.args, **marker.kwargs)
        self.expected = {rule for one in item.iter_markers("rc1000_expect") for rule in one.args}
        self.raised: list[Error] = []
        self.has_failed = False
        self.checked = 0
        # Under `rc1000 stress`, runs of one test overlap, so only RC1000_TRACE is recorded.
        self.trace = None if _has_a_schedule() else _trace_of(item)
        if self.trace:
            self.trace.parent.mkdir(parents=True, exist_ok=True)
        self.machine = Machine(settings, trace=self.trace)

    def new_problems(self) -> list[str]:
        """The errors since the last call that the test neither expects nor asserts."""
        asserted = [str(error) for error in self.raised if _is_asserted(error)]
        diagnostics = self.machine.diagnostics()
        new, self.checked = diagnostics[self.checked :], len(diagnostics)
        return [
            f"unexpected error: {one}"
            for one in new
            if one.is_error
            and one.rule not in self.expected
            and not any(_is_raised_as(one.rule, one.message, text) for text in asserted)
        ]

    def close(self) -> list[str]:
        """Returns the problems that closing the machine finds."""
        problems = []
        try:
            self.machine.close()
        except Error as error:
            if error.rule not in self.expected:
                problems.append(f"closing the machine: {error}")
            self.expected.discard(error.rule)
        missing = self.expected - {one.rule for one in self.machine.diagnostics()}
        problems += [f"the test did not violate {rule}" for rule in sorted(missing)]
        return problems + self.new_problems()


_RUN = pytest.StashKey[_Run]()


def _is_raised_as(rule: str, message: str, text: str) -> bool:
    """A bad call's exception has only the end of its diagnostic."""
    return message in text or (rule == "bad-call" and message.endswith(text))


def _is_asserted(error: Error) -> bool:
    """Whether pytest.raises() or assertRaises() has caught the exception."""
    caught = error.__traceback__
    if caught is None:
        return False
    code = caught.tb_frame.f_code
    if code.co_name == "raises":  # it was called with a function
        return True
    return any(
        isinstance(node, ast.With)
        and node.lineno <= caught.tb_lineno <= (node.end_lineno or 0)
        and any(re.search(r"[rR]aises\w*\(", ast.unparse(item)) for item in node.items)
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
    )


def _has_a_schedule() -> bool:
    """Whether this process is one run of `rc1000 stress`, or repeats one."""
    settings = os.environ.get("RC1000_SET", "")
    return "RC1000_STRESS_REPORT" in os.environ or "stress.schedule" in settings


def _trace_of(item: pytest.Item) -> Path:
    name = re.sub(r"[^\w.-]+", "-", item.nodeid.replace(".py::", "."), flags=re.ASCII)
    if not re.fullmatch(r"\w+\.py::\w+", item.nodeid, re.ASCII) or len(name) > MAX_NAME_LENGTH:
        name = f"{name[-MAX_NAME_LENGTH:].strip('-')}-{zlib.crc32(os.fsencode(item.nodeid)):08x}"
    return item.config.rootpath / str(item.config.getoption("rc1000_traces")) / f"{name}.db"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--rc1000-traces",
        default="rc1000-traces",
        metavar="FOLDER",
        help="where the traces of failed tests are kept (default: rc1000-traces)",
    )


def pytest_configure(config: pytest.Config) -> None:
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)


@pytest.fixture
def machine(request: pytest.FixtureRequest) -> Iterator[Machine]:
    """An open rc1000.Machine. An unexpected error fails the test, and its trace is then kept."""
    run = request.node.stash[_RUN] = _Run(request.node)
    error_listeners.append(run.raised.append)
    yield run.machine
    error_listeners.remove(run.raised.append)
    problems = run.close()
    if problems and not run.has_failed:
        pytest.fail("\n".join(problems), pytrace=False)
    if run.trace and not run.has_failed and "RC1000_REPLAY_MACHINE" not in os.environ:
        run.trace.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # it holds other traces
            if not os.environ.get("PYTEST_XDIST_WORKER"):
                run.trace.parent.rmdir()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    run = item.stash.get(_RUN, None)
    if report.when == "call" and report.passed:
        problems = "\n".join(run.new_problems() if run else [])
        marker = item.get_closest_marker("rc1000_stress")
        if not problems and marker and not _has_a_schedule():
            try:
                problems = _stress(item, *marker.args, **marker.kwargs)
            except TypeError:
                problems = "the marker is written as rc1000_stress(runs=200, faults=False)"
            run = None  # its own trace shows no failure
        if problems:
            report.outcome, report.longrepr = "failed", problems
    if run and report.failed:
        run.has_failed = True
        if run.trace:
            report.sections.append(("rc1000", _replay_text(item, run.trace)))


def _replay_text(item: pytest.Item, trace: Path) -> str:
    command = ["rc1000", "replay", os.path.relpath(trace), "--", *_command_of(item)]
    return f"trace: {trace}\nreplay: {shlex.join(command)}"


def _command_of(item: pytest.Item) -> list[str]:
    path = os.path.relpath(item.path, item.config.invocation_params.dir)
    options = ["-q", "--tb=line", "-p", "no:cacheprovider"]
    options += ["-p", __name__] * item.config.pluginmanager.has_plugin(__name__)
    return [sys.executable, "-m", "pytest", *options, f"{path}::{item.nodeid.partition('::')[2]}"]


def _stress(item: pytest.Item, runs: int = 200, faults: bool = False) -> str:
    """Returns the failures. In each run, this plug-in decides which errors count."""
    trace = _trace_of(item).with_suffix(".stress.db")
    trace.parent.mkdir(parents=True, exist_ok=True)
    options = [
        "--runs",
        str(runs),
        "--ignore-errors",
        "--trace",
        str(trace),
        *["--faults"] * faults,
    ]
    result = subprocess.run(
        [program(), "stress", *options, "--", *_command_of(item)],
        cwd=item.config.invocation_params.dir,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if result.returncode == 0:
        return ""
    return result.stdout + (_replay_text(item, trace) if trace.exists() else "")
