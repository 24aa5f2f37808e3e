"""Several cards and a user's own device, in a real guest."""

import zlib

import test_linux
from harness import BUILD
from readers import column
from test_linux import DRIVER, GUEST, NO_SELF_TESTS

setUpModule = test_linux.setUpModule


class Devices(test_linux.GuestTest):
    def test_three_cards_and_a_users_device_work_on_two_interrupt_lines(self):
        job = self.job("a", 100_003)
        script = f"""
            for card in 0 1 2; do
              mv /dev/rc1000-$card /dev/rc1000-0 2>/dev/null || true
              {job}
            done
            dmesg | sed -n 's/.*CRC-32 //p'
            grep -c 'rc1000, rc1000$' /proc/interrupts
            grep -c 'rc1000, crc32_linux$' /proc/interrupts"""
        words = self.words(
            script,
            *DRIVER,
            NO_SELF_TESTS,
            f"--module={GUEST}/crc32_linux.ko",
            "--file=data",
            "--trace=run.db",
            "--set=check.all=abort",
            "--set=pci.cards=3",
            "--set=pci.interrupt_lines=2",
            f"--set=pci.devices={BUILD}/sw/examples/device/crc32.so",
        )
        self.assertEqual(words, [f"{zlib.crc32(b'123456789'):08x}", "1", "1"])
        query = "SELECT DISTINCT component FROM transactions WHERE kind = 'dma' ORDER BY 1"
        masters = [path.split(".")[1] for path in column(self.folder / "run.db", query)]
        self.assertEqual(sorted(set(masters)), ["board", "board1", "board2", "crc32"])
