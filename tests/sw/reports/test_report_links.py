"""The report's links: from diagnostics and table entries to the timeline."""

import shutil

from fault_runs import SITES, job_with
from harness import ROOT, slow
from report_page import LANE, ReportTest

WAIT = "Wait: rc1000_irq_sleep"
UPLOAD = ["descriptor upload", "chain upload"]
RETRY = "Next DMA: chain upload"
FAILED_MESSAGE = (["rc1000_send"], ["Failed call: rc1000_send", "Failed call: rc1000_receive"])
# What each fault affects and what follows it, given how the shipped drivers recover.
LINKS = {
    "retry_storm": (UPLOAD, ["Interrupt: DMA0", WAIT]),
    "master_abort": (UPLOAD, ["Interrupt: PCI_ABORT", WAIT, RETRY]),
    "target_abort": (UPLOAD, ["Interrupt: PCI_ABORT", WAIT, RETRY]),
    "parity_error": (UPLOAD, ["Interrupt: DMA0", WAIT, RETRY]),
    "dma_stall": (UPLOAD, ["Diagnostic: timeout warning", "Interrupt: DMA0", WAIT, RETRY]),
    "late_interrupt": (["chain upload"], ["Interrupt: DMA0", WAIT]),
    "lost_interrupt": (["chain upload"], [WAIT, "Next read: INTCSR read"]),
    "spurious_interrupt": (["spurious"], ["Access that ended it: FPGA_STATE read"]),
    "slow_grant": (["host"], ["Use of the bank: descriptor upload"]),
    "bit_flip": (["FPGA"], ["Read by: run", "Diagnostic: output-mismatch error"]),
    "surprise_removal": (["rc1000_write"], ["Failed call: rc1000_read"]),
    "gpu_watchdog": (
        ["AES_CTR"],
        ["Interrupt: FAULT", WAIT, "Reset: RESET write", "Next launch: AES_CTR"],
    ),
    "node_failure": FAILED_MESSAGE,
    "link_failure": FAILED_MESSAGE,
}
FIRST_DIAGNOSTIC = "#diagnostics button"


