"""A page in a browser, and headless Chromium driven by Selenium. firefox.py has the other one."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command

# Only so that a browser which hangs fails its test.
TIMEOUT_S = 120
CTRL = Keys.CONTROL
KEYS = {
    "Enter": Keys.RETURN,
    "Escape": Keys.ESCAPE,
    "ArrowLeft": Keys.LEFT,
    "ArrowRight": Keys.RIGHT,
    "ArrowDown": Keys.DOWN,
}
NEXT_FRAME = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"


def program(name):
    if not (path := shutil.which(name)):
        raise RuntimeError(f"{name} is not on PATH; the report's tests need it")
    return path


class Chromium:
    """One tab, which shows one page at a time. Firefox has the same methods, except emulate()."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        for flag in ("--headless", "--disable-gpu", "--disable-quic", "--disable-component-update"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.add_experimental_option("perfLoggingPrefs", {"enablePage": False})
        service = webdriver.chrome.service.Service(program("chromedriver"))
        self.driver = webdriver.Chrome(options=options, service=service)
        self.driver.set_script_timeout(TIMEOUT_S)

    def quit(self):
        self.driver.quit()

    def load(self, url, dark, width, height, density):
        self.driver.get("about:blank")
        screen = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.driver.execute_cdp_cmd("Page.resetNavigationHistory", {})
        self.emulate(dark)
        self.errors(), self.requests()  # discards those of the previous page
        self.driver.get(url)

    def emulate(self, dark, medium="screen"):
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        media = {"media": medium, "features": [scheme]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def execute(self, script):
        return self.driver.execute_script(script)

    def perform(self, sources):
        self.driver.execute(Command.W3C_ACTIONS, {"actions": sources})
        self.driver.execute(Command.W3C_CLEAR_ACTIONS)  # or the next click is a double click

    def errors(self):
        """The uncaught exceptions and log messages since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The URLs that were requested since the last call."""
        events = (json.loads(e["message"])["message"] for e in self.driver.get_log("performance"))
        sent = (event for event in events if event["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in sent]


def pixel(point):
    return {axis: round(value) for axis, value in point.items()}


def move_to(point):
    return {"type": "pointerMove", "duration": 0, **pixel(point)}


class Page:
    """A loaded file. Input goes through the browser as WebDriver actions, like a user's."""

    def __init__(self, browser, path, dark, fragment="", width=1280, height=900, density=1):
        self.browser, self.url = browser, path.as_uri()
        browser.load(self.url + fragment, dark, width, height, density)
        self.settle()

    def other_requests(self):
        urls = self.browser.requests()
        return [u for u in urls if u.partition("#")[0] != self.url and not u.startswith("data:")]

    def evaluate(self, expression):
        script = f"return Promise.resolve(({expression})).then(v => JSON.stringify(v ?? null))"
        return json.loads(self.browser.execute(script))

    def settle(self):
        """Waits until pending changes have been drawn."""
        self.evaluate(NEXT_FRAME)

    def until(self, condition):
        self.evaluate(
            f"new Promise(r => {{ const poll = () => {condition} ? r() : setTimeout(poll, 20);"
            "poll(); })"
        )

    def each(self, selector, expression):
        """Evaluates the expression for each matching element, which is bound to `e`."""
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map(e => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def point(self, selector, across=0.5):
        """Scrolls an element into view, and returns the point at that fraction of its width."""
        return self.point_in(f"document.querySelector({json.dumps(selector)})", across)

    def point_in(self, element, across=0.5):
        box = self.evaluate(
            f"{element}.scrollIntoView({{block: 'center'}}), "
            f"{NEXT_FRAME}.then(() => {element}.getBoundingClientRect().toJSON())"
        )
        return {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}

    def perform(self, **actions_by_device):
        sources = actions_by_device.items()
        self.browser.perform([{"type": kind, "id": kind, "actions": a} for kind, a in sources])
        self.settle()

    def hover(self, point):
        # A move to the pointer's current position raises no event.
        self.perform(pointer=[move_to({**point, "y": point["y"] + 1}), move_to(point)])

    def drag(self, start, end):
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.perform(pointer=[move_to(start), down, *[move_to(end)] * (end != start), up])

    def click(self, point):
        self.drag(point, point)

    def click_on(self, selector, text):
        """Clicks the first matching element that has this text."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.click(self.point_in(f"{found}.find(e => e.textContent === {json.dumps(text)})"))

    def wheel(self, point, pixels, modifier=None):
        pause = {"type": "pause"}
        scroll = {"type": "scroll", **pixel(point), "deltaX": 0, "deltaY": pixels}
        hold = {"type": "keyDown", "value": modifier} if modifier else pause
        self.perform(key=[hold, pause], wheel=[pause, scroll])

    def press(self, key):
        value = KEYS.get(key, key)
        self.perform(key=[{"type": kind, "value": value} for kind in ("keyDown", "keyUp")])

    def go(self, steps):
        """Moves through the history: -1 is Back, and 1 is Forward."""
        self.evaluate(
            f"new Promise(r => {{ onpopstate = r; history.go({steps}); }}).then(() => {NEXT_FRAME})"
        )
