"""`rc1000 trace report`: the page, as a reader sees it in a real browser."""

import re

from browser import CTRL
from report_page import DMA, LANE, PLX, ReportTest, middle, plot, track


class Checks(ReportTest):
    def test_the_browser_has_the_screen_that_is_set_and_reports_a_pages_errors(self):
        script = "<script>console.log('logged'); missing()</script>"
        self.write("page.html", f"<!doctype html><meta charset=utf-8><main>{script}".encode())
        page = self.show(width=400, height=700, density=2)
        self.assertEqual(
            page.evaluate("[innerWidth, innerHeight, devicePixelRatio]"), [400, 700, 2]
        )
        self.assertRegex(str(self.browser.errors()), "logged.*missing is not defined")


class Figures(ReportTest):
    def test_the_headlines_equal_the_summary_and_the_bars_share_a_scale(self):
        self.record("compare", "--device", "fpga,gpu,cpu", "--size", "256KiB")
        summary = self.json("trace", "summary", "run.db")
        page = self.open()
        self.assertEqual(page.text("header .command"), summary["command"] + " --trace rerun.db")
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

    def test_every_figure_matches_the_summary_and_the_bottleneck_has_one_share(self):
        # Register accesses are a large part of this small job's bus time. Its size is 1.125 KiB,
        # which JavaScript's toFixed() would round up and the summary rounds down.
        faults = ("--set=fault.parity_error=100%", "--set=fault.limit=1")
        self.record("compare", "--size=1152", "--set=pci.clock=2MHz", *faults)
        text = self.shell("rc1000 trace summary run.db")
        lines = [re.split(r"  +", line) for line in text.splitlines()]
        page = self.open()
        cells = "[...e.cells].map(cell => cell.textContent).filter(Boolean)"
        for row in page.each(".card tbody tr", cells):
            self.assertIn(row, lines)
        for row in page.each("#resources tbody tr", cells):
            self.assertIn(row[row[0] in ("FPGA", "GPU") :], lines)
        self.assertIn(page.text(".card .note"), text)
        work, busy = page.texts('.card[data-device="fpga"] .figure > :last-child')[:2]
        self.assertRegex(work, r"^1\.12 KiB in ")
        self.assertIn(work, text)
        share = page.text('[data-part="PCI bus"] .share')
        self.assertEqual(busy, f"busy for {share} of the time")
        self.assertIn(f"the PCI bus, {busy}", text)

    def test_a_link_that_is_the_bottleneck_has_the_share_of_its_two_directions(self):
        job = ("run", "--device=gpu", "--size=64KiB", "--fidelity=fast")
        for setting, link in (
            ("cluster.nodes=2", "network"),
            ("gpu.link_bandwidth=10MB/s", "PCIe link"),
        ):
            self.record(*job, "--set", setting)
            [device] = self.json("trace", "summary", "run.db")["devices"]
            ways = [
                r["utilisation"] for r in device["resources"] if re.search(r"\.to_", r["component"])
            ]
            self.assertEqual(device["bottleneck"], link)
            self.assertAlmostEqual(device["bottleneck_utilisation"], sum(ways[-2:]))

    def test_at_pin_fidelity_the_diagram_has_the_design_in_place_of_the_lanes(self):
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

    def test_the_plots_draw_and_show_the_calculated_values(self):
        self.record("run", "--size", "1MiB", "--set", "fpga.memory_clock=10MHz")
        self.open()
        upload = self.transactions(DMA, "dma")[0]
        run = middle(self.transactions(f"{LANE}0", "lane")[0])

        megabytes_per_second = 2**20 / (upload["end_ps"] - upload["start_ps"]) * 1e6
        to_device, to_host = self.readings("PCI bandwidth", middle(upload))
        self.assertAlmostEqual(to_device, megabytes_per_second, delta=1.5)
        self.assertEqual(to_host, 0)
        self.assertGreater(self.painted(plot("PCI bandwidth"), middle(upload), "upload"), 0)

        # A bank feeds a block in 8 clocks of 10 MHz, and a core takes 33 clocks of 70 MHz.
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
        page.press("ArrowDown")
        self.assertEqual(self.readings("Core time", run)[0], 0)

    def test_changed_settings_come_first_and_the_rest_are_collapsed(self):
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

    def test_its_command_records_the_same_trace_again(self):
        self.shell(self.open().text("header .command"))
        first, again = (self.json("trace", "summary", name) for name in ("run.db", "rerun.db"))
        self.assertEqual(again["transactions"], first["transactions"])
        self.assertTrue(self.json("trace", "list", "rerun.db", "--kind=block")["transactions"])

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

    def test_a_click_shows_the_transaction_and_links_to_its_causes_and_back(self):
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

    def test_an_instant_is_selected_by_a_click_next_to_it(self):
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

    def test_a_page_of_part_of_the_run_shows_its_range_and_stays_within_it(self):
        page = self.open("--time", "38300us..38400us")
        self.assertIn("cover 38300.000 us to 38400.000 us", page.text("#timeline"))
        page.wheel(page.point(self.canvas), 600, CTRL)
        self.assertEqual(self.view(), [38_300_000_000, 38_400_000_000])

    def test_a_narrow_high_density_screen_has_full_resolution_and_no_horizontal_scrolling(self):
        page = self.open(width=400, density=2)
        self.assertEqual(set(page.each("canvas", "e.width / e.clientWidth")), {2})
        self.assertEqual(page.each("html", "e.scrollWidth - e.clientWidth"), [0])
