"""The Python package's own tests, which test_python.py runs where pip has installed it."""

import array
import gc
import io
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pytest
import rc1000
from rc1000 import constants as c

KEY, IV = bytes(range(32)), bytes(15) + b"\xfe"


@pytest.fixture
def machine():
    with rc1000.Machine({"cluster.nodes": 2, "fpga.core_clock": "50 mhz"}) as machine:
        yield machine


@pytest.fixture
def card(machine):
    card = machine.node().find_device(c.RC1000_CARD_VENDOR_ID, c.RC1000_CARD_DEVICE_ID)
    card.set_decode()
    card.set_master()
    return card


def openssl(data):
    command = ["openssl", "enc", "-aes-256-ctr", "-K", KEY.hex(), "-iv", IV.hex()]
    return subprocess.run(command, input=bytes(data), capture_output=True, check=True).stdout


def test_a_setting_keeps_its_quotes():
    given = {"gpu.opencl_device": "'x", "seed": "5", "wave.scope": "it's"}
    with rc1000.Machine(given) as machine:
        assert {key: machine.node().setting_text(key) for key in given} == given


def test_settings_time_and_registers(machine, card):
    node = machine.node()
    assert node.setting("fpga.core_clock") == 50_000_000
    assert node.setting_text("fpga.core_clock") == "50MHz"
    before = node.now()
    node.delay(5 * rc1000.S)
    assert 5 * rc1000.S <= node.now() - before < 5 * rc1000.S + rc1000.US
    assert card.config_read(c.RC1000_PCI_VENDOR, 2) == 0x10B5
    with card.map_bar(c.RC1000_CARD_BAR_PLX) as plx:
        plx.write32(c.PLX9080_MBOX2, 0xFFFFFFFF)
        assert plx.read32(c.PLX9080_MBOX2) == 0xFFFFFFFF


def test_each_failure_is_an_exception_that_leaves_the_machine_usable(machine, card):
    node = machine.node()
    with card.map_bar(c.RC1000_CARD_BAR_BOARD) as board, card.dma_alloc(16) as memory:
        for kind, text, action in (
            (rc1000.BusyError, "already open", rc1000.Machine),
            (rc1000.NotFoundError, "no node 2", lambda: machine.node(2)),
            (rc1000.NotFoundError, "no BAR5", lambda: card.map_bar(5)),
            (rc1000.SettingError, "did you mean", lambda: node.setting("sead")),
            (rc1000.SettingError, "did you mean aes", lambda: card.load_design("aess")),
            (rc1000.SettingError, "seed = 1,seed=2", lambda: rc1000.Machine({"seed": "1,seed=2"})),
            (rc1000.SettingError, "comma", lambda: rc1000.Machine({"seed=1,seed": "2"})),
            (TimeoutError, "within 1ms", lambda: card.irq_wait(rc1000.MS)),
            (rc1000.DeadlockError, "never end", card.irq_wait),
            (rc1000.RuleError, "wrong-width", lambda: board.read8(c.RC1000_BOARD_ID)),
            (ValueError, "is 256", lambda: board.write8(0, 256)),
            (ValueError, "is -4", lambda: board.read32(-4)),
            (ValueError, "is 4294967296", lambda: card.map_bar(1 << 32)),
            (ValueError, "not inside", lambda: memory.write(1, bytes(16))),
            (ValueError, "read-only", lambda: card.dma_map(b"x", rc1000.Direction.FROM_DEVICE)),
            (ValueError, "zero byte", lambda: card.load_design("aes\0")),
            (TypeError, "NoneType", lambda: board.read32(None)),
            (TypeError, "bytes", lambda: node.delay(b"1")),
            (TypeError, "mapping", lambda: rc1000.Machine("seed=1")),
            (
                ValueError,
                "read-only",
                lambda: card.dma_map(
                    memoryview(bytearray(1)).toreadonly(), rc1000.Direction.TO_DEVICE
                ),
            ),
            (rc1000.BusyError, "cannot close", lambda: node.start_thread(machine.close).join()),
            (TypeError, "float", lambda: node.delay(1e6)),
        ):
            with pytest.raises(kind, match=text):
                action()
        assert board.read32(c.RC1000_BOARD_ID).to_bytes(4, "little") == b"RC1K"


