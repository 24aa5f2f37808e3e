"""What the tests of the report share: a run, and its page in a browser."""

import contextlib
import re
import sqlite3

from browser import Browser
from harness import ProgramTest
from tab import CTRL

DMA = "node0.board.plx.dma0"
PLX = "node0.board.plx"
LANE = "node0.board.fpga.lane"
# Through a copy, since Chromium logs advice when one canvas is read twice.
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


class ReportTest(ProgramTest):
    """Every page that a test opens must log no error and fetch nothing but itself."""

    BROWSER = Browser
    DARK = False

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(cls.BROWSER(dark=cls.DARK))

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
        """Opens the page.html that is there already."""
        self.page = self.browser.open(self.folder / "page.html", **screen)
        self.addCleanup(self.page.close)
        self.addCleanup(self.assert_quiet, self.page)
        return self.page

    def assert_quiet(self, page):
        self.assertEqual(page.errors(), [])
        fetched = [url for url in page.requests() if not url.startswith("data:")]
        self.assertEqual(fetched, [(self.folder / "page.html").as_uri()])
        self.assertNotRegex(page.text("main"), r"\b(NaN|undefined|null|Infinity)\b|\[object")

    def view(self):
        """The range of time that the timeline says it shows, in picoseconds."""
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
        """The share of a canvas's height that each opaque colour takes at a time."""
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
