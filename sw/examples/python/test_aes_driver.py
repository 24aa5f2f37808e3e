"""Tests aes_driver.py on the simulated card. Run it with pytest."""

import random
from contextlib import closing

import pytest
import rc1000
from aes_driver import AesDriver

# NIST SP 800-38A, F.5.1.
KEY = bytes.fromhex("2b7e151628aed2a6abf7158809cf4f3c")
COUNTER = bytes.fromhex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff")
PLAINTEXT = bytes.fromhex("6bc1bee22e409f96e93d7e117393172a")
CIPHERTEXT = bytes.fromhex("874d6191b620e3261bef6864990db6ce")


@pytest.fixture
def machine():
    """With every rule set to fail, even a leak raises an exception."""
    with rc1000.Machine({"check.all": "fail"}) as machine:
        yield machine


@pytest.fixture
def driver(machine):
    with closing(AesDriver(machine.node())) as driver:
        yield driver


def test_the_nist_vector(driver):
    assert driver.crypt(PLAINTEXT, KEY, COUNTER) == CIPHERTEXT


@pytest.mark.parametrize("size", [1, 4096, 70001])
def test_any_size_matches_the_cpu(machine, driver, size):
    data = random.Random(size).randbytes(size)
    expected = rc1000.FastAES(machine).crypt(data, KEY, COUNTER, "cpu")
    assert driver.crypt(data, KEY, COUNTER) == expected


def test_the_checker_names_a_mistake_and_its_line(driver):
    driver.board.device.set_master(False)
    with pytest.raises(rc1000.RuleError, match=r"aes_driver\.py:\d+") as caught:
        driver.crypt(PLAINTEXT, KEY, COUNTER)
    assert caught.value.rule == "dma-without-bus-mastering"


def test_a_dma_that_always_aborts_is_an_error():
    with (
        rc1000.Machine({"fault.master_abort": "100%"}) as machine,
        closing(AesDriver(machine.node())) as driver,
        pytest.raises(rc1000.BusError),
    ):
        driver.crypt(PLAINTEXT, KEY, COUNTER)


def test_each_page_crosses_the_bus_once_each_way(tmp_path):
    with (
        rc1000.Machine(trace=tmp_path / "run.db") as machine,
        closing(AesDriver(machine.node())) as driver,
    ):
        driver.crypt(bytes(3 * 4096), KEY, COUNTER)
    with rc1000.Trace(tmp_path / "run.db") as trace:
        assert [each.bytes for each in trace.transactions("descriptor")] == [4096] * 6
