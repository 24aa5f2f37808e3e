"""The pages in Firefox: one short test, and all the Chromium tests as slow tests."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import test_report
import test_report_links
import test_report_navigation
import test_themes
import test_unusual_reports
from firefox import Firefox
from harness import slow
from report_page import DMA, ReportTest, middle, track


class InFirefox:
    BROWSER = Firefox


class Smoke(InFirefox, ReportTest):
    DARK = True

    def test_the_report_draws_and_its_links_keys_and_history_work(self):
        self.record("run", "--size=16KiB", "--set=fault.master_abort=100%", "--set=fault.limit=1")
        [fault] = self.transactions("machine", "diagnostic")
        aborted, retry, download = self.transactions(DMA, "dma")
        page = self.open()
        self.assertEqual(page.each("html", "getComputedStyle(e).colorScheme"), ["dark"])
        self.assertGreater(self.painted(track(DMA, "dma"), middle(download), "download"), 0.5)
        page.click(page.point("#diagnostics button"))
        self.assertEqual(self.selected(), fault["id"])
        page.click_on("#details button", "chain upload")
        page.click_on("#details button", "Close")
        page.press("n")
        self.assertEqual(self.selected(), retry["id"])
        page.go(-2)
        self.assertEqual(self.selected(), aborted["id"])


@slow
class Checks(InFirefox, test_report.Checks):
    pass


@slow
class Figures(InFirefox, test_report.Figures):
    pass


@slow
class Timeline(InFirefox, test_report.Timeline):
    pass


@slow
class Links(InFirefox, test_report_links.Links):
    pass


@slow
class Navigation(InFirefox, test_report_navigation.Navigation):
    pass


@slow
class Dark(InFirefox, test_themes.Dark):
    pass


@slow
class Light(InFirefox, test_themes.Light):
    pass


@slow
class SweepMarks(InFirefox, test_themes.SweepMarks):
    pass


@slow
class UnusualRuns(InFirefox, test_unusual_reports.UnusualRuns):
    pass


@slow
class UntrustedText(InFirefox, test_unusual_reports.UntrustedText):
    # Firefox applies no content policy to a file: URL that a local page loads.
    test_the_content_policy_blocks_a_script_in_the_same_folder = None

    def test_the_content_policy_blocks_a_script_from_a_server(self):
        self.write("served.js", b"")
        handler = functools.partial(SimpleHTTPRequestHandler, directory=self.folder)
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        script = f"http://127.0.0.1:{server.server_port}/served.js"
        self.assertEqual(self.outcome_of_loading(script), "error")


@slow
class Cluster(InFirefox, test_unusual_reports.Cluster):
    pass