class Links(ReportTest):
    def labels(self, title):
        without_place = "e.textContent.replace(e.lastChild.textContent, '').trim()"
        return self.page.each(f'[data-list="{title}"] li', without_place)

    def marked_track(self):
        """The track that a link has highlighted, which must be in the viewport."""
        [(name, top, bottom)] = self.page.each(
            ".strip.marked",
            "[e.dataset.track, e.getBoundingClientRect().top, e.getBoundingClientRect().bottom]",
        )
        self.assertTrue(0 <= top < bottom <= self.page.evaluate("innerHeight"), (top, bottom))
        return name

    def test_a_fault_on_a_cluster_links_to_its_node_its_dma_and_its_interrupt_and_back(self):
        self.record(*job_with("master_abort"))
        [fault] = self.transactions("machine", "diagnostic")
        aborted, retry, _ = self.transactions("node2.board.plx.dma0", "dma")
        [interrupt] = self.sql("SELECT id FROM records WHERE name = 'PCI_ABORT'")
        [wait] = self.sql("SELECT id FROM records WHERE details ->> 'interrupt' = ?", *interrupt)
        page = self.open()
        self.assertIn("Repeated", page.texts("#nodes th"))
        page.click_on("#diagnostics button", "chain upload")
        self.assertEqual(self.selected(), aborted["id"])
        page.click(page.point('[data-list="Diagnostics"] button'))
        self.assertEqual(self.selected(), fault["id"])
        self.assertEqual(self.linked("Affected"), [fault["cause"], aborted["id"]])
        self.assertEqual(self.linked("Followed by"), [interrupt["id"], wait["id"], retry["id"]])
        page.click_on("#details button", "Node 2")
        self.assertRegex(self.marked_track(), r"^node2\.")
        page.click_on("#details button", "node2.board.plx.dma0")
        self.assertEqual(self.marked_track(), "node2.board.plx.dma0 dma")
        page.click_on("#details button", "rc1000_irq_sleep")
        page.click_on("#details dd button", "PCI_ABORT")
        self.assertEqual(self.selected(), interrupt["id"])
        self.assertEqual(self.linked("Ended the wait"), [wait["id"]])

    def assert_links_of(self, *faults):
        for fault in faults:
            with self.subTest(fault):
                self.rc1000(*job_with(fault), "--trace=run.db")
                page = self.open()
                page.click(page.point(FIRST_DIAGNOSTIC))
                self.assertEqual(page.text("#details h3"), f"fault.{fault}")
                self.assertEqual(self.details()["Node"], "Node 2")
                self.assertEqual(
                    (self.labels("Affected"), self.labels("Followed by")), LINKS[fault]
                )
                for number in self.linked("Affected") + self.linked("Followed by"):
                    [row] = self.sql("SELECT * FROM transactions WHERE id = ?", number)
                    if LINKS[fault] is not FAILED_MESSAGE and row["kind"] != "diagnostic":
                        self.assertRegex(row["component"], r"^node2\.")

    def test_a_flipped_bit_and_the_wrong_output_link_to_each_other(self):
        self.assert_links_of("bit_flip")
        self.page.click_on("#details button", "output-mismatch error")
        [job] = self.transactions("node0.host.fpga_job", "job")
        self.assertEqual(self.linked("Affected"), [job["id"]])
        self.assertEqual(self.labels("Diagnostics"), ["fault.bit_flip"])

    @slow
    def test_every_kind_of_fault_links_to_what_it_affected_and_what_followed(self):
        self.assert_links_of(*SITES)

    @slow
    def test_a_fault_links_to_its_descriptor_when_that_track_is_grouped(self):
        faults = ("--set=fault.master_abort=100%", "--set=fault.limit=1")
        self.record("run", "--size=128MiB", "--fidelity=fast", *faults)
        page = self.open()
        self.assertIn("grouped", page.text('[data-track$="dma0 descriptor"] .label'))
        page.click_on("#diagnostics button", "descriptor upload")
        self.assertEqual(self.selected(), self.transactions("machine", "diagnostic")[0]["cause"])

    @slow
    def test_of_many_faults_the_first_are_listed_and_no_error_is_left_out(self):
        faults = ("--set=fault.retry_storm=100%", "--set=fault.bit_flip=100%")
        self.rc1000("run", "--size=512KiB", "--fidelity=fast", *faults, "--trace=run.db")
        diagnostics = self.transactions("machine", "diagnostic")
        page = self.open()
        names = "#diagnostics td:nth-child(3)"
        self.assertEqual(page.texts(names), ["fault-injected"] * 100 + ["output-mismatch"])
        page.click_on("#diagnostics button", f"List all {len(diagnostics) - 1} injected faults")
        self.assertEqual(page.texts(names), [row["name"] for row in diagnostics])

    @slow
    def test_a_dma_fault_whose_interrupt_is_lost_links_to_that_fault(self):
        self.record(*job_with("master_abort"), "--set=fault.lost_interrupt=100%")
        page = self.open()
        page.click(page.point(FIRST_DIAGNOSTIC))
        followed = ["Lost interrupt: fault.lost_interrupt", WAIT, RETRY]
        self.assertEqual(self.labels("Followed by"), followed)

    def test_a_fault_of_the_first_release_is_shown_and_says_why_it_has_no_links(self):
        shutil.copy(ROOT / "tests/released/0.1.0/run.db", self.folder)
        page = self.open()
        faults = self.transactions("machine", "diagnostic")
        self.assertEqual(len(page.texts("#diagnostics tbody tr")), len(faults))
        page.click(page.point(FIRST_DIAGNOSTIC))
        self.assertEqual(self.selected(), faults[0]["id"])
        self.assertIn("does not say what the fault affected", page.text("#details"))

    def test_the_first_stall_and_the_parts_and_phases_link_to_the_timeline(self):
        self.record("run", "--size=64KiB", "--set=sram.access_cycles=2")
        stall = self.json("trace", "summary", "run.db")["devices"][0]["lanes"][1]["first_stall_ps"]
        page = self.open()
        link = "#lanes tr:nth-child(2) td:last-child button"
        page.click(page.point(link))
        self.assertEqual(self.selected(), self.transactions(f"{LANE}1", "lane")[0]["id"])
        self.assertAlmostEqual(sum(self.view()) / 2, stall, delta=1000)
        self.assertLess(self.length(), 10_000_000)
        self.assertEqual(self.details()["First stall"], page.text(link))

        page.click_on(".card button", "Download")
        self.assertEqual(page.text("#details h3"), "descriptor download")
        page.click(page.point('[data-part="Bank 2"]'))
        self.assertEqual(self.marked_track(), "node0.board.bank2 handover")
        page.click_on("#resources button", "PCI bus")
        self.assertEqual(self.marked_track(), "node0.board.plx.dma0 dma")
        unlinked = ":is(#resources td:nth-child(2), #lanes td:first-child):not(:has(button))"
        self.assertEqual(page.texts(unlinked), [])
