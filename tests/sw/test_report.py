"""`rc1000 trace report`: the page, as a reader sees it in a real browser."""

import contextlib
import json
import os
import re
import shlex
import sqlite3
import subprocess

from browser import CTRL, Browser, Page
from harness import BUILD, CIPHER, LESSON_3, ProgramTest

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

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(Browser())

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
        self.page = Page(self.browser, self.folder / "page.html", **screen)
        self.addCleanup(self.page.close)
        self.addCleanup(self.assert_quiet, self.page)
        return self.page

    def assert_quiet(self, page):
        self.assertEqual(page.errors(), [])
        self.assertEqual(page.requests(), [(self.folder / "page.html").as_uri()])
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
        self.page.mouse("mouseMoved", self.point_at(plot(title), time))
        return [float(text) for text in self.page.texts(f'[data-plot="{title}"] output')]


class Figures(ReportTest):
    def test_the_headlines_equal_the_summary_and_the_bars_share_a_scale(self):
        self.record("compare", "--device", "fpga,gpu,cpu", "--size", "256KiB")
        summary = self.json("trace", "summary", "run.db")
        page = self.open()
        self.assertEqual(page.text("header .command"), summary["command"])
        self.assertIn(f"{summary['transactions']:,} transactions", page.text("header"))
        self.assertEqual(page.texts(".card h3"), ["FPGA aes", "GPU gt555m", "CPU core-i7"])
        scale = None
        for device in summary["devices"]:
            own = f'[data-device="{device["device"]}"]'
            rate, bottleneck, ceiling = page.texts(f".card{own} .figure b")
            self.assertEqual(rate, f"{device['rate_mibps']:.1f} Mib/s")
            self.assertEqual(bottleneck.lower(), device["bottleneck"].lower())
            self.assertEqual(ceiling, f"{device['limits'][0]['ceiling_mibps']:.1f} Mib/s")
            widths = page.each(f".phases{own} span", "e.getBoundingClientRect().width")
            scale = scale or widths[0] / device["phases"][0]["time_ps"]
            for width, phase in zip(widths, device["phases"], strict=True):
                self.assertAlmostEqual(width, scale * phase["time_ps"], delta=1)

    def test_at_the_pins_the_diagram_has_the_design_in_place_of_the_lanes(self):
        self.record("run", "--size", "64KiB", "--fidelity", "pin")
        [device] = self.json("trace", "summary", "run.db")["devices"]
        page = self.open()
        share = page.text('[data-part^="Design"] .share')
        self.assertEqual(share, f"{device['resources'][-1]['utilisation']:.1%}")
        self.assertEqual(page.texts('[data-part^="Core"]'), [])

    def test_the_diagram_gives_each_utilisation_and_frames_the_bottlenecks(self):
        self.record("compare", "--size", "256KiB", "--set", "fpga.memory_clock=10MHz")
        devices = self.json("trace", "summary", "run.db")["devices"]
        page = self.open()
        shorter = {
            "DMA channel 0": "DMA 0",
            "PCIe to the GPU": "PCIe to GPU",
            "PCIe to the host": "PCIe to host",
            "Compute units": "3 compute units",
        }
        for resource in devices[0]["resources"] + devices[1]["resources"]:
            part = f'[data-part="{shorter.get(resource["title"], resource["title"])}"]'
            self.assertEqual(page.text(f"{part} .share"), f"{resource['utilisation']:.1%}")
            level, trough = (
                page.each(f"{part} .{name}", "e.getBBox().width")[0] for name in ("level", "trough")
            )
            self.assertAlmostEqual(level / trough, resource["utilisation"], places=3)

        def framed(style):
            parts = page.each("[data-part]", "[e.dataset.part, e.getBoundingClientRect().toJSON()]")
            return [
                name
                for frame in page.each(f"svg .{style} rect", "e.getBoundingClientRect().toJSON()")
                for name, box in parts
                if frame["left"] < box["left"] < frame["right"]
                and frame["top"] < box["top"] < frame["bottom"]
            ]

        self.assertEqual(framed("bottleneck"), ["PCI bus", "3 compute units"])
        self.assertEqual(framed("limit"), ["Bank 0", "Bank 1", "Bank 2", "Bank 3"])

    def test_the_plots_draw_and_read_out_what_arithmetic_expects(self):
        self.record("run", "--size", "1MiB", "--set", "fpga.memory_clock=10MHz")
        self.open()
        upload = self.transactions(DMA, "dma")[0]
        run = middle(self.transactions(f"{LANE}0", "lane")[0])

        megabytes_per_second = 2**20 / (upload["end_ps"] - upload["start_ps"]) * 1e6
        to_device, to_host = self.readings("PCI bandwidth", middle(upload))
        self.assertAlmostEqual(to_device, megabytes_per_second, delta=1.5)
        self.assertEqual(to_host, 0)
        self.assertGreater(self.painted(plot("PCI bandwidth"), middle(upload), "upload"), 0)

        # A bank feeds a block in 8 clocks of 10 MHz, and a core takes 33 of 70 MHz over it.
        share = (33 / 70) / (8 / 10)
        busy, starved, _ = self.readings("Core time", run)
        self.assertAlmostEqual(busy, 100 * share, delta=1)
        self.assertAlmostEqual(starved, 100 * (1 - share), delta=1)
        green, yellow = (self.painted(plot("Core time"), run, c) for c in ("processing", "starved"))
        self.assertAlmostEqual(green / (green + yellow), share, delta=0.03)
        self.assertEqual(self.painted(plot("Core time"), middle(upload), "processing"), 0)

    def test_a_deep_fifo_before_a_slow_core_is_plotted_nearly_full(self):
        self.record("run", "--size", "1MiB", "--set", "fpga.fifo_depth=16")
        page = self.open()
        self.assertEqual(page.texts('[data-plot="FIFO level"] .axis span'), ["16", "8", "0"])
        run = middle(self.transactions(f"{LANE}0", "lane")[0])
        to_core, from_core = self.readings("FIFO level", run)
        self.assertTrue(15 <= to_core <= 16 and 0 < from_core < 1, (to_core, from_core))
        self.assertGreater(self.painted(plot("FIFO level"), run, "upload"), 0)

    def test_choosing_a_lane_plots_that_lane_and_not_the_mean(self):
        self.record("run", "--size", "1MiB")
        busy = "SELECT id FROM counters WHERE component = ? AND name = 'core_busy'"
        self.sql(f"DELETE FROM samples WHERE counter = ({busy})", f"{LANE}0")
        page = self.open()
        run = middle(self.transactions(f"{LANE}0", "lane")[0])
        self.assertEqual(self.readings("Core time", run)[0], 75)
        page.each("#plots select", "e.focus()")
        page.call(
            "Input.dispatchKeyEvent", type="keyDown", windowsVirtualKeyCode=40, key="ArrowDown"
        )
        self.assertEqual(self.readings("Core time", run)[0], 0)

    def test_changed_settings_come_first_and_the_rest_are_folded(self):
        self.record("run", "--size", "16", "--set", "fpga.fifo_depth=8")
        page = self.open()
        self.assertEqual(page.texts("#settings > ul li"), ["fpga.fifo_depth = 8"])
        self.assertIn("seed = 1", page.texts("#settings details:not([open]) li"))


