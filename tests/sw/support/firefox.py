"""Headless Firefox, driven by Mozilla's Marionette client. Debian has no geckodriver."""

import gc
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from browser import TIMEOUT_S
from marionette_driver.marionette import Marionette

PREFERENCES = {
    # No background service can reach the network.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    # A page's exceptions and log messages go to the log file.
    "devtools.console.stdout.chrome": False,
    "devtools.console.stdout.content": True,
    "general.smoothScroll": False,
}
# WebDriver can only resize the window, which has a minimum width.
SET_UP_TAB = """
const [dark, width, height, density] = arguments, tab = gBrowser.selectedBrowser;
tab.style.minWidth = tab.style.maxWidth = `${width}px`;
tab.style.minHeight = tab.style.maxHeight = `${height}px`;
tab.browsingContext.overrideDPPX = density;
Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override", dark ? 0 : 1);
"""


class Firefox:
    """Has the methods of browser.Chromium. It skips the test if Firefox is not installed."""

    def __init__(self):
        if not (program := shutil.which("firefox-esr")):
            raise unittest.SkipTest("firefox-esr is not on PATH")
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.log, self.log_position = Path(self.folder.name) / "log", 0
        self.driver = Marionette(
            port=0,
            app="fxdesktop",
            bin=str(Path(program).resolve()),
            app_args=["-remote-allow-system-access"],  # for SET_UP_TAB
            headless=True,
            prefs=PREFERENCES,
            gecko_log=str(self.log),
            workspace=self.folder.name,
        )
        self.driver.start_session()
        self.driver.timeout.script = TIMEOUT_S
        self.driver.set_window_rect(width=1400, height=1100)

    def quit(self):
        self.driver.quit(in_app=False)
        self.driver.cleanup()
        del self.driver
        gc.collect()  # the profile's finalizer fails if it runs during interpreter shutdown
        self.folder.cleanup()

    def load(self, url, dark, width, height, density):
        tab = self.driver.open("tab", focus=True)["handle"]  # for an empty history
        self.driver.close()
        self.driver.switch_to_window(tab)
        self.errors()  # discards those of the previous page
        with self.driver.using_context("chrome"):
            self.driver.execute_script(SET_UP_TAB, (dark, width, height, density))
        self.driver.navigate(url)

    def execute(self, script):
        return self.driver.execute_script(script, sandbox=None, new_sandbox=False)

    def perform(self, sources):
        self.driver.actions.perform(sources)
        self.driver.actions.release()  # or the next click is a double click

    def errors(self):
        text = self.log.read_bytes()[self.log_position :]
        self.log_position += len(text)
        # RSLoader is Firefox's own. It logs an error when it cannot reach Mozilla's servers.
        return re.findall(rb"(?m)^(?:console\.\w+: (?!RSLoader:)|JavaScript error: file:).*", text)

    def requests(self):
        return self.execute("return performance.getEntriesByType('resource').map(e => e.name)")
