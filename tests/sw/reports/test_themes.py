"""Every page in the light and the dark theme, and how the sweep's page marks its points."""

import csv

from harness import slow
from report_page import ReportTest, middle, track

# [contrast, what] of each text and each line of a chart, by WCAG 2's formula.
CONTRASTS = """(() => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    const luminance = colour => [0.2126, 0.7152, 0.0722].reduce(
        (sum, weight, index) => sum + weight * linear(channels(colour)[index] / 255), 0.05);
    const behind = e => {
        const colour = getComputedStyle(e).backgroundColor;
        return (channels(colour)[3] ?? 1) === 1 ? colour : behind(e.parentElement);
    };
    const contrast = (e, property) => {
        const ratio = luminance(getComputedStyle(e)[property]) / luminance(behind(e));
        return [Math.max(ratio, 1 / ratio), e.outerHTML.slice(0, 80)];
    };
    const hasText = e => [...e.childNodes].some(node => node.data?.trim());
    return {
        background: luminance(behind(document.body)) - 0.05,
        texts: [...document.querySelectorAll('main *:not(title)')].filter(hasText)
            .map(e => contrast(e, e instanceof SVGElement ? 'fill' : 'color')),
        lines: [...document.querySelectorAll('polyline')].map(e => contrast(e, 'stroke')),
    };
})()"""
SWEEP = ("sweep", "--size=4KiB", "--fidelity=fast", "--out=out.csv", "--report=page.html")


class Dark(ReportTest):
    DARK = True

    def assert_readable(self):
        found = self.page.evaluate(CONTRASTS)
        self.assertEqual(found["background"] < 0.05, self.DARK)
        self.assertGreaterEqual(min(found["texts"])[0], 4.5, min(found["texts"]))
        self.assertEqual([line for line in found["lines"] if line[0] < 2], [])

    def test_the_report(self):
        faults = ("--set=fault.bit_flip=100%", "--set=cluster.nodes=2")
        self.rc1000("run", "--size=64KiB", *faults, "--trace=run.db")
        page = self.open()
        page.click(page.point("#diagnostics button"))
        self.assert_readable()

    def test_the_sweep(self):
        self.succeed(*SWEEP, "--vary=seed=1..7", "--vary=fpga.core_clock=50MHz,90MHz")
        self.show()
        self.assert_readable()

    def test_the_page_of_a_grey_image(self):
        self.write("grey.pgm", b"P5 4 4 255 " + bytes(range(16)))
        job = ("image", "--in=grey.pgm", "--out=noise.png", "--pass=pass:x", "--device=cpu")
        self.succeed(*job, "--report=page.html")
        self.show()
        self.assert_readable()

    @slow
    def test_the_published_figures(self):
        self.rc1000("reproduce", "rc1000", "--fidelity=fast", "--out=page.html")
        self.assertTrue(self.show().texts("svg .remark"))
        self.assert_readable()


@slow
class Light(Dark):
    DARK = False


@slow
class ChangeOfTheme(ReportTest):
    """Only Chromium can change the theme of a page that is open."""

    def test_the_canvases_follow_the_theme_and_printing_uses_the_light_one(self):
        self.record("run", "--size=16KiB")
        page = self.open()
        [job] = self.transactions("node0.host.fpga_job", "job")
        canvas, colours = track("node0.host.fpga_job", "job"), []
        for dark, medium in ((False, "screen"), (True, "screen"), (True, "print")):
            self.browser.emulate(dark, medium)
            page.settle()
            self.assertGreater(self.painted(canvas, middle(job), "driver"), 0.5)
            colours.append(self.column(canvas, middle(job)).keys())
        self.assertNotEqual(colours[0], colours[1])
        self.assertEqual(colours[0], colours[2])


class SweepMarks(ReportTest):
    def test_the_fastest_point_within_its_ratings_is_named_circled_and_highlighted(self):
        self.succeed(*SWEEP, "--vary=fpga.core_clock=20MHz,60MHz,40MHz,90MHz")
        rows = list(csv.DictReader(self.read("out.csv").decode().splitlines()))
        rates = [float(row["with_transfers_mibps"]) for row in rows]
        self.assertEqual((max(rates), rows[3]["beyond_rating"]), (rates[3], "design"))
        page = self.show()
        best = f"With transfers: {rates[1]:.1f} Mib/s, at fpga.core_clock=60MHz."
        self.assertEqual(page.texts("#best li")[0], best)
        circled = [title.split(":")[0] for title in page.texts("svg .best title")]
        self.assertEqual(circled, ["fpga.core_clock=60MHz"] * 2)
        page.click(page.point("#best a"))
        self.assertEqual(page.text("tr.marked:target td:first-child"), "60MHz")

        self.succeed(*SWEEP, "--vary=fpga.core_clock=90MHz,95MHz")
        self.assertIn("There is none", self.show().text("main"))
        self.assertEqual(self.page.texts(".best, .marked"), [])

    @slow
    def test_each_line_has_a_marker_of_its_own_which_the_legend_shows(self):
        self.succeed(*SWEEP, "--device=cpu", "--vary=seed=1..10", "--vary=fpga.fifo_depth=2,4")
        page = self.show()
        style = (
            "[getComputedStyle(e).color, "
            "e.querySelector('.marker').getAttribute('d').replace(/^[^m]*/, '')].join(';')"
        )
        keys = page.each("h2:nth-of-type(3) + .legend .series", style)
        self.assertEqual(len({key.split(";")[1] for key in keys}), 10)
        self.assertEqual(len({key.split(";")[0] for key in keys}), 7)
        lines = page.each(".row:nth-of-type(2) figure:first-child svg > .series", style)
        self.assertCountEqual(lines, keys)
