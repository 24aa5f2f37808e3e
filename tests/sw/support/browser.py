"""Headless Chromium, driven by the DevTools protocol over a pair of pipes."""

import json
import os
import select
import shutil
import subprocess
import tempfile

from tab import TIMEOUT_S, Tab

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
)
KEY_CODES = {"ArrowDown": 40, "Enter": 13}


class Browser:
    """A context manager. Messages are JSON, each ended by a zero byte."""

    def __init__(self, dark=False):
        self.dark = dark

    def __enter__(self):
        program = shutil.which("chromium")
        if not program:
            raise RuntimeError("chromium is not on PATH; the report's tests need it")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads descriptor 3 and writes 4, which Popen cannot name but a shell can.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.received = b""
        self.last_id = 0
        self.events = []
        return self

    def __exit__(self, *_):
        try:
            # It quits when its pipe closes.
            self.process.stdin.close()
            self.process.wait(TIMEOUT_S)
        finally:
            self.process.kill()
            self.process.stdout.close()
            self.profile.cleanup()

    def open(self, path, **options):
        return Page(self, path, **options)

    def receive(self):
        while b"\0" not in self.received:
            if not select.select([self.process.stdout], [], [], TIMEOUT_S)[0]:
                raise TimeoutError("chromium does not answer")
            chunk = os.read(self.process.stdout.fileno(), 1 << 20)
            if not chunk:
                raise RuntimeError("chromium has quit")
            self.received += chunk
        text, self.received = self.received.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, address=None, **parameters):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": parameters, **(address or {})}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]


class Page(Tab):
    """A tab that has loaded a file."""

    def __init__(self, browser, path, fragment="", width=1280, height=900, density=1):
        self.browser = browser
        self.target = browser.call("Target.createTarget", url="about:blank")["targetId"]
        self.address = browser.call("Target.attachToTarget", targetId=self.target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(width, height, density)
        self.emulate(dark=browser.dark)
        self.call("Page.navigate", url=path.as_uri() + fragment)
        while not self.events("Page.loadEventFired"):
            browser.receive()
        self.settle()

    def resize(self, width, height, density=1):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=density,
            mobile=False,
        )

    def emulate(self, dark, medium="screen"):
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", media=medium, features=[scheme])

    def close(self):
        self.browser.call("Target.closeTarget", targetId=self.target)

    def call(self, method, **parameters):
        return self.browser.call(method, self.address, **parameters)

    def events(self, method):
        return [
            event["params"]
            for event in self.browser.events
            if event["method"] == method and self.address.items() <= event.items()
        ]

    def errors(self):
        """Exceptions, and what the browser or a script logged, such as a refused fetch."""
        kinds = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        return [event for kind in kinds for event in self.events(kind)]

    def requests(self):
        return [event["request"]["url"] for event in self.events("Network.requestWillBeSent")]

    def evaluate(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def mouse(self, event, point, **parameters):
        self.call("Input.dispatchMouseEvent", type=event, **point, **parameters)
        self.settle()

    def drag(self, start, end):
        self.mouse("mousePressed", start, button="left", clickCount=1)
        self.mouse("mouseMoved", end, button="left")
        self.mouse("mouseReleased", end, button="left", clickCount=1)

    def hover(self, point):
        self.mouse("mouseMoved", point)

    def wheel(self, point, pixels, modifiers=0):
        self.mouse("mouseWheel", point, deltaX=0, deltaY=pixels, modifiers=modifiers)

    def press(self, key):
        for event in ("keyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent",
                type=event,
                key=key,
                windowsVirtualKeyCode=KEY_CODES.get(key, 0),
            )
        self.settle()
