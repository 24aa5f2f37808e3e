"""AES-128 restructured for the compiler: the state is one word, and a round has no loop.

Polyphony inlines the functions, and fits the whole round into one cycle. It widens nothing by
itself, so a value is given its full width before it is shifted left.
"""

from polyphony import testbench
from polyphony.typing import bit32, bit128
from sbox import SBOX


def sub_word(word: bit32) -> bit32:
    row_0_: bit32 = SBOX[(word >> 24) & 0xFF]
    row_1_: bit32 = SBOX[(word >> 16) & 0xFF]
    row_2_: bit32 = SBOX[(word >> 8) & 0xFF]
    row_3_: bit32 = SBOX[word & 0xFF]
    return (row_0_ << 24) | (row_1_ << 16) | (row_2_ << 8) | row_3_


def diagonal(first: bit32, second: bit32, third: bit32, fourth: bit32) -> bit32:
    """A column of ShiftRows."""
    return (first & 0xFF000000) | (second & 0xFF0000) | (third & 0xFF00) | (fourth & 0xFF)


def rot_word(word: bit32) -> bit32:
    return ((word & 0xFFFFFF) << 8) | (word >> 24)


def xtime(word: bit32) -> bit32:
    """Doubles each byte in GF(2^8)."""
    carry: bit32 = (word >> 7) & 0x01010101
    return ((word & 0x7F7F7F7F) << 1) ^ (carry << 4) ^ (carry << 3) ^ (carry << 1) ^ carry


def mix_column(column: bit32) -> bit32:
    following: bit32 = rot_word(column)
    pairs: bit32 = column ^ following
    return xtime(pairs) ^ following ^ rot_word(rot_word(pairs))


def join(first: bit32, second: bit32, third: bit32, fourth: bit32) -> bit128:
    wide_a: bit128 = first
    wide_b: bit128 = second
    wide_c: bit128 = third
    return (wide_a << 96) | (wide_b << 64) | (wide_c << 32) | fourth


def next_round_key(key: bit128, rcon: bit32) -> bit128:
    last: bit32 = key & 0xFFFFFFFF
    word_a: bit32 = (key >> 96) ^ sub_word(rot_word(last)) ^ (rcon << 24)
    word_b: bit32 = ((key >> 64) & 0xFFFFFFFF) ^ word_a
    word_c: bit32 = ((key >> 32) & 0xFFFFFFFF) ^ word_b
    return join(word_a, word_b, word_c, last ^ word_c)


def restructured(key: bit128, plaintext: bit128) -> bit128:
    state: bit128 = plaintext ^ key
    round_key: bit128 = key
    rcon: bit32 = 1
    while True:
        sub_a: bit32 = sub_word(state >> 96)
        sub_b: bit32 = sub_word((state >> 64) & 0xFFFFFFFF)
        sub_c: bit32 = sub_word((state >> 32) & 0xFFFFFFFF)
        sub_d: bit32 = sub_word(state & 0xFFFFFFFF)
        col_a: bit32 = diagonal(sub_a, sub_b, sub_c, sub_d)
        col_b: bit32 = diagonal(sub_b, sub_c, sub_d, sub_a)
        col_c: bit32 = diagonal(sub_c, sub_d, sub_a, sub_b)
        col_d: bit32 = diagonal(sub_d, sub_a, sub_b, sub_c)
        plain: bit128 = join(col_a, col_b, col_c, col_d)
        mixed: bit128 = join(
            mix_column(col_a), mix_column(col_b), mix_column(col_c), mix_column(col_d)
        )
        round_key = next_round_key(round_key, rcon)
        state = (plain if rcon == 0x36 else mixed) ^ round_key
        if rcon == 0x36:
            break
        rcon = xtime(rcon)
    return state


@testbench
def test() -> None:
    """FIPS 197, C.1. Polyphony compiles only what a test bench calls."""
    key: bit128 = 0x000102030405060708090A0B0C0D0E0F
    plaintext: bit128 = 0x00112233445566778899AABBCCDDEEFF
    assert restructured(key, plaintext) == 0x69C4E0D86A7B0430D8CDB78070B4C55A


test()
