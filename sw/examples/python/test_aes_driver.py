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

# The fixture `machine` comes from rc1000's plug-in. With every rule set to fail, even a leak fails.
pytestmark = pytest.mark.rc1000_settings({"check.all": "fail"})


@pytest.fixture
def driver(machine):
    with closing(AesDriver(machine.node())) as driver:
        yield driver


@pytest.mark.rc1000_stress(runs=4)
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


def test_the_driver_recovers_from_an_aborted_dma(machine, driver):
    driver.board.device.arm_fault("master_abort")
    assert driver.crypt(PLAINTEXT, KEY, COUNTER) == CIPHERTEXT
    assert [each.rule for each in machine.diagnostics()] == ["fault-injected"]


def test_each_page_crosses_the_bus_once_each_way(tmp_path):
    with (
        rc1000.Machine(trace=tmp_path / "run.db") as machine,
        closing(AesDriver(machine.node())) as driver,
    ):
        driver.crypt(bytes(3 * 4096), KEY, COUNTER)
    with rc1000.Trace(tmp_path / "run.db") as trace:
        assert sum(each.bytes for each in trace.transactions("descriptor")) == 6 * 4096
