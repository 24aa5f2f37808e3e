"""--trace, as sqlite3 reads it, and the commands of `rc1000 trace`."""

import csv
import io
import json
import re
import shlex
from collections import Counter, defaultdict

from harness import CIPHER, KEY, LESSON_3, NOT_AES, ROOT, ProgramTest, openssl
from readers import Wave, column, sql

MIB = 2**20
SMALL = ("--size", "64KiB")
SLOW_BANKS = "--set=fpga.memory_clock=10MHz"


class TraceTest(ProgramTest):
    def record(self, *arguments, name="run.db", command="run"):
        return self.json(command, "--trace", name, *arguments)

    def rows(self, condition="true"):
        query = f"SELECT * FROM transactions WHERE {condition} ORDER BY start_ps, id"
        rows = sql(self.folder / "run.db", query)
        return [{**row, "details": json.loads(row["details"] or "{}")} for row in rows]

    def total(self, component, name):
        condition = f"component LIKE '%{component}' AND name = '{name}'"
        query = f"SELECT sum(value) FROM samples JOIN counters ON id = counter WHERE {condition}"
        return column(self.folder / "run.db", query)[0]

    def listed(self, *filters):
        return self.json("trace", "list", "run.db", *filters)["transactions"]

    def text(self, *arguments):
        return self.succeed("trace", *arguments).stdout.decode()


