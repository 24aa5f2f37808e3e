"""Run by test_pytest_plugin.py under pytest. A test whose name starts with test_fails must fail."""

import contextlib

import pytest
import rc1000
from rc1000 import constants as c

START = c.PLX9080_DMACSR_ENABLE | c.PLX9080_DMACSR_START


class Card:
    def __init__(self, machine):
        self.node = machine.node()
        self.device = self.node.find_device(c.RC1000_CARD_VENDOR_ID)
        self.device.set_decode()
        self.device.set_master()
        self.plx = self.device.map_bar(c.RC1000_CARD_BAR_PLX)
        self.board = self.device.map_bar(c.RC1000_CARD_BAR_BOARD)
        self.memory = self.device.dma_alloc(4096)
        self.board.write32(c.RC1000_BOARD_BANK_REQUEST, 1)
        while not self.board.read32(c.RC1000_BOARD_BANK_STATUS) & 1:
            pass

    def start(self, size=4096, mode=0):
        self.plx.write32(c.PLX9080_DMAMODE0, c.PLX9080_DMAMODE_WIDTH | mode)
        self.plx.write32(c.PLX9080_DMAPADR0, self.memory.bus_address)
        self.plx.write32(c.PLX9080_DMALADR0, 0)
        self.plx.write32(c.PLX9080_DMASIZ0, size)
        self.plx.write8(c.PLX9080_DMACSR0, START)

    def finish(self):
        while not self.plx.read8(c.PLX9080_DMACSR0) & c.PLX9080_DMACSR_DONE:
            pass

    def follow(self, *descriptors, at=0):
        """Starts a chain. Each entry is the flags of a descriptor that points to the next one."""
        first = self.memory.bus_address + at
        for n, flags in enumerate(descriptors):
            words = (first, 0, 16, first + 16 * (n + 1) | c.PLX9080_DMADPR_IN_PCI | flags)
            self.memory.write(at + 16 * n, b"".join(word.to_bytes(4, "little") for word in words))
        self.plx.write32(c.PLX9080_DMAMODE0, c.PLX9080_DMAMODE_WIDTH | c.PLX9080_DMAMODE_CHAIN)
        self.plx.write32(c.PLX9080_DMADPR0, first | c.PLX9080_DMADPR_IN_PCI)
        self.plx.write8(c.PLX9080_DMACSR0, START)

    def set_bit(self, bit):
        self.plx.write32(c.PLX9080_MBOX2, self.plx.read32(c.PLX9080_MBOX2) | 1 << bit)


@pytest.fixture
def card(machine):
    card = Card(machine)
    yield card
    for resource in (card.memory, card.board, card.plx):
        resource.close()


def rules_of(machine):
    return [one.rule for one in machine.diagnostics()]


def test_a_diagnostic_has_its_rule_line_and_time(machine, card):
    with pytest.raises(rc1000.RuleError):
        card.board.write32(c.RC1000_BOARD_ID, 1)
    (one,) = machine.diagnostics()
    assert (one.is_error, one.rule, one.file) == (True, "read-only-write", __file__)
    assert one.register_name.startswith("ID") and one.fix and 0 < one.time <= card.node.now()


def test_peeking_takes_no_time_and_needs_neither_decoding_nor_the_bank(machine, card):
    card.memory.write(0, b"data")
    card.start()
    card.finish()
    card.board.write32(c.RC1000_BOARD_BANK_RELEASE, 1)
    card.device.set_decode(False)
    before = card.node.now()
    assert card.device.peek_sram(0, 6) == b"data\0\0"
    assert card.device.peek(c.RC1000_CARD_BAR_SRAM, 1, 1) == ord("a")
    assert card.device.peek(c.RC1000_CARD_BAR_BOARD, c.RC1000_BOARD_ID) == 0x4B314352
    assert card.device.peek(c.RC1000_CONFIG_SPACE, 0, 2) == c.RC1000_CARD_VENDOR_ID
    assert card.device.peek(c.RC1000_CARD_BAR_BOARD, 0x800) == 0  # no register
    assert card.device.peek_sram(3 << 21, 4) == bytes(4)
    assert card.node.now() - before == card.node.setting("host.call_time")
    assert rules_of(machine) == []
    for error, arguments in (
        (rc1000.NotFoundError, (1, 0)),
        (rc1000.ArgumentError, (0, 2)),
        (rc1000.ArgumentError, (0, 256)),
    ):
        with pytest.raises(error):
            card.device.peek(*arguments)
    with pytest.raises(rc1000.ArgumentError):
        card.device.peek_sram((8 << 20) - 1, 2)