def test_the_memory_of_a_closed_machine_cannot_be_accessed(machine, card):
    node, memory, aes = machine.node(), card.dma_alloc(16), rc1000.FastAES(machine)
    buffer, sram = bytearray(16), card.sram()
    mapping = card.dma_map(buffer, rc1000.Direction.BIDIRECTIONAL)
    with pytest.raises(BufferError):
        buffer.extend(bytes(1 << 20))
    machine.close()
    buffer.extend(b"free again")
    for action in (
        node.now,
        card.set_master,
        mapping.sync_for_cpu,
        lambda: memory.read(0, 1),
        lambda: sram.read(0, 1),
        lambda: aes.crypt(b"x", KEY, IV),
    ):
        with pytest.raises(rc1000.ArgumentError):
            action()


def test_threads_run_in_order_of_simulated_time_and_join_raises_their_exception(machine):
    node, order = machine.node(), []

    def tick(period):
        for _ in range(3):
            node.delay(period * rc1000.US)
            with lock:
                order.append(period)

    with closing(node.create_lock()) as lock:
        threads = [node.start_thread(lambda period=period: tick(period)) for period in (5, 7)]
        for thread in threads:
            thread.join()
    assert order == [5, 7, 5, 7, 5, 7]  # at 5, 7, 10, 14, 15 and 21 us
    with pytest.raises(ZeroDivisionError):
        node.start_thread(lambda: 1 / 0).join()
    with pytest.raises(rc1000.NotFoundError, match="no node 9"):
        node.start_thread(lambda: machine.node(9)).join()


def test_a_with_block_holds_a_lock(machine):
    node, order = machine.node(), []

    def hold(name):
        with lock:
            order.append(name)
            node.delay(rc1000.US)
            order.append(name)

    with closing(node.create_lock()) as lock:
        for thread in [node.start_thread(lambda name=name: hold(name)) for name in "ab"]:
            thread.join()
    assert order == list("aabb")


def test_closing_reports_every_failed_thread_and_succeeds_in_mid_job(machine):
    node, aes = machine.node(), rc1000.FastAES(machine)
    for body in (lambda: 1 / 0, lambda: {}["second"], lambda: aes.crypt(bytes(999), KEY, IV)):
        node.start_thread(body)
    node.delay(rc1000.MS)
    with pytest.raises(ZeroDivisionError, match="Also raised: KeyError"):
        machine.close()
    with rc1000.Machine() as again:
        assert rc1000.FastAES(again).crypt(b"x", KEY, IV) == openssl(b"x")


