"""The report of several cards, and of a user's device."""

import device_runs as runs
from report_page import ReportTest, middle, track


class Devices(ReportTest):
    def test_each_card_has_its_own_results_and_tracks_and_all_share_one_bus(self):
        runs.record(self, runs.upload_to_every_card, "pci.cards=2")
        page = self.open()
        titles = [title.removesuffix(" no design") for title in page.texts(".card h3")]
        self.assertEqual(titles, ["2 cards together", "Card 0", "Card 1"])
        self.assertEqual(page.texts("#timeline summary"), ["Host", "Card 0", "Card 1", "GPU"])
        self.assertEqual(len(page.texts('[data-part="PCI bus"]')), 1)
        self.assertEqual(page.texts('svg [data-device="cards"] .bottleneck'), ["Bottleneck"])
        page.click(page.point('svg [data-device="fpga1"] [data-part="DMA 0"]'))
        marked = page.each(".strip.marked", "e.dataset.track")
        self.assertEqual(marked, ["node0.board1.plx.dma0 dma"])

    def test_a_users_device_has_its_tracks_with_field_names_and_no_word_of_a_cipher(self):
        runs.record(self, runs.use_dma_and_interrupts, runs.USER_DEVICE)
        page = self.open()
        self.assertIn("Device test_device", page.texts("#timeline summary"))
        for part in ("#results", "#board", ".strips", "#resources", "#io"):
            self.assertNotRegex(page.text(part), r"(?i)\b(aes|keys?|blocks?|lanes?|cores?)\b")
        accesses = self.transactions("node0.test_device", "register")
        read = next(each for each in accesses if each["action"] == "read")
        canvas = track("node0.test_device", "register")
        page = self.open("--time", f"{read['start_ps'] // 1000 - 100}ns+200ns")
        page.click(self.point_at(canvas, middle(read)))
        self.assertEqual(self.selected(), read["id"])
        self.assertIn("FAILED", page.texts("#details td"))
