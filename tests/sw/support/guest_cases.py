"""Tests that run in both guests. test_linux.py and test_uml.py add them to their classes."""

import json
import os
import re
import zlib

from guests import BROKEN, CARD, CRYPT, DRIVER, NO_SELF_TESTS, SELF_TEST, SELF_TESTS, TAINT
from harness import BUILD, IV, KEY, ROOT, slow
from readers import column

# The rule that each mistake of drivers/linux/broken violates, in either guest.
MISTAKES = {
    "none": None,
    "no-master": "dma-without-bus-mastering",
    "no-bank": "bank-not-owned",
    "virtual-address": "dma-unmapped",
    "coherent-after-free": "dma-after-free",
    "after-unmap": "dma-after-free",
    "overrun": "dma-unmapped",
    "list-overrun": "dma-unmapped",
    "ring-overrun": "dma-unmapped",
    "sync-direction": "dma-direction",
    "direction": "dma-direction",
    "missing-sync": "missing-sync",
    "unmap-size": "bad-call",
    "pool-after-free": "dma-after-free",
    "coherent-leak": "leak",
    "mapping-leak": "leak",
    "pool-leak": "leak",
    "no-acknowledge": "interrupt-not-acknowledged",
}

# A module whose text must keep its meaning: it has a pr_fmt, a member called readl, and a header
# outside its folder.
ORDINARY_MODULE = b"""#define pr_fmt(text) "mine says " text
#include <linux/module.h>
#include <linux/pci.h>
#include "../include/value.h"
struct access { u32 (*readl)(const volatile void __iomem *address); };
static int __init start(void)
{
	struct pci_dev *card = pci_get_device(0x10b5, 0x9080, NULL);
	struct access access = { .readl = readl };
	void __iomem *board;

	if (pci_enable_device(card))
		return -EIO;
	board = pci_iomap(card, 3, 0);
	pr_warn("%d %x\\n", VALUE, access.readl(board));
	iowrite32(1, board);
	return 0;
}
module_init(start);
MODULE_LICENSE("GPL");
"""


def cited_line(mistake):
    """The line of broken.c whose comment names the mistake."""
    (line,) = (
        number
        for number, text in enumerate((BROKEN / "broken.c").read_text().splitlines(), 1)
        if re.search(rf"\t/\* ([a-z-]+, )*{mistake}(,.*)? \*/$", text) and text.strip()[0] != "/"
    )
    return f"broken.c:{line}"


def violations_in(result):
    return re.findall(r"(?m)^rc1000: .* \[([a-z-]+)(?:, (.*))?\]$", result.stderr.decode())


