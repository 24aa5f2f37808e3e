"""Traces of several cards, of a user's device, and of programs that run no cipher."""

import device_runs as runs
from device_runs import PAGE, SIZE, USER_DEVICE
from harness import BLUR, BLUR_HOST, BUILD, ProgramTest

CIPHER_WORDS = r"(?i)\b(aes|keys?|blocks?|lanes?|cores?)\b"


class DeviceTraceTest(ProgramTest):
    def summary(self, program, settings):
        runs.record(self, program, settings)
        return self.json("trace", "summary", "run.db")

    def text(self, *arguments):
        return self.succeed("trace", *arguments).stdout.decode()

    def assert_no_cipher(self):
        # The first line has the program's path.
        self.assertNotRegex(self.text("summary", "run.db").split("\n", 1)[1], CIPHER_WORDS)
        self.assertNotRegex(self.text("diff", "run.db", "run.db"), CIPHER_WORDS)


class Cards(DeviceTraceTest):
    def test_cards_that_upload_together_are_limited_by_their_shared_bus(self):
        alone = self.summary(runs.upload_to_every_card, "pci.cards=1")
        self.assertIsNone(alone["cards"])
        ceiling = alone["devices"][0]["limits"][0]["ceiling_mibps"]
        (self.folder / "run.db").rename(self.folder / "alone.db")

        summary = self.summary(runs.upload_to_every_card, "pci.cards=3")
        together = summary["cards"]
        self.assertEqual((together["bytes"], together["bottleneck"]), (3 * SIZE, "PCI bus"))
        self.assertAlmostEqual(together["limits"][0]["ceiling_mibps"] / ceiling, 1, delta=0.05)
        self.assertEqual(
            [each["device"] for each in summary["devices"]], ["fpga", "fpga1", "fpga2"]
        )
        for card, io in zip(summary["devices"], summary["io"], strict=True):
            self.assertEqual((card["bytes"], card["bottleneck"]), (SIZE, "PCI bus"))
            self.assertAlmostEqual(card["limits"][0]["ceiling_mibps"] / ceiling, 1 / 3, delta=0.03)
            self.assertAlmostEqual(io["bus_share"], 1 / 3, delta=0.001)
        self.assertRegex(self.text("summary", "run.db"), "3 cards together.*\nBottleneck: the PCI")
        self.assertIn("All cards", self.text("diff", "alone.db", "run.db"))
        self.assert_no_cipher()

    def test_multi_card_job_is_summarised_and_bytes_are_followed_to_cards(self):
        job = ("run", "--size=256KiB", "--fidelity=fast", "--set=pci.cards=2", "--trace=run.db")
        [result] = self.json(*job)["devices"]
        summary = self.json("trace", "summary", "run.db")
        together = summary["cards"]
        self.assertEqual((together["bytes"], together["bottleneck"]), (256 << 10, "PCI bus"))
        self.assertAlmostEqual(
            (together["end_ps"] - together["start_ps"]) / 1e12, result["total_s"]
        )
        self.assertEqual([card["bytes"] for card in summary["devices"]], [128 << 10] * 2)
        for offset, card in (((128 << 10) - 1, "fpga"), (128 << 10, "fpga1")):
            [journey] = self.json("trace", "list", "run.db", f"--follow={offset}")["journeys"]
            self.assertEqual(journey["device"], card)
        self.assertEqual(journey["local_address"], 0)

    def test_a_peer_to_peer_transfer_is_counted_for_both_cards_and_not_for_the_host(self):
        first, second = self.summary(runs.copy_between_cards, "pci.cards=2")["io"]
        ways = ("dma_from_host", "dma_to_host", "dma_from_devices", "dma_to_devices", "sram_reads")
        self.assertEqual([first[way]["bytes"] for way in ways], [SIZE, 0, 0, SIZE, 0])
        self.assertEqual([second[way]["bytes"] for way in ways], [0, 0, SIZE, 0, 12])
        self.assertEqual((first["interrupts"], second["interrupts"]), (2, 0))

    def test_the_waveform_layout_names_the_card_of_each_group(self):
        runs.record(self, runs.upload_to_every_card, "pci.cards=2", RC1000_WAVE="run.fst")
        titles = self.read("run.gtkw").decode().splitlines()
        for title in ("-board.dma0", "-board1.dma0", "-pci"):
            self.assertEqual(titles.count(title), 2, title)  # a group's start and its end


