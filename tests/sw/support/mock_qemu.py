"""A mock of QEMU, whose guest makes the accesses that MOCK_GUEST names."""

import os
import re
import socket
import struct
import sys
import time

MAP_RAM, CONFIG_WRITE, BAR_WRITE, BAR_READ = 0, 2, 4, 5
PLX, SRAM, BOARD = 0xE000_0000, 0xE080_0000, 0xE000_1000

if sys.argv[1] == "--version":
    print(f"QEMU emulator version {os.environ.get('MOCK_VERSION', '7.2.0')}")
    sys.exit()


def stream(name):
    return socket.socket(fileno=int(re.search(rf"id={name},\S*fd=(\d+)", " ".join(sys.argv))[1]))


link, output, control = stream("slot4"), stream("serial1"), stream("serial2")


def request(command, payload):
    link.sendall(struct.pack("<IIQ", command, 0, len(payload)) + payload)
    return struct.unpack("<IIQQ", link.recv(24, socket.MSG_WAITALL))[3]


def write(address, value, width=4):
    request(BAR_WRITE, struct.pack("<QQIB3x", address, value, width, 1))


def read(address, width=4):
    return request(BAR_READ, struct.pack("<QQIB3x", address, 0, width, 1))


def enable_card():
    for offset, value in ((0x10, PLX), (0x18, SRAM), (0x1C, BOARD)):
        request(CONFIG_WRITE, struct.pack("<III", offset, value, 4))
    request(CONFIG_WRITE, struct.pack("<III", 4, 6, 2))
    write(BOARD + 0x10, 1)
    while read(BOARD + 0x18) != 1:
        pass


def map_ram(file, *ranges):
    columns = (struct.pack("<8Q", *(*column, *[0] * 8)[:8]) for column in zip(*ranges, strict=True))
    message = struct.pack("<IIQ", MAP_RAM, 0, 192) + b"".join(columns)
    socket.send_fds(link, [message], [file] * len(ranges))


def upload(address, count):
    for offset, value in ((0x80, 3), (0x84, address), (0x88, 0), (0x8C, count), (0x90, 0)):
        write(PLX + offset, value)
    write(PLX + 0xA8, 3, 1)
    while not read(PLX + 0xA8, 1) & 0x10:
        pass


def ranges():
    """Two pages are adjacent on the bus, and in the opposite order in the file."""
    ram = os.open("ram", os.O_CREAT | os.O_RDWR)
    os.write(ram, b"b" * 4096 + b"a" * 4096)
    enable_card()
    map_ram(ram, (0x5000, 4096, 0))
    map_ram(ram, (0x1000, 4096, 4096), (0x2000, 4096, 0))
    upload(0x1FFD, 8)
    output.sendall(struct.pack("<Q", read(SRAM, 8)))
    upload(0x5000, 8)


def wide_write():
    enable_card()
    write(SRAM, int.from_bytes(b"12345678", "little"), 8)
    output.sendall(struct.pack("<I", read(SRAM + 4)))


def load_key():
    enable_card()
    for byte in (0x10, *bytes.fromhex(os.environ["MOCK_KEY"]), 0x01):
        while read(BOARD + 0x28) & 2:
            pass
        write(BOARD + 0x20, byte)


def stay_silent():
    time.sleep(99)


def odd_width():
    read(PLX, 3)


def long_payload():
    request(BAR_READ, bytes(500))


def new_command():
    request(99, b"")


def crash():
    sys.exit(3)


globals()[os.environ["MOCK_GUEST"]]()
control.sendall(b"exit 0\n")
link.recv(1)