class ShippedModule:
    def test_every_size_and_key_is_correct_alone_concurrently_and_after_a_reload(self):
        sizes = (0, 1, 16, 17, 4096, 4097, 16_385, 100_003, (16 << 20) + 21)
        keys = (KEY, KEY + KEY[:16], KEY + KEY[::-1])
        jobs = [self.job(f"s{n}", n, keys[i % 3]) for i, n in enumerate(sizes)]
        first, second = self.job("a", 1 << 20), self.job("b", 300_001, keys[2])
        script = f"""
            {SELF_TEST}
            awk '/rc1000/ {{ print ($2 > 100) }}' /proc/interrupts
            {"; ".join(jobs)}
            (for i in 1 2 3; do {first}; done) & one=$!
            (for i in 1 2 3 4 5 6; do {second}; done) & two=$!
            wait $one; wait $two
            rmmod rc1000
            [ ! -e /dev/rc1000-0 ]; grep -c rc1000 /proc/crypto /proc/interrupts -h || true
            insmod /modules/rc1000.ko
            {second}; {SELF_TEST}; {TAINT}"""
        words = self.words(script, *DRIVER, "--file=data", SELF_TESTS, "--set=check.all=abort")
        self.assertEqual(words, ["1", "1", "0", "0", "1", "0"])

    def test_the_counter_carries_and_a_killed_job_or_an_unbound_card_does_no_harm(self):
        counter = "0123456789abcdeffffffffffffffe00"
        self.write("zeros", bytes(40_000))
        self.shell(f"openssl enc -aes-128-ctr -K {KEY} -iv {counter} -in zeros -out carried")
        script = f"""
            rc1000-crypt {KEY} {counter} <zeros | cmp - carried
            begin_a_long_job() {{
              before=$(grep rc1000 /proc/interrupts)
              {CRYPT} </dev/zero >/dev/null &
              while [ "$before" = "$(grep rc1000 /proc/interrupts)" ]; do usleep 100; done
            }}
            begin_a_long_job; kill -9 $!; wait
            {self.job("a", 50_000)}
            begin_a_long_job
            echo 0000:00:04.0 >{CARD}/driver/unbind
            wait $! || echo $?
            echo 0000:00:04.0 >/sys/bus/pci/drivers/rc1000/bind
            {self.job("b", 50_000)}; {TAINT}"""
        files = ("--file=data", "--file=zeros", "--file=carried")
        words = self.words(script, *DRIVER, *files, NO_SELF_TESTS)
        self.assertEqual(words, ["1", "0"])
        self.assertIn("/dev/rc1000-0: No such device", self.errors)

    def test_another_cipher_gets_a_device_node_and_is_not_registered_as_aes(self):
        self.write("in", bytes(range(250)) * 40)
        self.succeed("run", "--design=rc6", "--in=in", "--out=rc6", "--key", KEY, "--iv", IV)
        script = f"{CRYPT} <in | cmp - rc6; grep -c rc1000 /proc/crypto || true"
        options = ("--design=rc6", "--fidelity=pin", "--file=in", "--file=rc6")
        self.assertEqual(self.words(script, *DRIVER, *options), ["0"])

    def test_a_dma_that_keeps_failing_is_an_error_with_no_oops_and_the_next_job_is_right(self):
        # Each fault is injected into the first attempt and its three retries.
        for fault, error in (("master_abort", "Input/output error"), ("dma_stall", "timed out")):
            script = f"echo x | {CRYPT} || echo $?; {self.job('a', 70_000)}; {TAINT}"
            options = (f"--set=fault.{fault}=100%", "--set=fault.limit=4", NO_SELF_TESTS)
            words = self.words(
                script, *DRIVER, "--file=data", *options, "--append=rc1000.timeout_ms=300"
            )
            self.assertEqual(words, ["1", "0"])
            self.assertRegex(self.errors, f"rc1000-crypt: /dev/rc1000-0: .*{error}")

    def test_transient_faults_of_every_kind_are_recovered_from(self):
        kinds = ["master_abort", "target_abort", "parity_error", "retry_storm", "dma_stall"]
        kinds += ["lost_interrupt", "late_interrupt", "spurious_interrupt", "slow_grant"]
        faults = [f"--set=fault.{kind}=20%" for kind in kinds]
        options = (
            "--set=fault.limit=3",
            "--set=driver.retries=20",
            "--append=rc1000.timeout_ms=300",
        )
        script = f"{SELF_TEST}; {self.job('a', 1 << 20)}; {TAINT}"
        words = self.words(script, *DRIVER, "--file=data", *faults, *options, SELF_TESTS)
        self.assertEqual(words, ["1", "0"])
        self.assertEqual(set(re.findall(r"fault\.(\w+) was injected", self.errors)), set(kinds))

    def test_three_cards_and_a_users_device_work_on_two_interrupt_lines(self):
        jobs = [self.job(f"j{n}", 100_003, device=f"/dev/rc1000-{n}") for n in range(3)]
        script = f"""
            {" ".join(f"({job}) & j{n}=$!;" for n, job in enumerate(jobs))}
            wait $j0; wait $j1; wait $j2
            dmesg | sed -n 's/.*CRC-32 //p'
            grep -c 'rc1000, rc1000$' /proc/interrupts
            grep -c 'rc1000, crc32_linux$' /proc/interrupts"""
        words = self.words(
            script,
            *DRIVER,
            NO_SELF_TESTS,
            f"--module={ROOT}/sw/examples/device",
            "--file=data",
            "--fetch=j2",
            "--trace=run.db",
            "--set=check.all=abort",
            "--set=pci.cards=3",
            "--set=pci.interrupt_lines=2",
            f"--set=pci.devices={BUILD}/sw/examples/device/crc32.so",
        )
        self.assertEqual(words, [f"{zlib.crc32(b'123456789'):08x}", "1", "1"])
        self.assertEqual(self.read("j2"), self.read("data/j2.out"))
        query = "SELECT DISTINCT component FROM transactions WHERE kind = 'dma' ORDER BY 1"
        masters = [path.split(".")[1] for path in column(self.folder / "run.db", query)]
        self.assertEqual(sorted(set(masters)), ["board", "board1", "board2", "crc32"])


