"""AES-128 as a programmer would write it: arrays of bytes, and loops over them.

Polyphony gives each step of each loop its own cycles. The round keys are made on the fly.
"""

from polyphony import testbench
from polyphony.typing import List, bit8, bit128
from sbox import SBOX


def xtime(x: bit8) -> bit8:
    doubled: bit8 = (x << 1) & 0xFF
    return doubled ^ 0x1B if x & 0x80 else doubled


def naive(key: bit128, plaintext: bit128) -> bit128:
    state: List[bit8] = [0] * 16
    shifted: List[bit8] = [0] * 16
    column: List[bit8] = [0] * 4
    round_key: List[bit8] = [0] * 16
    for i in range(16):
        round_key[i] = (key >> (120 - 8 * i)) & 0xFF
        state[i] = ((plaintext >> (120 - 8 * i)) & 0xFF) ^ round_key[i]

    rcon: bit8 = 1
    for number in range(10):
        for i in range(4):
            round_key[i] ^= SBOX[round_key[12 + ((i + 1) & 3)]]
        round_key[0] ^= rcon
        for i in range(4, 16):
            round_key[i] ^= round_key[i - 4]
        rcon = xtime(rcon)

        for i in range(16):
            state[i] = SBOX[state[i]]
        for i in range(16):
            shifted[i] = state[(i + 4 * (i & 3)) & 15]
        if number != 9:
            for top in range(0, 16, 4):
                for row in range(4):
                    column[row] = shifted[top + row]
                for row in range(4):
                    following = column[(row + 1) & 3]
                    others = column[(row + 2) & 3] ^ column[(row + 3) & 3]
                    shifted[top + row] = xtime(column[row] ^ following) ^ following ^ others
        for i in range(16):
            state[i] = shifted[i] ^ round_key[i]

    ciphertext: bit128 = 0
    for i in range(16):
        ciphertext = (ciphertext << 8) | state[i]
    return ciphertext


@testbench
def test() -> None:
    """FIPS 197, C.1. Polyphony compiles only what a test bench calls."""
    key: bit128 = 0x000102030405060708090A0B0C0D0E0F
    plaintext: bit128 = 0x00112233445566778899AABBCCDDEEFF
    assert naive(key, plaintext) == 0x69C4E0D86A7B0430D8CDB78070B4C55A


test()