class Contents(TraceTest):
    def test_default_trace_is_small_and_does_not_change_results(self):
        plain = self.json("compare", "--out=plain")
        traced = self.record(
            "--out=traced", "--wave=run.fst", "--wave-window=200ms+5us", command="compare"
        )
        self.assertEqual({**plain, "wall_s": 0}, {**traced, "wall_s": 0})
        self.assertEqual(self.read("plain"), self.read("traced"))
        self.assertLess(len(self.read("run.db")), 10**7)
        self.assertEqual(column(self.folder / "run.db", "PRAGMA integrity_check"), ["ok"])

        fpga, gpu = self.json("trace", "summary", "run.db")["devices"]
        self.assertEqual([fpga["bottleneck"], gpu["bottleneck"]], ["PCI bus", "kernel"])
        self.assertEqual(
            [phase["bottleneck"] for phase in fpga["phases"]], ["PCI bus", "cores", "PCI bus", None]
        )
        # 64 bytes take 33 clocks of 30 ns one way and 32 the other; descriptors add 1%.
        self.assertAlmostEqual(
            fpga["limits"][0]["ceiling_mibps"], 512 / MIB / (65 * 30e-9), delta=3
        )
        # Four cores at 70 MHz, 33 cycles for 128 bits.
        self.assertAlmostEqual(
            fpga["phases"][1]["limits"][0]["ceiling_mibps"], 4 * 128 * 70e6 / 33 / MIB, places=2
        )
        self.assertIn("Bottleneck: the PCI bus", self.text("summary", "run.db"))

    def test_every_transaction_is_caused_by_driver_call(self):
        self.record(*SMALL, "--trace-detail", command="compare")
        rows = {row["id"]: row for row in self.rows()}
        first_call = min(row["start_ps"] for row in rows.values() if row["kind"] == "call")
        links = set()
        for row in rows.values():
            if row["cause"] is not None:
                self.assertLessEqual(rows[row["cause"]]["start_ps"], row["start_ps"])
                links.add(f"{rows[row['cause']]['kind']}>{row['kind']}")
            elif row["start_ps"] > first_call and row["kind"] != "job":  # before it, firmware ran
                self.assertEqual((row["kind"], row["component"]), ("call", "node0.host.main"))
        expected = """call>call call>register call>burst call>mapping call>configuration
            register>command register>dma register>handover dma>descriptor dma>interrupt
            descriptor>burst descriptor>sram command>handover command>lane command>descriptor
            command>kernel command>interrupt lane>sram lane>crossing lane>block lane>interrupt"""
        self.assertEqual(links, set(expected.split()))

    def test_register_access_is_decoded_with_correct_source_line(self):
        self.record(*SMALL)
        start = self.rows("name = 'DMACSR0' AND value = 3")[0]
        fields = {"ENABLE": 1, "START": 1, "ABORT": 0, "CLEAR_INTERRUPT": 0}
        self.assertEqual(
            (start["action"], start["bytes"], start["details"]["fields"]), ("write", 1, fields)
        )
        [call] = self.rows(f"id = {start['cause']}")
        self.assertEqual((call["name"], call["address"]), ("rc1000_write", start["address"]))
        source = (ROOT / call["details"]["file"]).read_text().splitlines()
        # For a macro's call over several lines, GCC gives the first and Clang the last.
        line = call["details"]["line"] - 1
        start = re.split("[;{}]", "".join(source[:line]))[-1]
        statement = start + "".join(source[line:]).split(";")[0]
        self.assertRegex(statement, r"^ *return rc1000_write8\(.*PLX9080_DMACSR_START")

    def test_transactions_and_counters_add_up_to_the_job(self):
        [device] = self.record(*SMALL, "--trace-detail")["devices"]
        size, blocks = 65536, 4096
        moved = Counter()
        for row in self.rows("kind IN ('descriptor', 'sram', 'crossing', 'block')"):
            moved[row["kind"], row["name"], row["action"]] += row["bytes"]
        self.assertEqual(list(moved.values()), [size] * 9, moved)
        lanes = [(row["end_ps"] - row["start_ps"]) / 1e12 for row in self.rows("kind = 'lane'")]
        for traced, timed in zip(lanes, device["lane_busy_s"], strict=True):
            self.assertAlmostEqual(traced, timed, delta=2e-12)
        self.assertEqual(self.total("lane_", "blocks"), blocks)
        self.assertAlmostEqual(self.total("lane0", "core_busy"), blocks / 4 * 33e12 / 70e6, delta=2)
        self.assertAlmostEqual(
            self.total("bank0", "fpga_busy"), blocks / 4 * 8e12 / 33e6, delta=blocks
        )
        bursts = self.rows("kind = 'burst'")
        self.assertEqual(
            self.total("pci", "to_host") + self.total("pci", "to_device"),
            sum(row["bytes"] for row in bursts),
        )
        waits = sum(row["end_ps"] - row["start_ps"] for row in self.rows("name = 'to core'"))
        self.assertEqual(self.total("to_core", "level"), waits)

    def test_trace_window_limits_detail_to_given_time(self):
        self.record(*SMALL, "--trace-detail")
        start = self.rows("kind = 'descriptor'")[15]["start_ps"]
        end = start + 200 * 10**6

        def described(condition):
            rows = self.rows(condition)
            for row in rows:  # ids count the detail too
                row["id"] = row["cause"] = row["details"]["interrupt"] = None
            return rows

        detail = "kind IN ('burst', 'sram', 'crossing', 'block')"
        expected = described(f"NOT {detail} OR (start_ps <= {end} AND end_ps >= {start})")
        self.record(*SMALL, f"--trace-window={start}ps..{end}ps")
        self.assertCountEqual(map(str, described("true")), map(str, expected))
        self.assertLessEqual({"burst", "block"}, {row["kind"] for row in expected})

    def test_bank_load_is_even_while_bursts_are_merged(self):
        self.record("--size=1MiB", "--set=trace.interval=10us")
        start = self.rows("kind = 'dma'")[0]["start_ps"]
        chosen = "component LIKE '%bank0' AND name = 'host_busy'"
        during = f"start_ps BETWEEN {start + 10**8} AND {start + 10**9}"
        query = (
            f"SELECT value FROM samples JOIN counters ON id = counter WHERE {chosen} AND {during}"
        )
        samples = column(self.folder / "run.db", query)
        self.assertEqual(len(samples), 90)
        for busy in samples:  # 16 words in each 33 clocks, with a pause for each descriptor
            self.assertAlmostEqual(busy / 10**7, 16 / 33, delta=0.04)

    def test_a_slow_job_gets_longer_samples_and_so_a_small_trace(self):
        self.record(*SMALL, "--set=fpga.memory_clock=400kHz", "--set=sram.access_cycles=16")
        self.assertLess(len(self.read("run.db")), 10**7)

    def test_the_stored_settings_and_seed_repeat_the_run(self):
        self.write("my.toml", b'seed = 77\n[pci]\nclock = "25 MHz"\n')
        self.record("--size=5000", "--config=my.toml", "--device=fpga")
        (self.folder / "my.toml").unlink()
        self.shell(self.json("trace", "summary", "run.db")["command"] + " --trace again.db")
        self.assertEqual(self.read("run.db"), self.read("again.db"))

    def test_handler_calls_link_to_interrupt_and_dma_error_links_to_descriptor(self):
        def causes(condition):
            chain = self.rows(condition)[:1]
            while chain[-1]["cause"]:
                chain += self.rows(f"id = {chain[-1]['cause']}")
            return [row["name"] for row in chain]

        self.driver("interrupt", env={"RC1000_TRACE": "run.db"})
        self.assertEqual(
            causes("component LIKE '%thread1'"),
            ["rc1000_write", "LOCAL_INPUT", "BANK_REQUEST", "rc1000_write"],
        )
        self.driver("bad-dma", env={"RC1000_TRACE": "run.db"})
        self.assertEqual(
            causes("kind = 'diagnostic'"),
            ["dma-unmapped", "descriptor", "block", "DMACSR0", "rc1000_write"],
        )
        self.assertEqual(self.rows("kind = 'dma'")[0]["details"], {"error": "master abort"})