def test_a_machine_that_is_left_open_reports_its_failures_at_exit():
    program = (
        "import rc1000; n = rc1000.Machine().node(); n.start_thread(lambda: 1 / 0); n.delay(10**6)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert b"ZeroDivisionError" in result.stderr


def test_two_fastaes_objects_share_the_devices(machine):
    first = rc1000.FastAES(machine)
    with rc1000.FastAES(machine) as second:
        second.set("fpga", "core_clock_hz", 7_000_000)
    assert first.get("fpga", "core_clock_hz") == 7_000_000
    assert first.crypt(b"x", KEY, IV) == openssl(b"x")
    with pytest.raises(rc1000.ArgumentError, match="closed"):
        second.get("fpga", "core_clock_hz")


def test_a_thread_that_still_waits_ends_with_its_machine(machine):
    node, before, seen = machine.node(), threading.active_count(), []

    def wait():
        try:
            while True:
                with suppress(rc1000.Error):
                    node.delay(rc1000.S)
        finally:
            seen.append("unwound")

    node.start_thread(wait)
    node.delay(rc1000.US)
    machine.close()
    assert (len(seen), threading.active_count()) == (1, before)


def test_a_handler_wakes_the_program(machine, card):
    with (
        card.map_bar(c.RC1000_CARD_BAR_PLX) as plx,
        card.map_bar(c.RC1000_CARD_BAR_BOARD) as board,
        machine.node().create_completion() as done,
    ):
        answers = []

        def on_interrupt():
            answers.append(board.read32(c.RC1000_BOARD_STATUS) & c.RC1000_BOARD_STATUS_DATA)
            with pytest.raises(rc1000.BusyError, match="close itself"):
                handler.close()
            done.signal()

        card.load_design()
        board.write32(c.RC1000_BOARD_IRQ_ENABLE, c.RC1000_BOARD_IRQ_STATUS_FULL)
        enables = c.PLX9080_INTCSR_PCI_ENABLE | c.PLX9080_INTCSR_LOCAL_INPUT_ENABLE
        plx.write32(c.PLX9080_INTCSR, enables)
        with card.irq_request(on_interrupt) as handler:
            board.write32(c.RC1000_BOARD_CONTROL, c.RC1000_SHELL_IDENTIFY)
            for _ in range(5):
                done.wait(rc1000.MS)
        assert answers == [c.RC1000_SHELL_IDENTIFY, 1, c.RC1000_CIPHER_AES, 4, 0b111]


def test_messages_cross_the_network(machine):
    here, there = machine.node(), machine.node(1)
    echo = there.start_thread(lambda: there.send(0, there.receive(99, tag=7).data.upper()))
    here.send(1, b"ping", tag=7)
    assert here.receive(99) == rc1000.Message(1, b"PING")
    echo.join()


def test_fastaes_takes_any_buffer_on_any_devices():
    words = array.array("I", range(30000))
    expected = openssl(words)
    with rc1000.Machine() as machine, rc1000.FastAES(machine) as aes:
        assert aes.devices == {"fpga": "aes", "gpu": "gt555m", "cpu": "core-i7"}
        for device in aes.devices:
            assert aes.crypt(words, KEY, IV, device) == expected
        assert aes.crypt(b"", KEY, IV) == b""
        slow = aes.crypt_in_place(bytearray(1 << 16), KEY, IV).shares["fpga"]
        aes.set("fpga", "core_clock_hz", aes.get("fpga", "core_clock_hz") // 2)
        slower = aes.crypt_in_place(bytearray(1 << 16), KEY, IV).shares["fpga"]
        assert slower.processing == pytest.approx(2 * slow.processing, rel=0.01)
        assert slower.upload == pytest.approx(slow.upload, rel=0.01)

        result = aes.crypt_in_place(words, KEY, IV, ["cpu", "gpu"])
        assert words.tobytes() == expected
        assert sum(share.bytes for share in result.shares.values()) == result.bytes == 120000
        with pytest.raises(rc1000.ArgumentError, match="not 5"):
            aes.crypt(b"x", b"short", IV)
        with pytest.raises(TypeError):
            aes.crypt(16, KEY, IV)


@pytest.mark.parametrize("kind", [bytearray, lambda size: memoryview(bytearray(size))])
def test_the_garbage_collector_can_free_a_buffer_together_with_its_mapping(kind):
    with rc1000.Machine({"check.leak": "off"}) as machine:
        cycle = [machine.node().find_device().dma_map(kind(64), rc1000.Direction.TO_DEVICE)]
    cycle.append(cycle)
    del cycle, machine
    assert gc.collect() > 0


def test_any_device_is_found_by_its_ids_or_by_its_index(machine):
    node = machine.node(1)
    vendors = {node.find_device(index=n).config_read(c.RC1000_PCI_VENDOR, 2) for n in (0, 1)}
    assert vendors == {c.RC1000_CARD_VENDOR_ID, c.RC1000_GPU_VENDOR_ID}
    gpu = node.find_device(device_id=c.RC1000_GPU_DEVICE_ID)
    assert gpu.config_read(c.RC1000_PCI_VENDOR, 2) == c.RC1000_GPU_VENDOR_ID
    assert gpu.irq_sleep(None) is False
    with pytest.raises(rc1000.NotFoundError):
        node.find_device(c.RC1000_GPU_VENDOR_ID, index=1)


def test_the_sram_pointer_and_the_bus_access_the_same_memory(machine, card):
    with (
        card.map_bar(c.RC1000_CARD_BAR_BOARD) as board,
        card.map_bar(c.RC1000_CARD_BAR_SRAM) as bar,
    ):
        board.write32(c.RC1000_BOARD_BANK_REQUEST, 1)
        while not board.read32(c.RC1000_BOARD_BANK_STATUS) & 1:
            pass
        sram = card.sram()
        sram.write(8, b"\x01\x02\x03\x04")
        bar.write32(12, 0x08070605)
        assert bar.read32(8) == 0x04030201
        assert sram.read(8, 8) == bytes(range(1, 9))
        with pytest.raises(rc1000.ArgumentError, match="not inside"):
            sram.read(8 << 20, 1)
        board.write32(c.RC1000_BOARD_BANK_RELEASE, 1)


def test_each_kind_of_argument_and_result_works_in_a_simulated_thread(machine, capfd):
    node, seen = machine.node(), []

    def body():
        node.delay(5 * rc1000.S)  # more than 32 bits
        seen.append(node.now() // rc1000.S)
        card = node.find_device(c.RC1000_CARD_VENDOR_ID, c.RC1000_CARD_DEVICE_ID)
        with card.dma_map(bytes(5000), rc1000.Direction.TO_DEVICE) as mapping:
            seen.extend(segment.bytes for segment in mapping.segments)
            mapping.sync_for_cpu(4096)
            mapping.sync_for_device(4096)
        node.start_thread(lambda: seen.append(node.setting_text("fpga.core_clock"))).join()
        machine.dump()
        node.timed_out("100%s of the lanes are late")

    with pytest.raises(rc1000.WaitTimeoutError, match="100%s of the lanes are late"):
        node.start_thread(body).join()
    assert seen == [5, 4096, 904, "50MHz"]
    assert "INTCSR" in capfd.readouterr().err


def test_a_message_that_is_too_long_gives_its_size_and_can_still_be_received(machine):
    here, there = machine.node(), machine.node(1)
    sender = there.start_thread(lambda: there.send(0, b"12345"))
    with pytest.raises(rc1000.MessageTooLongError) as caught:
        here.receive(4)
    assert (caught.value.sender, caught.value.size) == (1, 5)
    assert here.receive(5, sender=1).data == b"12345"
    sender.join()


@pytest.mark.parametrize("devices", ["cpu", 0, ["fpga", "cpu"]])
def test_fastaes_streams_and_reports_progress(machine, devices):
    aes, data = rc1000.FastAES(machine), bytes(range(256)) * 300
    source, output, done = io.BytesIO(data), io.BytesIO(), []

    def stream():
        aes.stream(
            lambda size: source.read(min(size, 999)), output.write, KEY, IV, devices, done.append
        )

    machine.node().start_thread(stream).join()
    assert output.getvalue() == openssl(data)
    assert done[-1] == len(data)
    assert aes.kinds == {"fpga": "fpga", "gpu": "gpu", "cpu": "cpu"}


def test_a_callback_can_cancel_a_job_and_its_exception_is_raised(machine):
    aes, data, done = rc1000.FastAES(machine), bytearray(1 << 16), []

    def cancel(count):
        done.append(count)
        aes.cancel()

    with pytest.raises(rc1000.CancelledError) as caught:
        aes.crypt_in_place(data, KEY, IV, ["fpga", "cpu"], cancel)
    [count] = done
    assert caught.value.bytes_done == count < len(data)
    assert data[:count] == openssl(bytes(count))
    for kind, read in (
        (ZeroDivisionError, lambda size: 1 / 0),
        (rc1000.ArgumentError, lambda size: bytes(size + 1)),
        (rc1000.BusyError, lambda size: machine.node()),
        (rc1000.BusyError, lambda size: machine.close()),
    ):
        with pytest.raises(kind):
            aes.stream(read, print, KEY, IV, "cpu")
    assert aes.crypt(b"x", KEY, IV) == openssl(b"x")


def test_the_ctr_module_stream_has_big_endian_headers_and_padded_data():
    assert rc1000.ctr_instruction(0x20, 0x1234) == b"\x20\x00\x12\x34"
    assert rc1000.ctr_segment(0x41, b"abcde") == b"\x41\x00\x00\x05abcde\0\0\0"


PP1000_PROGRAM = """
import rc1000, pytest
from rc1000 import constants as c

with rc1000.PP1000Card() as card:
    assert rc1000.PP1000Card.cards() == {card.card_id: 1}
    card.set_clock_rate(c.PP1000_VCLK, 20e6)
    card.request_banks(1)
    assert card.bank_status() == (1, 0)
    card.dma(b"abcd", 4, c.PP1000_PCI2LOCAL)
    card.memory.write(0, b"0123")
    card.dma(back := bytearray(8), 0, c.PP1000_LOCAL2PCI)
    assert back == b"0123abcd"
    card.release_banks(1)
    with pytest.raises(rc1000.RuleError, match="<string>:15"):
        card.dma(back, 0, c.PP1000_LOCAL2PCI)
    card.configure_from_file("build/lib/rc1000/designs/aes.so")
    card.set_gpo(False)
    assert card.read_gpi() is False
    card.set_timeout(1)
    with pytest.raises(rc1000.WaitTimeoutError):
        card.read_status()
    card.write_control(c.RC1000_SHELL_IDENTIFY)
    assert card.read_status() == c.RC1000_SHELL_IDENTIFY
"""


def test_the_pp1000_calls_move_data_and_talk_to_a_design():
    # The library's machine stays open until the process exits.
    subprocess.run([sys.executable, "-c", PP1000_PROGRAM.lstrip()], check=True, timeout=60)


def test_pp1000_opens_a_card_by_its_id():
    program = """
import os, rc1000
os.environ["RC1000_SET"] = "pci.cards=3"
with rc1000.PP1000Card(2) as last, rc1000.PP1000Card() as first:
    assert (last.card_id, first.card_id, sum(first.cards().values())) == (2, 0, 3)
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_a_trace_gives_transactions_causes_and_counters(tmp_path):
    path = tmp_path / "a?b #1.db"
    with rc1000.Machine({"seed": 5}, trace=path) as machine:
        rc1000.FastAES(machine).crypt(bytes(65536), KEY, IV)
    with rc1000.Trace(path) as trace:
        assert (trace.about["state"], trace.settings["seed"]) == ("finished", "5")
        step = next(trace.transactions("descriptor", "plx.dma0"))
        while cause := trace.cause_of(step):
            step = cause
        assert step.kind == "call"
        assert sum(each.bytes for each in trace.transactions("dma")) == 2 * 65536
        assert not list(trace.transactions(component="dma"))
        assert sum(gain for _, gain in trace.samples("node0.pci", "busy")) > 2 * 16384 * 30_000
        with pytest.raises(rc1000.TraceError, match="readonly"):
            list(trace.query("DELETE FROM records"))


def test_other_files_are_rejected_as_traces(tmp_path):
    (tmp_path / "text").write_text("not a database, however long it is" * 9)
    sqlite3.connect(tmp_path / "other").execute("CREATE TABLE t (x)")
    for name in ("text", "other", "missing", "."):
        with pytest.raises(rc1000.TraceError):
            rc1000.Trace(tmp_path / name)
    assert not (tmp_path / "missing").exists()