def test_peeking_does_not_take_the_status_byte(card):
    card.device.load_design()
    card.board.write32(c.RC1000_BOARD_CONTROL, c.RC1000_SHELL_IDENTIFY)
    card.node.delay(10 * rc1000.US)
    status = card.device.peek(c.RC1000_CARD_BAR_BOARD, c.RC1000_BOARD_STATUS)
    assert status & c.RC1000_BOARD_STATUS_VALID
    assert card.board.read32(c.RC1000_BOARD_STATUS) == status


def test_an_armed_fault_is_injected_once_after_the_skipped_opportunities(machine, card):
    card.device.arm_fault("master_abort", skip=1)
    aborted = []
    for _ in range(3):
        card.start()
        card.finish()
        aborted.append(card.plx.read32(c.PLX9080_DMASIZ0) != 0)
    assert aborted == [False, True, False]
    assert rules_of(machine) == ["fault-injected"]
    with pytest.raises(rc1000.ArgumentError, match="did you mean master_abort"):
        card.device.arm_fault("masterabort")
    with pytest.raises(rc1000.UnsupportedError):
        card.device.arm_fault("gpu_watchdog")


@pytest.mark.parametrize(("at", "end"), [(0, "an empty descriptor"), (4096 - 32, "the end of")])
def test_a_chain_with_no_last_descriptor_is_reported_as_that(card, at, end):
    with pytest.raises(rc1000.RuleError, match=f"goes on to {end}.* 1, which is not marked as the"):
        card.follow(0, 0, at=at)
        card.finish()
    card.plx.write8(c.PLX9080_DMACSR0, c.PLX9080_DMACSR_ABORT)
    with contextlib.suppress(rc1000.RuleError):
        card.finish()


@pytest.mark.rc1000_expect("interrupt-not-acknowledged")
def test_a_handler_that_never_acknowledges_is_reported_and_not_its_consequence(machine, card):
    mode = c.PLX9080_DMAMODE_DONE_INTERRUPT | c.PLX9080_DMAMODE_INTERRUPT_TO_PCI
    card.plx.write32(c.PLX9080_INTCSR, c.PLX9080_INTCSR_PCI_ENABLE | c.PLX9080_INTCSR_DMA0_ENABLE)
    with (
        card.node.create_completion() as done,
        card.device.irq_request(done.signal),
        pytest.raises(
            rc1000.RuleError, match=r"still pending after .* likely result.*channel-busy"
        ),
    ):
        for _ in range(4):
            card.start(mode=mode)
            done.wait(rc1000.MS)
    assert set(rules_of(machine)) == {"interrupt-not-acknowledged"}


@pytest.mark.parametrize("order", ["none", "lock", "two locks", "join", "completion"])
def test_a_read_modify_write_is_a_race_unless_something_orders_it(machine, card, order):
    node = card.node
    locks, done = [node.create_lock(), node.create_lock()], node.create_completion()

    def set_bit(bit):
        with locks[bit * (order == "two locks")] if "lock" in order else contextlib.nullcontext():
            card.set_bit(bit)
        done.signal()

    thread = node.start_thread(lambda: set_bit(0))
    {"join": thread.join, "completion": done.wait}.get(order, lambda: node.delay(rc1000.MS))()
    set_bit(1)
    if order != "join":
        thread.join()
    is_a_race = order in ("none", "two locks")
    assert rules_of(machine) == ["unlocked-read-modify-write"] * is_a_race
    for resource in (*locks, done):
        resource.close()


def test_a_hang_says_who_cleared_the_bit(card, capfd):
    card.plx.write32(c.PLX9080_INTCSR, c.PLX9080_INTCSR_PCI_ENABLE | c.PLX9080_INTCSR_DMA0_ENABLE)
    card.node.start_thread(lambda: card.plx.write32(c.PLX9080_INTCSR, 0x100)).join()
    card.start(mode=c.PLX9080_DMAMODE_DONE_INTERRUPT | c.PLX9080_DMAMODE_INTERRUPT_TO_PCI)
    with pytest.raises(rc1000.DeadlockError):
        card.device.irq_wait()
    assert f"DMA0_ENABLE was last changed by thread1 at {__file__}:" in capfd.readouterr().err


@pytest.mark.rc1000_settings({"pci.cards": 2})
def test_a_marker_sets_the_machine(machine):
    assert machine.node().setting("pci.cards") == 2


def test_fails_if_an_error_is_swallowed(card):
    with contextlib.suppress(rc1000.Error):
        card.board.write32(c.RC1000_BOARD_ID, 1)


def test_fails_if_an_error_comes_after_the_last_call(card):
    card.start()
    card.start()


@pytest.mark.rc1000_expect("channel-busy")
def test_fails_if_an_expected_error_does_not_come(card):
    pass


@pytest.mark.rc1000_stress(runs=6)
def test_fails_only_under_stress(card):
    for _ in range(8):
        with card.device.dma_map(bytearray(4096), rc1000.Direction.TO_DEVICE) as mapping:
            assert len(mapping.segments) == 1
