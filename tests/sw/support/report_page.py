"""The base class of the report's tests, which record a run and open its report in a browser."""

import atexit
import contextlib
import functools
import re
import sqlite3

from browser import CTRL, Chromium, Page
from harness import ProgramTest

DMA = "node0.board.plx.dma0"
PLX = "node0.board.plx"
LANE = "node0.board.fpga.lane"
# Reads from a copy, because Chromium logs a warning when one canvas is read twice.
READ_COLUMN = """(canvas, across) => {
    const copy = new OffscreenCanvas(1, canvas.height).getContext('2d');
    copy.drawImage(canvas, -Math.floor(across * canvas.width), 0);
    return [...copy.getImageData(0, 0, 1, canvas.height).data];
}"""


def track(component, kind):
    return f'[data-track="{component} {kind}"] canvas'


def plot(title):
    return f'[data-plot="{title}"] canvas'


def middle(transaction):
    return (transaction["start_ps"] + transaction["end_ps"]) / 2


@functools.cache
def running(kind):
    """All the tests of a module share one browser, because it takes seconds to start."""
    browser = kind()
    atexit.register(browser.quit)
    return browser


class ReportTest(ProgramTest):
    """Every page that a test opens must log no error and fetch nothing but itself."""

    BROWSER = Chromium
    DARK = False

    def setUp(self):
        super().setUp()
        self.browser, self.page = running(self.BROWSER), None
        self.addCleanup(self.assert_no_errors)

    def record(self, *arguments, trace="run.db"):
        self.succeed(*arguments, "--trace", trace)

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.folder / "run.db")) as database, database:
            database.row_factory = sqlite3.Row
            return database.execute(statement, values).fetchall()

    def transactions(self, component, kind):
        query = "SELECT * FROM transactions WHERE component = ? AND kind = ? ORDER BY start_ps"
        return self.sql(query, component, kind)

    def open(self, *arguments, trace="run.db", **screen):
        self.succeed("trace", "report", trace, "--out", "page.html", *arguments)
        return self.show(**screen)

    def show(self, **screen):
        """Opens an existing page.html, in place of the previous page."""
        self.assert_no_errors()
        self.page = Page(self.browser, self.folder / "page.html", self.DARK, **screen)
        return self.page

    def assert_no_errors(self):
        if self.page is None:
            return
        self.assertNotRegex(self.page.text("main"), r"\b(NaN|undefined|null|Infinity)\b|\[object")
        self.assertEqual((self.browser.errors(), self.page.other_requests()), ([], []))

    def view(self):
        """The time range in the timeline's label, in picoseconds."""
        times = re.match(r"(\S+) us to (\S+) us", self.page.text("#range")).groups()
        return [round(float(time) * 1e6) for time in times]

    def length(self):
        start, end = self.view()
        return end - start

    def point_at(self, canvas, time):
        start, end = self.view()
        self.assertTrue(start <= time <= end, (start, time, end))
        return self.page.point(canvas, (time - start) / (end - start))

    def zoom_in_on(self, canvas, time, length):
        while self.length() > length:
            self.page.wheel(self.point_at(canvas, time), -240, CTRL)

    def details(self):
        names, values = self.page.texts("#details dt"), self.page.texts("#details dd")
        return dict(zip(names, values, strict=True))

    def selected(self):
        return int(self.details()["Id"]) if "Id" in self.details() else None

    def linked(self, title):
        """The ids in one of the panel's lists."""
        return self.page.each(f'[data-list="{title}"] li', "Number(e.dataset.id)")

    def column(self, canvas, time):
        """The fraction of a canvas's height that each opaque colour covers at a given time."""
        start, end = self.view()
        (values,) = self.page.each(canvas, f"({READ_COLUMN})(e, {(time - start) / (end - start)})")
        colours = [bytes(values[at : at + 4]).hex() for at in range(0, len(values), 4)]
        return {
            f"#{colour[:6]}": colours.count(colour) / len(colours)
            for colour in set(colours)
            if colour.endswith("ff")
        }

    def painted(self, canvas, time, name):
        (colour,) = self.page.each("body", f"getComputedStyle(e).getPropertyValue('--{name}')")
        return self.column(canvas, time).get(colour, 0)

    def readings(self, title, time):
        self.page.hover(self.point_at(plot(title), time))
        return [float(text) for text in self.page.texts(f'[data-plot="{title}"] output')]