class Timeline(ReportTest):
    def setUp(self):
        super().setUp()
        self.record("run", "--size", "16KiB", "--trace-detail")
        self.canvas = track(DMA, "descriptor")
        self.descriptors = self.transactions(DMA, "descriptor")

    def test_it_opens_on_the_job_with_its_tracks_from_host_to_cores(self):
        page = self.open()
        (job,) = self.transactions("node0.host.fpga_job", "job")
        start, end = self.view()
        self.assertTrue(start <= job["start_ps"] and job["end_ps"] <= end)
        self.assertLess(end - start, 1.1 * (job["end_ps"] - job["start_ps"]))
        wanted = ["Main thread", "PCI bursts", "DMA 0", "Bank 0 owner", "Core 0", "Core 3"]
        titles = page.texts("[data-track] .label")
        self.assertEqual([title for title in titles if title in wanted], wanted)
        self.assertEqual(len(titles), len(self.sql("SELECT DISTINCT track FROM records")))
        first, last = middle(self.descriptors[0]), middle(self.descriptors[-1])
        self.assertGreater(self.painted(self.canvas, first, "upload"), 0.5)
        self.assertGreater(self.painted(self.canvas, last, "download"), 0.5)

    def test_the_wheel_with_ctrl_zooms_about_the_pointer_down_to_nanoseconds(self):
        page = self.open()
        time = middle(self.descriptors[2])
        point = self.point_at(self.canvas, time)
        before = self.length()
        page.wheel(point, -120, CTRL)
        self.assertAlmostEqual(self.length() / before, 0.5, places=3)
        self.assertAlmostEqual(self.point_at(self.canvas, time)["x"], point["x"], delta=2)
        page.wheel(point, -6000, CTRL)
        self.assertEqual(self.length(), 10_000)

    def test_the_wheel_alone_scrolls_the_page(self):
        page = self.open()
        point = page.point(self.canvas)
        before = self.view()
        page.evaluate("window.scrolled = new Promise(r => addEventListener('scroll', r)), 0")
        page.wheel(point, 120)
        self.assertEqual(self.view(), before)
        self.assertEqual(page.evaluate("scrolled.then(event => event.type)"), "scroll")

    def test_a_drag_pans_and_selects_nothing(self):
        page = self.open()
        start, end = self.view()
        page.drag(page.point(self.canvas, 0.1), page.point(self.canvas, 0.6))
        self.assertAlmostEqual((start - self.view()[0]) / (end - start), 0.5, places=2)
        self.assertNotIn("Id", self.details())

    def test_buttons_and_keys_move_the_view_and_the_selection(self):
        page = self.open()
        opening = self.view()
        page.click(page.point('[title="Zoom in"]'))
        self.assertAlmostEqual(self.length(), (opening[1] - opening[0]) / 2, delta=2000)
        start = self.view()[0]
        page.press("ArrowRight")
        self.assertGreater(self.view()[0], start)
        page.press("0")
        end = self.json("trace", "summary", "run.db")["end_ps"]
        self.assertEqual(self.view(), [0, end // 1000 * 1000])
        page.press("1")
        self.assertEqual(self.view(), opening)
        page.click(self.point_at(self.canvas, middle(self.descriptors[0])))
        page.press("n")
        self.assertEqual(self.details()["Id"], str(self.descriptors[1]["id"]))
        page.press("k")
        self.assertEqual(self.details()["Id"], str(self.descriptors[1]["cause"]))

    def test_a_click_shows_the_transaction_and_leads_to_its_causes_and_back(self):
        page = self.open()
        descriptor = self.descriptors[2]
        page.click(self.point_at(self.canvas, middle(descriptor)))
        self.assertEqual(self.details()["Id"], str(descriptor["id"]))
        self.assertEqual(self.details()["Address"], f"{descriptor['address']:#010x}")
        causes = page.texts('[data-list="Causes"] li button')
        self.assertEqual(causes[-2:], ["DMACSR0 write", "chain upload"])

        page.click(page.point('[data-list="Causes"] li:last-child button'))
        self.assertEqual(self.details()["Id"], str(descriptor["cause"]))
        self.assertIn("descriptor upload", page.texts('[data-list="Effects"] button'))
        page.click(page.point('[data-list="Causes"] li:last-child button'))
        self.assertEqual(self.details()["Component"], PLX)
        cells = page.texts("#details td")
        self.assertEqual(dict(zip(cells[::2], cells[1::2], strict=True))["START"], "1")

    def test_a_long_list_of_effects_grows_on_request(self):
        page = self.open()
        descriptor = self.descriptors[0]
        effects = len(self.sql("SELECT id FROM records WHERE cause = ?", descriptor["id"]))
        page.click(self.point_at(self.canvas, middle(descriptor)))
        first = len(page.texts('[data-list="Effects"] li'))
        self.assertEqual(page.text('[data-list="Effects"] > button'), f"and {effects - first} more")
        page.click(page.point('[data-list="Effects"] > button'))
        self.assertGreater(len(page.texts('[data-list="Effects"] li')), first)

    def test_an_instant_can_be_clicked_from_beside_it(self):
        page = self.open()
        canvas, write = track(PLX, "register"), self.transactions(PLX, "register")[8]
        self.assertEqual(write["start_ps"], write["end_ps"])
        self.zoom_in_on(canvas, write["start_ps"], 2_000_000)
        point = self.point_at(canvas, write["start_ps"])
        page.click({**point, "x": point["x"] + 2})
        self.assertEqual(self.details()["Id"], str(write["id"]))

    def test_transactions_that_overlap_can_each_be_clicked(self):
        page = self.open()
        fifo = f"{LANE}0.to_core"
        canvas, crossings = track(fifo, "crossing"), self.transactions(fifo, "crossing")
        time = crossings[100]["end_ps"] - 200_000
        waiting = {str(c["id"]) for c in crossings if c["start_ps"] <= time <= c["end_ps"]}
        self.assertGreater(len(waiting), 2)
        self.zoom_in_on(canvas, time, 10_000_000)
        point, found = self.point_at(canvas, time), set()
        for offset in (-12, -4, 4, 12):
            page.click({**point, "y": point["y"] + offset})
            found.add(self.details()["Id"])
        self.assertLessEqual(waiting, found)

    def test_a_page_of_part_of_the_run_says_so_and_stays_within_it(self):
        page = self.open("--time", "38300us..38400us")
        self.assertIn("cover 38300.000 us to 38400.000 us", page.text("#timeline"))
        page.wheel(page.point(self.canvas), 600, CTRL)
        self.assertEqual(self.view(), [38_300_000_000, 38_400_000_000])

    def test_a_narrow_dense_screen_gets_every_pixel_and_no_sideways_scrolling(self):
        page = self.open(width=400, density=2)
        self.assertEqual(set(page.each("canvas", "e.width / e.clientWidth")), {2})
        self.assertEqual(page.each("html", "e.scrollWidth - e.clientWidth"), [0])


class UnusualRuns(ReportTest):
    def test_a_diagnostic_is_listed_and_leads_to_its_place_in_the_timeline(self):
        self.record("run", "--size", "4KiB", "--set", "fpga.core_clock=90MHz")
        (warning,) = self.json("trace", "summary", "run.db")["diagnostics"]
        page = self.open()
        self.assertIn(warning["details"]["message"], page.text("#diagnostics"))
        page.wheel(page.point(track(DMA, "dma"), 0.01), -1200, CTRL)
        self.assertLess(self.view()[1], warning["start_ps"])
        page.click(page.point("#diagnostics button"))
        self.assertEqual(self.details()["Id"], str(warning["id"]))
        canvas = track("machine", "diagnostic")
        self.assertGreater(self.painted(canvas, warning["start_ps"], "alert"), 0.5)

    def test_a_failed_run_says_so_before_its_figures(self):
        design = BUILD / "tests/designs/not_aes.so"
        result = self.rc1000("run", "--size", "4KiB", "--design", design, "--trace", "run.db")
        self.assertEqual(result.returncode, 1)
        page = self.open()
        self.assertIn("The run failed", page.text("header"))
        self.assertEqual(page.each("section", "e.id")[:2], ["diagnostics", "results"])
        self.assertIn("output-mismatch", page.text("#diagnostics"))

    def test_a_call_that_a_crash_cut_short_is_drawn_to_the_end_and_says_so(self):
        self.record("run", "--size", "4KiB")
        self.sql("UPDATE run SET value = 'unclosed' WHERE key = 'state'")
        self.sql("UPDATE records SET end_ps = NULL WHERE name = 'rc1000_thread_join'")
        page = self.open()
        self.assertIn("The program crashed", page.text("header"))
        page.click(page.point("#unfinished button"))
        self.assertEqual(page.text("#details h3"), "rc1000_thread_join (unfinished)")
        page.press("z")
        end = self.json("trace", "summary", "run.db")["end_ps"]
        self.assertEqual(self.view()[1], end // 1000 * 1000)

    def test_an_empty_job_has_no_rate_and_no_bottleneck(self):
        self.record("run", "--size", "0")
        page = self.open()
        self.assertIn("no rate", page.text(".card"))
        self.assertEqual(page.texts(".figure, .bottleneck, #lanes"), [])

    def test_a_job_on_the_cpu_has_no_board_and_says_why_it_has_no_plots(self):
        self.record("run", "--size", "4KiB", "--device", "cpu")
        page = self.open()
        self.assertEqual(page.texts("#board, #resources, .plot"), [])
        self.assertIn("No bus, bank or core worked", page.text("#plots"))

    def test_a_trace_of_register_accesses_alone_opens_after_the_configuration(self):
        subprocess.run(
            [LESSON_3],
            cwd=self.folder,
            env={**os.environ, "RC1000_TRACE": "run.db"},
            capture_output=True,
            check=True,
        )
        self.sql("DELETE FROM records WHERE track IN (SELECT id FROM tracks WHERE kind = 'lane')")
        page = self.open()
        self.assertIn("No device moved or processed any data", page.text("#results"))
        (configuration,) = self.transactions("node0.board.fpga", "configuration")
        self.assertAlmostEqual(self.view()[0], configuration["end_ps"], delta=1000)
        access = self.transactions("node0.board.control", "register")[40]
        page.click(self.point_at(track("node0.board.control", "register"), access["start_ps"]))
        self.assertEqual(self.details()["Id"], str(access["id"]))

    def test_a_trace_with_nothing_in_it_says_so(self):
        self.record("run", "--size", "0")
        self.sql("DELETE FROM records")
        self.sql("DELETE FROM samples")
        self.assertIn("Nothing was recorded", self.open().text("#timeline"))

    def test_a_million_transactions_give_a_small_page_that_zooms_and_answers_clicks(self):
        name = "it's big.db"
        self.record("run", "--size", "3MiB", "--trace-detail", trace=name)
        (self.folder / "run.db").symlink_to(name)
        page = self.open(trace=name)
        self.assertGreater(self.sql("SELECT count(*) FROM records")[0][0], 1_000_000)
        self.assertLess(len(self.read("page.html")), 15_000_000)

        descriptor = self.transactions(DMA, "descriptor")[500]
        self.zoom_in_on(track(DMA, "descriptor"), middle(descriptor), 1_000_000_000)
        page.click(self.point_at(track(DMA, "descriptor"), middle(descriptor)))
        self.assertEqual(self.details()["Id"], str(descriptor["id"]))

        page.click(self.point_at(track("node0.pci", "burst"), middle(descriptor)))
        count = int(page.text("#details h3").removesuffix(" transactions"))
        listing, narrowing = (shlex.split(text)[1:] for text in page.texts("#details .command"))
        listed = self.succeed(*listing).stdout.decode().count(" burst ")
        # The window is rounded outwards, so it may touch a neighbour at each end.
        self.assertIn(listed, range(count, count + 3))
        narrow = self.open(*narrowing[3:], trace=narrowing[2])
        narrow.click(narrow.point(track("node0.pci", "burst")))
        self.assertEqual(self.details()["Kind"], "burst")
        self.assertIn("Id", self.details())


class HostileText(ReportTest):
    # The slash makes a folder and a file of it.
    NAME = "<!--<script></script><img src=x onerror=console.error(1)>'\"&amp;"

    def assert_no_markup(self):
        self.assertEqual(self.page.each("img, script", "e.tagName"), ["SCRIPT", "SCRIPT"])

    def test_file_names_stay_text(self):
        (self.folder / self.NAME).parent.mkdir()
        self.write(self.NAME, bytes(100))
        trace = f"{self.NAME}.db"
        self.record("run", "--in", self.NAME, "--out", "out", *CIPHER, trace=trace)
        page = self.open(trace=trace)
        self.assertEqual(page.text("h1 small"), trace)
        self.assertIn(trace, page.text("title"))
        self.assertIn(self.NAME, shlex.split(page.text("header .command")))
        self.assert_no_markup()

    def test_whatever_else_a_trace_holds_stays_text(self):
        self.record("run", "--size", "4KiB", "--set", "fpga.core_clock=90MHz")
        details = {self.NAME: self.NAME, "message": self.NAME, "fields": {self.NAME: 1}}
        self.sql(
            "UPDATE records SET name = ?1, action = ?1, details = ?2 WHERE action = 'warning'",
            self.NAME,
            json.dumps(details),
        )
        self.sql("UPDATE tracks SET component = ?1, kind = ?1 WHERE kind = 'mapping'", self.NAME)
        self.sql("UPDATE settings SET value = ? WHERE key LIKE 'fpga.%'", self.NAME)
        self.sql("UPDATE records SET name = ? WHERE name = 'aes'", self.NAME)
        page = self.open()
        page.click(page.point("#diagnostics button"))
        for part in ("#results", "#board", ".strips", "#details", "#diagnostics", "#settings"):
            self.assertIn(self.NAME, page.text(part))
        self.assert_no_markup()

    def test_the_content_policy_refuses_to_load_even_a_file_beside_it(self):
        self.record("run", "--size", "0")
        self.succeed("trace", "report", "run.db", "--out", "page.html")
        self.write("beside.js", b"")
        page = Page(self.browser, self.folder / "page.html")
        self.addCleanup(page.close)
        outcome = page.evaluate("""new Promise(done => {
            const script = Object.assign(document.createElement('script'), {src: 'beside.js'});
            script.onload = script.onerror = event => done(event.type);
            document.body.append(script);
        })""")
        self.assertEqual(outcome, "error")


class Cluster(ReportTest):
    def test_each_node_has_a_row_in_which_its_phases_follow_each_other(self):
        self.record(
            "run",
            "--device=gpu",
            "--size=3MiB",
            "--set=cluster.nodes=3",
            "--set=network.profile=10gbe",
        )
        self.open()
        self.assertEqual(self.page.texts("#nodes tbody td:nth-child(3)"), ["1 MiB"] * 3)
        for row in (1, 2, 3):
            marks = self.page.each(f"#nodes tbody tr:nth-child({row}) .marks i", "e.title")
            phases = list(dict.fromkeys(mark.split()[0] for mark in marks))
            self.assertEqual(phases, ["Scatter", "Upload", "Processing", "Download", "Gather"])
        self.assertEqual(
            self.page.texts("#timeline summary"),
            ["Host", "Network", "PCI and PLX 9080", "GPU", "Node 1", "Node 2"],
        )
        self.assertIn("Node 0's link", self.page.text("#plots"))
