"""Headless Firefox, driven by WebDriver BiDi over a WebSocket on loopback."""

import base64
import json
import os
import shutil
import socket
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from tab import CTRL, TIMEOUT_S, Tab

# No name resolves, and whatever would use the network by itself is off.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "general.smoothScroll": False,
}
# WebDriver's codes.
KEYS = {
    "Control": "\ue009",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class WebSocket:
    """A client for text messages, as in RFC 6455."""

    def __init__(self, port, path):
        self.socket = socket.create_connection(("127.0.0.1", port), TIMEOUT_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        if b" 101 " not in (status := self.stream.readline()):
            raise RuntimeError(f"firefox refuses the WebSocket: {status}")
        while self.stream.readline().strip():
            pass

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, text):
        data = text.encode()
        if len(data) < 126:
            length = struct.pack("!B", 0x80 | len(data))
        else:
            length = struct.pack("!BH", 0x80 | 126, len(data))
        mask = b"mask"  # a client must have one
        masked = bytes(byte ^ mask[index % 4] for index, byte in enumerate(data))
        self.socket.sendall(b"\x81" + length + mask + masked)

    def read(self, count):
        if len(data := self.stream.read(count)) < count:
            raise RuntimeError("firefox has quit")
        return data

    def receive(self):
        message, is_last = b"", False
        while not is_last:
            flags, length = self.read(2)
            if length >= 126:
                length = int.from_bytes(self.read(2 if length == 126 else 8), "big")
            message += self.read(length)
            is_last = flags & 0x80
        return message


class Firefox:
    """A context manager. Where the distribution has no firefox-esr, it skips the test."""

    def __init__(self, dark=False):
        self.dark = dark

    def __enter__(self):
        program = shutil.which("firefox-esr")
        if not program:
            raise unittest.SkipTest("firefox-esr is not on PATH")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self.profile.name)
        scheme = {"layout.css.prefers-color-scheme.content-override": 0 if self.dark else 1}
        (folder / "user.js").write_text(
            "".join(
                f'user_pref("{name}", {json.dumps(value)});\n'
                for name, value in (PREFERENCES | scheme).items()
            )
        )
        self.process = subprocess.Popen(
            [
                program,
                "--headless",
                "--no-remote",
                "--profile",
                folder,
                "--remote-debugging-port=0",
            ],
            env={**os.environ, "HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.last_id = 0
        self.events = []
        try:
            self.socket = WebSocket(self.await_port(folder), "/session")
            self.call("session.new", capabilities={})
            self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        except BaseException:
            self.stop()
            raise
        return self

    def await_port(self, folder):
        deadline = time.monotonic() + TIMEOUT_S
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return json.loads((folder / "WebDriverBiDiServer.json").read_text())["ws_port"]
            except (FileNotFoundError, json.JSONDecodeError):
                time.sleep(0.05)
        raise RuntimeError("firefox has not started")

    def __exit__(self, *_):
        self.socket.close()
        self.stop()

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.profile.cleanup()

    def open(self, path, **options):
        return FirefoxPage(self, path, **options)

    def call(self, method, **parameters):
        self.last_id += 1
        self.socket.send(json.dumps({"id": self.last_id, "method": method, "params": parameters}))
        while (reply := json.loads(self.socket.receive()))["type"] == "event":
            self.events.append(reply)
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['error']}: {reply['message']}")
        return reply["result"]


class FirefoxPage(Tab):
    """A tab that has loaded a file."""

    def __init__(self, browser, path, fragment="", width=1280, height=900, density=1):
        self.browser = browser
        self.url = path.as_uri()
        self.context = browser.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.navigate", url="about:blank", wait="complete")
        self.resize(width, height, density)
        self.call("browsingContext.navigate", url=self.url + fragment, wait="complete")
        self.settle()

    def resize(self, width, height, density=1):
        viewport = {"width": width, "height": height}
        self.call("browsingContext.setViewport", viewport=viewport, devicePixelRatio=density)

    def close(self):
        self.call("browsingContext.close")

    def call(self, method, **parameters):
        return self.browser.call(method, context=self.context, **parameters)

    def events(self, method):
        return [
            event["params"]
            for event in self.browser.events
            if event["method"] == method
            and event["params"].get("source", event["params"]).get("context") == self.context
        ]

    def errors(self):
        """Exceptions, and what a script logged."""
        return self.events("log.entryAdded")

    def requests(self):
        """Firefox need not report the loading of a file."""
        urls = [event["request"]["url"] for event in self.events("network.beforeRequestSent")]
        return [self.url, *(url for url in urls if url.partition("#")[0] != self.url)]

    def evaluate(self, expression):
        reply = self.browser.call(
            "script.evaluate",
            expression=f"Promise.resolve(({expression})).then(v => JSON.stringify(v ?? null))",
            target={"context": self.context},
            awaitPromise=True,
        )
        if reply["type"] == "exception":
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']['text']}")
        return json.loads(reply["result"]["value"])

    def perform(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self.call("input.performActions", actions=[source])
        self.settle()

    @staticmethod
    def at(point):
        return {axis: round(value) for axis, value in point.items()}

    def hover(self, point):
        # A move to where the pointer already is makes no event.
        places = ({**point, "y": point["y"] + 1}, point)
        self.perform("pointer", *({"type": "pointerMove", **self.at(each)} for each in places))

    def drag(self, start, end):
        self.perform(
            "pointer",
            {"type": "pointerMove", **self.at(start)},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", **self.at(end)},
            {"type": "pointerUp", "button": 0},
        )
        self.call("input.releaseActions")  # or the next click would count as a double one

    def wheel(self, point, pixels, modifiers=0):
        if modifiers == CTRL:
            self.perform("key", {"type": "keyDown", "value": KEYS["Control"]})
        self.perform("wheel", {"type": "scroll", **self.at(point), "deltaX": 0, "deltaY": pixels})
        self.call("input.releaseActions")

    def press(self, key):
        value = KEYS.get(key, key)
        self.perform("key", {"type": "keyDown", "value": value}, {"type": "keyUp", "value": value})
