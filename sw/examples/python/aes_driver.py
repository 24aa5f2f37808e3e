"""A small driver for one lane of the shipped AES design, over the board library."""

import rc1000
from rc1000 import constants as c

TIMEOUT = 100 * rc1000.MS


class AesDriver:
    def __init__(self, node: rc1000.Node, index: int = 0) -> None:
        self.board = rc1000.Board(node, index)
        self.board.load("aes")

    def close(self) -> None:
        self.board.close()

    def crypt(self, data: bytes, key: bytes, counter: bytes) -> bytes:
        """Encrypts or decrypts up to one bank of data."""
        blocks = -(-len(data) // 16)
        self.board.upload(0, data.ljust(16 * blocks, b"\0"))
        self.send(c.RC1000_SHELL_LOAD_KEY + len(key) // 8 - 2, *key)
        self.send(c.RC1000_SHELL_ARM, *counter, *blocks.to_bytes(3, "little"))
        self.send(c.RC1000_SHELL_START + 1)
        status = self.board.read_status(TIMEOUT)
        if status != c.RC1000_SHELL_DONE + 1:
            raise rc1000.DeviceError(f"the FPGA returned the status {status:#x}")
        return self.board.download(0, len(data))

    def send(self, *command: int) -> None:
        self.board.write_control(bytes(command))