class Summary(TraceTest):
    def bottlenecks(self, *arguments):
        self.record(*arguments)
        [device] = self.json("trace", "summary", "run.db")["devices"]
        return [device["bottleneck"], *(phase["bottleneck"] for phase in device["phases"][:3])]

    def test_slow_banks_are_reported_as_bottleneck_with_ceiling(self):
        self.assertEqual(
            self.bottlenecks(*SMALL, SLOW_BANKS), ["PCI bus", "PCI bus", "banks", "PCI bus"]
        )
        # Four banks at 10 MHz, 8 accesses for 128 bits.
        ceiling = 4 * 128 * 10e6 / 8 / MIB
        self.assertRegex(
            self.text("summary", "run.db"), rf"Processing .* banks .* {ceiling:.1f} Mib/s"
        )

    def test_the_bottleneck_follows_the_settings(self):
        for arguments, whole, upload, processing in (
            (("--set=fpga.core_clock=5MHz",), "cores", "PCI bus", "cores"),
            (("--set=sram.access_cycles=16",), "banks", "PCI bus", "banks"),
            (("--set=pci.local_clock=5MHz",), "local bus", "local bus", "cores"),
            (("--set=host.interrupt_latency=10ms",), "driver", "PCI bus", "cores"),
            (
                ("--device=gpu", "--set=gpu.link_bandwidth=10MB/s"),
                "PCIe link",
                "PCIe link",
                "kernel",
            ),
        ):
            self.assertEqual(self.bottlenecks(*SMALL, *arguments)[:3], [whole, upload, processing])

    def test_shallow_fifos_are_reported_as_bottleneck(self):
        fast_core = ("--design", NOT_AES, *SMALL, "--set=fpga.core_clock=10MHz")
        self.rc1000("run", "--trace=run.db", *fast_core, "--set=fpga.fifo_depth=2")
        [device] = self.json("trace", "summary", "run.db")["devices"]
        self.assertEqual(device["phases"][1]["bottleneck"], "FIFOs")
        self.rc1000("run", "--trace=run.db", *fast_core, "--set=fpga.fifo_depth=64")
        [device] = self.json("trace", "summary", "run.db")["devices"]
        self.assertEqual(device["phases"][1]["bottleneck"], "banks")

    def test_short_job_bus_utilisation_matches_recorded_bursts(self):
        def utilisation_and_truth():
            [device] = self.json("trace", "summary", "run.db")["devices"]
            start, end = device["start_ps"], device["end_ps"]
            bursts = self.rows(f"kind = 'burst' AND start_ps >= {start} AND start_ps <= {end}")
            clocks = sum(
                row["details"]["clocks"] + (2 if row["name"] == "plx" else 1) for row in bursts
            )
            return device["resources"][0]["utilisation"], clocks * 30_000 / (end - start)

        self.record("--size=16", "--trace-detail")
        self.assertAlmostEqual(*utilisation_and_truth(), delta=0.02)
        self.shell(
            shlex.quote(str(LESSON_3)), RC1000_TRACE="run.db", RC1000_SET="trace.detail=true"
        )
        self.assertAlmostEqual(*utilisation_and_truth(), delta=0.02)

    def test_runs_with_little_or_nothing_in_them_have_a_summary(self):
        for arguments, text in (
            (("--size=0",), "0 bytes in"),
            (("--size=1", "--device=cpu"), "the CPU"),
        ):
            self.record(*arguments)
            self.assertIn(text, self.text("summary", "run.db"))
        self.driver(env={"RC1000_TRACE": "run.db"})
        self.assertIn("Register writes", self.text("summary", "run.db"))