class CheckedModules:
    def test_each_mistake_is_reported_once_at_its_line(self):
        # A rule is reported once for a line, so mistakes that share both need separate boots.
        remaining = dict(MISTAKES)
        while remaining:
            batch = {}
            for mistake, rule in remaining.items():
                if (found := rule and (rule, cited_line(mistake))) not in batch.values():
                    batch[mistake] = found
            remaining = {name: rule for name, rule in remaining.items() if name not in batch}
            script = f"""for m in {" ".join(batch)}; do
                  rmmod broken; insmod /modules/broken.ko mistake=$m
                done"""
            options = ("--append=broken.mistake=none", "--set=check.linux-dma-api=off")
            result = self.guest(script, f"--module={BROKEN}", *options)
            self.assertEqual(violations_in(result), list(filter(None, batch.values())))
            self.assertEqual(result.returncode, 1)
            self.assertNotRegex(result.stderr.decode(), r"rc1000_[a-z_]+\(\)|RC1000_DMA")

    def test_a_mapping_for_another_card_is_reported_and_each_access_has_its_line(self):
        options = ("--append=broken.mistake=wrong-device", "--set=pci.cards=2", "--trace=run.db")
        result = self.guest("true", f"--module={BROKEN}", *options)
        self.assertEqual(violations_in(result), [("dma-wrong-device", cited_line("wrong-device"))])
        query = "SELECT details FROM transactions WHERE kind = 'call' AND name NOT LIKE 'config%'"
        calls = [json.loads(text or "{}") for text in column(self.folder / "run.db", query)]
        self.assertEqual({call.get("file") for call in calls if "bar" in call}, {"broken.c"})
        change = self.json("trace", "history", "run.db", "DMACSR0.START")["changes"][0]
        self.assertEqual(f"{change['file']}:{change['line']}", cited_line("no-master"))
        self.succeed("trace", "report", "run.db")

    @slow
    def test_modules_are_loaded_after_those_whose_symbols_they_use(self):
        start = b'#include <linux/module.h>\n#include <f.h>\nMODULE_LICENSE("GPL");\n'
        user = start + b"static int go(void) { return f(); }\nmodule_init(go);\n"
        (self.folder / "a/inc").mkdir(parents=True)
        self.write("a/Kbuild", b"obj-m := front.o core.o\nccflags-y := -I$(PWD)/inc\n")
        self.write("a/inc/f.h", b"int f(void);\n")
        self.write("a/core.c", start + b"int f(void) { return 0; }\nEXPORT_SYMBOL(f);\n")
        self.write("a/front.c", user)
        (self.folder / "b").mkdir()
        self.write("b/Kbuild", b"obj-m := other.o\nccflags-y := -I$(src)/../a/inc\n")
        self.write("b/other.c", user)
        words = self.words("cut -d' ' -f1 /proc/modules", "--module=a", "--module=b")
        self.assertEqual(words, ["other", "front", "core", "rc1000_checker"])

    @slow
    def test_a_folder_is_built_unmodified_and_again_after_any_edit(self):
        for folder in ("my project/driver", "my project/include"):
            (self.folder / folder).mkdir(parents=True)
        self.write("my project/driver/Makefile", b"obj-m := mine.o\n")
        self.write("my project/driver/mine.c", ORDINARY_MODULE)
        for value in (7, 8):
            self.write("my project/include/value.h", b"#define VALUE %d\n" % value)
            os.utime(self.folder / "my project/include/value.h", (0, 0))
            result = self.guest("true", "--module=my project/driver")
            self.assertIn(b"mine says %d 4b314352" % value, result.stderr)
            self.assertEqual(violations_in(result), [("read-only-write", "mine.c:16")])
        self.write("my project/driver/mine.c", ORDINARY_MODULE + b"oops\n")
        result = self.guest("echo ran", "--module=my project/driver")
        self.assertEqual((result.returncode, result.stdout), (2, b""))
        self.assertRegex(result.stderr.decode(), r"^/.*/my project/driver/mine.c:21:\d+: error")
        self.assertEqual(len(os.listdir(self.folder / "my project/driver")), 2)
