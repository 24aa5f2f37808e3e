"""A small driver for the shipped AES design: one lane, chained DMA and an interrupt."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager

import rc1000
from rc1000 import constants as c

TIMEOUT = 100 * rc1000.MS
DMA_MODE = (
    c.PLX9080_DMAMODE_WIDTH
    | c.PLX9080_DMAMODE_BURST
    | c.PLX9080_DMAMODE_CHAIN
    | c.PLX9080_DMAMODE_DONE_INTERRUPT
    | c.PLX9080_DMAMODE_INTERRUPT_TO_PCI
)
DESCRIPTOR = struct.Struct("<4I")  # bus address, local address, length, next descriptor


class AesDriver:
    def __init__(self, node: rc1000.Node, index: int = 0) -> None:
        self.card = node.find_device(c.RC1000_CARD_VENDOR_ID, c.RC1000_CARD_DEVICE_ID, index)
        self.card.set_decode()
        self.card.set_master()
        self.card.load_design("aes")
        self.plx = self.card.map_bar(c.RC1000_CARD_BAR_PLX)
        self.board = self.card.map_bar(c.RC1000_CARD_BAR_BOARD)
        self.plx.write32(
            c.PLX9080_INTCSR, c.PLX9080_INTCSR_PCI_ENABLE | c.PLX9080_INTCSR_DMA0_ENABLE
        )

    def close(self) -> None:
        self.plx.write32(c.PLX9080_INTCSR, 0)
        self.board.close()
        self.plx.close()

    def crypt(self, data: bytes, key: bytes, counter: bytes) -> bytes:
        """Encrypts or decrypts up to one bank of data."""
        blocks = -(-len(data) // 16)
        buffer = bytearray(data.ljust(16 * blocks, b"\0"))
        with self.card.dma_map(buffer, rc1000.Direction.BIDIRECTIONAL) as mapping:
            self.transfer(mapping, 0)
            self.send(c.RC1000_SHELL_LOAD_KEY + len(key) // 8 - 2, *key)
            self.send(c.RC1000_SHELL_ARM, *counter, *blocks.to_bytes(3, "little"))
            self.send(c.RC1000_SHELL_START + 1)
            valid = c.RC1000_BOARD_STATUS_VALID
            status = self.poll(c.RC1000_BOARD_STATUS, valid, valid) & c.RC1000_BOARD_STATUS_DATA
            if status != c.RC1000_SHELL_DONE + 1:
                raise rc1000.DeviceError(f"the FPGA returned the status {status:#x}")
            self.transfer(mapping, c.PLX9080_DMADPR_TO_PCI)
        return bytes(buffer[: len(data)])

    def transfer(self, mapping: rc1000.Mapping, direction: int) -> None:
        pages = mapping.segments
        flags = c.PLX9080_DMADPR_IN_PCI | direction
        with self.card.dma_alloc(len(pages) * DESCRIPTOR.size) as chain, self.bank_0():
            for number, page in enumerate(pages):
                offset = number * DESCRIPTOR.size
                last = number == len(pages) - 1
                link = c.PLX9080_DMADPR_LAST if last else chain.bus_address + offset + 16
                fields = (page.bus_address, number * 4096, page.bytes, link | flags)
                chain.write(offset, DESCRIPTOR.pack(*fields))
            self.plx.write32(c.PLX9080_DMAMODE0, DMA_MODE)
            self.plx.write32(c.PLX9080_DMADPR0, chain.bus_address | flags)
            self.plx.write8(c.PLX9080_DMACSR0, c.PLX9080_DMACSR_ENABLE | c.PLX9080_DMACSR_START)
            self.card.irq_wait(TIMEOUT)
            self.plx.write8(c.PLX9080_DMACSR0, c.PLX9080_DMACSR_CLEAR_INTERRUPT)
            self.plx.read32(c.PLX9080_INTCSR)  # flushes that write

    @contextmanager
    def bank_0(self) -> Iterator[None]:
        self.board.write32(c.RC1000_BOARD_BANK_REQUEST, 1)
        self.poll(c.RC1000_BOARD_BANK_STATUS, 1, 1)
        yield
        self.board.write32(c.RC1000_BOARD_BANK_RELEASE, 1)

    def send(self, *command: int) -> None:
        for byte in command:
            self.poll(c.RC1000_BOARD_FPGA_STATE, c.RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0)
            self.board.write32(c.RC1000_BOARD_CONTROL, byte)

    def poll(self, register: int, mask: int, wanted: int) -> int:
        while (value := self.board.read32(register)) & mask != wanted:
            pass
        return value
