"""Records run.db from a program that uses several cards, or the device of test_device.cpp.

The Python package is imported in a child process, which runs one function of this file.
"""

import sys

from harness import BUILD, PYTHON_PACKAGE

SIZE = 64 << 10
PAGE = 4096
USER_DEVICE = f"pci.devices={BUILD}/tests/designs/test_device.so"
# From tests/support/test_device.h.
ADDRESS, LENGTH, COMMAND, STATUS = 0x04, 0x08, 0x0C, 0x10
SUM, FILL, INTERRUPT_AFTER_20_MS = 2, 3, 4


def record(test, program, settings, trace="run.db", **variables):
    variables |= PYTHON_PACKAGE
    variables |= {"RC1000_TRACE": trace, "RC1000_SET": settings}
    test.succeed("-B", __file__, program.__name__, program=sys.executable, env=variables)


def enabled(device):
    device.set_decode()
    device.set_master()
    return device


class Card:
    """Holds bank 0, and uses DMA channel 0."""

    def __init__(self, node, index):
        self.device = enabled(
            node.find_device(c.RC1000_CARD_VENDOR_ID, c.RC1000_CARD_DEVICE_ID, index)
        )
        self.plx = self.device.map_bar(c.RC1000_CARD_BAR_PLX)
        with self.device.map_bar(c.RC1000_CARD_BAR_BOARD) as board:
            board.write32(c.RC1000_BOARD_BANK_REQUEST, 1)
            while board.read32(c.RC1000_BOARD_BANK_STATUS) & 1 == 0:
                pass
        self.sram_address = self.device.config_read(0x10 + 4 * c.RC1000_CARD_BAR_SRAM)
        self.memory = self.device.dma_alloc(SIZE)
        enables = c.PLX9080_INTCSR_PCI_ENABLE | c.PLX9080_INTCSR_DMA0_ENABLE
        self.plx.write32(c.PLX9080_INTCSR, enables)

    def start(self, address, direction=0):
        mode = c.PLX9080_DMAMODE_WIDTH | c.PLX9080_DMAMODE_BURST
        mode |= c.PLX9080_DMAMODE_DONE_INTERRUPT | c.PLX9080_DMAMODE_INTERRUPT_TO_PCI
        self.plx.write32(c.PLX9080_DMAMODE0, mode)
        self.plx.write32(c.PLX9080_DMAPADR0, address)
        self.plx.write32(c.PLX9080_DMALADR0, 0)
        self.plx.write32(c.PLX9080_DMASIZ0, SIZE)
        self.plx.write32(c.PLX9080_DMADPR0, direction)
        self.plx.write8(c.PLX9080_DMACSR0, c.PLX9080_DMACSR_ENABLE | c.PLX9080_DMACSR_START)

    def finish(self):
        self.device.irq_wait()
        self.plx.write8(c.PLX9080_DMACSR0, c.PLX9080_DMACSR_CLEAR_INTERRUPT)
        self.plx.read32(c.PLX9080_INTCSR)

    def close(self):
        self.memory.close()
        self.plx.close()


def upload_to_every_card(node):
    cards = [Card(node, index) for index in range(node.setting("pci.cards"))]
    for card in cards:
        card.start(card.memory.bus_address)
    for card in cards:
        card.finish()
        card.close()


def copy_between_cards(node):
    first, second = Card(node, 0), Card(node, 1)
    first.start(first.memory.bus_address)
    first.finish()
    first.start(second.sram_address, c.PLX9080_DMADPR_TO_PCI)
    first.finish()
    with second.device.map_bar(c.RC1000_CARD_BAR_SRAM) as sram:
        for offset in (0, 4, 8):
            sram.read32(offset)
    first.close()
    second.close()


def use_registers_with_no_map(node):
    with enabled(node.find_device(0x1234, 0x7E57)).map_bar(2) as bar:
        for value in range(5):
            bar.write32(0x10, value)
        bar.read16(0x20)


def use_dma_and_interrupts(node):
    device = enabled(node.find_device(0x1234, 0x7E57))
    buffer = bytearray(PAGE)
    with device.map_bar(0) as bar, device.dma_map(buffer, rc1000.Direction.BIDIRECTIONAL) as mapped:
        bar.write32(ADDRESS, mapped.segments[0].bus_address)
        bar.write32(LENGTH, PAGE)
        for command in (SUM, INTERRUPT_AFTER_20_MS, FILL):
            bar.write32(COMMAND, command)
            device.irq_wait()
            bar.write32(STATUS, 1)
            bar.read32(STATUS)


def do_nothing(_):
    pass


if __name__ == "__main__":
    import rc1000
    from rc1000 import constants as c

    with rc1000.Machine() as machine:
        globals()[sys.argv[1]](machine.node())