class UsersDevice(DeviceTraceTest):
    def test_summary_includes_device_dma_interrupts_and_registers(self):
        summary = self.summary(runs.use_dma_and_interrupts, USER_DEVICE)
        [io], [device] = summary["io"], summary["devices"]
        self.assertEqual((io["register_reads"]["count"], io["register_writes"]["count"]), (3, 8))
        self.assertEqual((io["dma_from_host"]["bytes"], io["dma_to_host"]["bytes"]), (PAGE, PAGE))
        used = [(each["name"], each["reads"], each["writes"]) for each in io["registers"]]
        self.assertEqual(used[:2], [("STATUS", 3, 3), ("COMMAND", 0, 3)])
        self.assertEqual((device["device"], device["bottleneck"]), ("test_device", "device"))
        self.assertAlmostEqual(device["limits"][0]["busy_ps"], 20e9, delta=1e6)
        self.assertEqual(summary["calls"][0]["function"], "rc1000_irq_wait")
        self.assert_no_cipher()

    def test_the_interrupt_latency_is_that_of_the_host(self):
        settings = f"{USER_DEVICE},host.interrupt_latency=9us"
        [io] = self.summary(runs.use_dma_and_interrupts, settings)["io"]
        self.assertEqual((io["interrupts"], io["interrupt_latency"]["count"]), (3, 3))
        self.assertAlmostEqual(io["interrupt_latency"]["mean_ps"], 9e6, delta=1e5)

    def test_follow_option_lists_device_dma_transfers(self):
        runs.record(self, runs.use_dma_and_interrupts, USER_DEVICE)
        [journey] = self.json("trace", "list", "run.db", "--follow=100")["journeys"]
        transfers = [step["action"] for step in journey["transactions"] if step["kind"] == "dma"]
        self.assertEqual((journey["device"], transfers), ("test_device", ["upload", "download"]))
        self.assertNotRegex(self.text("list", "run.db", "--follow=100"), CIPHER_WORDS)

    def test_registers_with_no_map_are_named_by_their_offsets(self):
        summary = self.summary(runs.use_registers_with_no_map, USER_DEVICE)
        [io] = summary["io"]
        self.assertEqual(summary["devices"], [])
        self.assertEqual([each["name"] for each in io["registers"]], ["BAR2+0x10", "BAR2+0x20"])
        self.assertEqual((io["register_writes"]["bytes"], io["register_reads"]["bytes"]), (20, 2))
        self.assertRegex(self.text("summary", "run.db"), r"Register writes +5 +20 bytes")
        runs.record(self, runs.do_nothing, USER_DEVICE, "idle.db")
        self.assertRegex(self.text("diff", "idle.db", "run.db"), r"Register writes +0 +5 +\+5")


class OtherPrograms(DeviceTraceTest):
    def test_a_program_that_does_nothing_has_no_device(self):
        summary = self.summary(runs.do_nothing, "")
        self.assertEqual((summary["devices"], summary["io"], summary["calls"]), ([], [], []))
        self.assertIn("did not access", self.text("summary", "run.db"))

    def test_a_board_design_is_not_described_as_a_cipher(self):
        self.succeed(BLUR, program=BLUR_HOST, env={"RC1000_TRACE": "run.db"})
        self.assertIn("FPGA (blur)", self.text("summary", "run.db"))
        self.assert_no_cipher()

    def test_the_interrupts_of_a_handler_have_a_latency(self):
        lesson = BUILD / "sw/examples/drivers/6_chain_with_a_handler"
        self.succeed(program=lesson, input=bytes(PAGE), env={"RC1000_TRACE": "run.db"})
        [io] = self.json("trace", "summary", "run.db")["io"]
        self.assertGreater(io["interrupts"], 0)
        self.assertEqual(io["interrupt_latency"]["count"], io["interrupts"])