class Listing(TraceTest):
    def test_each_filter_matches_equivalent_sql_query(self):
        self.record("--size=8KiB", "--trace-detail", command="compare")
        time = self.rows("kind = 'lane'")[0]["start_ps"]
        page = self.rows("kind = 'descriptor' AND component LIKE '%dma0'")[0]["address"]
        for filters, condition in (
            ((), "true"),
            (("--kind", "Lane, kernel"), "kind IN ('lane', 'kernel')"),
            (
                ("--component=bank*,gpu.copy",),
                "component GLOB '*.bank?' OR component = 'node0.gpu.copy'",
            ),
            ((f"--time={time}ps+1us",), f"start_ps <= {time + 10**6} AND end_ps >= {time}"),
            (
                (f"--address={page + 70:#x}",),
                f"{page + 70} BETWEEN address AND address + bytes - 1",
            ),
            (
                ("--address=2MiB..0x20001F", "--kind=block"),
                "kind = 'block' AND local_address IN (0x200000, 0x200010)",
            ),
        ):
            self.assertGreater(len(self.rows(condition)), 1, condition)
            self.assertEqual(self.listed(*filters), self.rows(condition), filters)
        self.assertEqual(self.listed("--limit=3"), self.rows()[:3])
        self.assertRegex(
            self.text("list", "run.db", "--component=plx"), r"DMACSR0 write = 0x3 \(ENABLE START\)"
        )

    def test_a_byte_is_followed_through_every_layer(self):
        data = bytes(range(251)) * 160
        self.write("in", data)
        settings = ("--set=gpu.chunk=16KiB", "--set=trace.secrets=true")
        self.record("--in=in", *CIPHER, "--trace-detail", *settings, command="compare")
        for offset in (0, 10047, 10048, 33333, len(data) - 1):
            fpga, gpu = self.json("trace", "list", "run.db", f"--follow={offset}")["journeys"]
            carriers = (
                "mapping",
                "descriptor",
                "burst",
                "sram",
                "lane",
                "crossing",
                "block",
                "kernel",
            )
            self.assertEqual(
                " ".join(step["kind"] for step in fpga["transactions"] if step["kind"] in carriers),
                "mapping descriptor burst sram lane sram crossing block "
                "crossing sram descriptor burst sram",
            )
            [block] = [step["details"] for step in fpga["transactions"] if step["kind"] == "block"]
            first = offset - offset % 16
            self.assertEqual(block["in"], data[first : first + 16].hex())
            self.assertEqual(block["out"], openssl(data)[first : first + 16].hex())
            self.assertEqual(gpu["local_address"], offset % 16384)
            self.assertEqual(
                [step["kind"] for step in gpu["transactions"] if step["kind"] in carriers],
                ["mapping", "descriptor", "kernel", "descriptor"],
            )
        self.assert_one_line(
            self.rc1000("trace", "list", "run.db", f"--follow={len(data)}"), 2, "no byte at"
        )

    def test_commands_suggested_by_follow_record_block_waveform(self):
        self.record("--size=1MiB", SLOW_BANKS, *CIPHER, "--set=trace.secrets=true")
        for trace in ("run.db", "detail.db"):
            command = self.text("list", trace, "--follow=700000").splitlines()[-1]
            self.shell(command.replace("REDACTED", KEY))
        counter = int(CIPHER[-1], 16) + 700000 // 16
        self.assertTrue(Wave(self.folder / "block.fst").times("g_lane[2].u_core.state_q", counter))


class Diff(TraceTest):
    def test_runs_that_are_only_recorded_differently_do_not_differ(self):
        self.record(*SMALL)
        self.record(
            *SMALL, "--trace-detail", "--wave=w.fst", "--wave-trigger=stall", name="other.db"
        )
        text = self.text("diff", "run.db", "other.db")
        for sentence in ("No setting differs", "do not diverge", "No lane stalled"):
            self.assertIn(sentence, text)

    def test_a_slowdown_is_traced_from_its_setting_to_its_first_stall(self):
        [fast] = self.record(*SMALL, name="fast.db")["devices"]
        [slow] = self.record(*SMALL, SLOW_BANKS)["devices"]
        diff = self.json("trace", "diff", "fast.db", "run.db")
        self.assertEqual(
            diff["settings"], [{"name": "fpga.memory_clock", "a": "33MHz", "b": "10MHz"}]
        )
        self.assertEqual(
            [diff["first_divergence"][side]["value"] for side in "ab"], [33_000_000, 10_000_000]
        )

        text = self.text("diff", "fast.db", "run.db")
        longer = (slow["processing_s"] - fast["processing_s"]) * 1e6
        self.assertRegex(text, rf"Processing .* \+{longer:.2f} us +cores -> banks")
        # Banks give a block each 56 core cycles, and the core needs 33.
        starved = int(re.search(r"lane3 starved +0 +(\d+) +\+\1", text)[1])
        self.assertAlmostEqual(starved, 1024 * (56 - 33), delta=2 * 56)
        self.shell(text.splitlines()[-1])
        first = diff["b"]["devices"][0]["lanes"][0]["first_stall_ps"]
        self.assertEqual(Wave(self.folder / "stall.fst").times("lane0.stall", 1)[0], first)

    def test_slower_host_memory_diverges_at_first_descriptor(self):
        self.record(*SMALL, name="fast.db")
        self.record(*SMALL, "--set=host.memory_latency=600ns")
        divergence = self.json("trace", "diff", "fast.db", "run.db")["first_divergence"]
        self.assertEqual(divergence["b"], self.rows("kind = 'descriptor'")[0])


class Export(TraceTest):
    def test_csv_export_matches_transactions_view(self):
        self.record("--size=4KiB", "--trace-detail", command="compare")
        self.text("export", "run.db", "--out=run.csv")
        expected = sql(self.folder / "run.db", "SELECT * FROM transactions ORDER BY start_ps, id")
        as_text = [
            {key: "" if value is None else str(value) for key, value in row.items()}
            for row in expected
        ]
        self.assertEqual(list(csv.DictReader(io.StringIO(self.read("run.csv").decode()))), as_text)

    def test_perfetto_export_has_valid_tracks_flows_and_counters(self):
        self.record(*SMALL, "--trace-detail", command="compare")
        events = defaultdict(list)
        for event in json.loads(self.text("export", "run.db", "--format=perfetto"))["traceEvents"]:
            events[event["ph"]].append(event)
        rows = {row["id"]: row for row in self.rows()}
        slices = {event["args"]["id"]: event for event in events["X"]}
        self.assertEqual(slices.keys(), rows.keys())

        names = {event["tid"]: event["args"]["name"] for event in events["M"] if "tid" in event}
        free_from = defaultdict(int)
        for number, event in slices.items():
            row = rows[number]
            self.assertEqual("node0." + names[event["tid"]], f"{row['component']} {row['kind']}")
            self.assertAlmostEqual(event["ts"] * 1e6, row["start_ps"], delta=501)
            self.assertGreaterEqual(round(event["ts"] * 1000), free_from[event["tid"]])
            free_from[event["tid"]] = round((event["ts"] + event["dur"]) * 1000)

        self.assertGreater(len(events["s"]), 400)
        for start, finish in zip(events["s"], events["f"], strict=True):
            for flow, number in ((start, rows[finish["id"]]["cause"]), (finish, start["id"])):
                self.assertEqual(
                    (flow["tid"], flow["ts"]), (slices[number]["tid"], slices[number]["ts"])
                )
        rates = [event["args"]["MB/s"] for event in events["C"] if event["name"] == "pci to_host"]
        self.assertAlmostEqual(sum(rates), self.total("pci", "to_host"), delta=1)  # 1 us each
        self.assertEqual(rates[-1], 0)
