"""Clusters and large GPU jobs through the program, and their paper."""

import re

from harness import CIPHER, ROOT, ProgramTest, openssl, slow
from readers import Wave, column

DATA = bytes(range(251)) * 399
GPUS = ("--device=gpu", "--set=gpu.profile=gtx560ti")
FOUR = "--set=cluster.nodes=4"


class Jobs(ProgramTest):
    def test_piped_job_matches_openssl_on_256_fpga_or_gpu_nodes(self):
        for device in ("--device=fpga",), GPUS:
            job = ("--in=-", "--out=-", *CIPHER, "--set=cluster.nodes=256")
            self.assertEqual(self.succeed("run", *device, *job, input=DATA).stdout, openssl(DATA))

    def test_encrypt_command_and_rc6_run_on_cluster(self):
        self.write("plain", DATA)
        self.succeed(
            "encrypt", "--in=plain", "--out=secret", "--pass=pass:x", "--device=fpga,gpu", FOUR
        )
        self.shell("openssl enc -d -aes-128-ctr -pbkdf2 -pass pass:x -in secret | cmp - plain")
        job = self.json("run", "--design=rc6", "--size=1000", "--blocks-per-key=7", FOUR)
        self.assertEqual((job["verified"], job["devices"][0]["keys"]), (True, 9))

    def test_cluster_is_reported_as_one_device_with_sequential_phases(self):
        (entry,) = self.json("run", *GPUS, FOUR)["devices"]
        phases = ("scatter_s", "upload_s", "processing_s", "download_s", "gather_s")
        self.assertEqual((entry["nodes"], entry["bytes"]), (4, 8 << 20))
        self.assertAlmostEqual(sum(entry[name] for name in phases), entry["total_s"], delta=1e-4)
        self.assertAlmostEqual(entry["scatter_s"], (6 << 20) / 114.4e6, delta=5e-4)

    def test_node_or_link_failure_is_reported_and_leaves_no_file(self):
        for fault, text in (
            ("node_failure", "error: node 2 has failed"),
            ("link_failure", "error: link 2, between node 2 and the switch, has failed"),
            ("surprise_removal", "error: node 2: "),
        ):
            # The first rounds have been written by then.
            faults = (
                f"--set=fault.{fault}=100%",
                "--set=fault.node=2",
                "--set=fault.window=90ms..",
            )
            job = ("--size=1MiB", "--set=cluster.round=64KiB", "--out=out")
            result = self.rc1000("run", FOUR, *faults, *job)
            self.assertEqual((result.returncode, self.files()), (1, []))
            for part in (text, "on node 2, ", "to replay this run"):
                self.assertIn(part, result.stderr.decode())

    def test_a_wrong_bit_on_another_node_is_found_at_the_root(self):
        faults = ("--set=fault.bit_flip=100%", "--set=fault.node=3", "--set=fault.limit=1")
        result = self.rc1000("run", FOUR, "--size=64KiB", *faults)
        wrong = int(re.search(rb"differs from OpenSSL's at byte (\d+)", result.stderr)[1])
        self.assertEqual((result.returncode, wrong // (16 << 10)), (1, 3))

    def test_invalid_cluster_settings_are_rejected_by_name(self):
        for text, *settings in (
            ("cluster.nodes = 513 is outside its range, 1 to 512", "cluster.nodes=513"),
            ("fault.node = 4 names no node", "cluster.nodes=4", "fault.node=4"),
            ("fault.node = two is not a number", "cluster.nodes=4", "fault.node=two"),
            ("did you mean 10gbe?", "network.profile=10GE"),
            ("which would be bytes", "network.bandwidth=10GB/s"),
            ("could be bits or bytes; give it in bits, as Gb/s", "network.bandwidth=8gb/s"),
            ("could be bits or bytes; give it in bytes, as GB/s", "gpu.link_bandwidth=8gb/s"),
            ("gpu.chunk, 8388608 bytes, does not fit in", "gpu.memory=4MiB", "cluster.nodes=2"),
            ("does not fit twice", "gpu.chunk=1GiB", "driver.strategy=overlapped"),
        ):
            options = [f"--set={setting}" for setting in settings]
            self.assert_one_line(self.rc1000("run", *GPUS, "--size=16", *options), 2, text)

    def test_a_bit_rate_may_be_typed_in_the_usual_ways(self):
        for typed in ("2.5Gb/s", "2.5 Gbps", "2500 Mbit/s"):
            config = self.succeed("config", f"--set=network.bandwidth={typed}").stdout
            self.assertIn(b'\nbandwidth = "2.5Gb/s"', config)


class Recordings(ProgramTest):
    def test_a_trace_has_each_node_and_link_and_changes_no_time(self):
        job = ("run", "--size=96KiB", "--set=cluster.nodes=3")
        plain = self.json(*job)["devices"]
        recording = ("--trace=run.db", "--trace-detail", "--wave=run.fst", "--wave-scope=network")
        self.assertEqual(self.json(*job, *recording)["devices"], plain)

        summary = self.json("trace", "summary", "run.db")
        (device,) = summary["devices"]
        self.assertEqual((device["nodes"], device["bottleneck"]), (3, "network"))
        self.assertEqual([node["bytes"] for node in summary["nodes"]], [32 << 10] * 3)
        root, *others = summary["nodes"]
        for way, back in (("sent", "received"), ("received", "sent")):
            self.assertEqual(root[way]["bytes"], sum(node[back]["bytes"] for node in others))
            self.assertAlmostEqual(root[way]["bytes"], 64 << 10, delta=2000)

        page = (ROOT / "docs/trace-format.md").read_text()
        names = "SELECT kind FROM tracks UNION SELECT name FROM counters"
        for name in column(self.folder / "run.db", names):
            self.assertIn(f"`{name}`", page)
        signals = {
            path
            for path, changes in Wave(self.folder / "run.fst").changes.items()
            if len(changes) > 2
        }
        self.assertEqual(
            signals,
            {f"network.link{n}.to_{end}_busy" for n in range(3) for end in ("switch", "node")},
        )
        self.assertIn(
            b"node2.host.thread",
            self.succeed("trace", "list", "run.db", "--component=node2").stdout,
        )
        self.assert_one_line(self.rc1000("trace", "list", "run.db", "--follow=5"), 2, "which node")

    def test_a_failed_job_is_still_summarised_as_a_cluster_and_no_driver_error_is_reported(self):
        faults = [f"--set=fault.{s}" for s in ("link_failure=100%", "node=1", "window=150ms..")]
        job = ("--device=gpu", "--fidelity=fast", "--size=16MiB", "--set=cluster.round=4MiB")
        self.assertEqual(self.rc1000("run", FOUR, *job, *faults, "--trace=run.db").returncode, 1)
        (device,) = self.json("trace", "summary", "run.db")["devices"]
        self.assertEqual((device["nodes"], device["bottleneck"]), (4, "network"))

    def test_a_cluster_can_be_compared_with_one_node(self):
        self.succeed("run", "--size=64KiB", "--trace=one.db")
        self.succeed("run", "--size=64KiB", "--trace=four.db", FOUR)
        for files in (("one.db", "four.db"), ("four.db", "one.db")):
            text = self.succeed("trace", "diff", *files).stdout.decode()
            self.assertRegex(text, r"(?s)\nScatter .*\nUpload .*\nGather .*\nDriver ")


class Paper(ProgramTest):
    @slow
    def test_all_twelve_totals_are_within_tolerance_with_two_calibrated(self):
        figures = self.json("reproduce", "cluster", "--out=paper.html")["figures"]
        totals = [f for f in figures if ", total" in f["figure"]]
        self.assertEqual((len(figures), len(totals)), (66, 12))
        for figure in figures:
            share, slack = (0.03, 0) if figure in totals else (0.05, 0.012)
            allowed = max(share * figure["published"], slack)
            self.assertAlmostEqual(figure["simulated"], figure["published"], delta=allowed)
            self.assertAlmostEqual(figure["tolerance"] * figure["published"], allowed)
            fitted = figure["table"] in ("Table 2", "Table 3") and figure["figure"].startswith(
                "256"
            )
            self.assertEqual(figure["kind"], "calibrated" if fitted else "predicted")
        self.assertEqual(self.read("paper.html").count(b"class=simulated"), 2 * 9)

        page = (ROOT / "docs/figures.md").read_text()
        for row in range(4):
            cells = [f"{f['simulated']:.3f} ({f['published']:g})" for f in totals[3 * row :][:3]]
            self.assertIn(" | ".join(cells), page)

    def test_cluster_manual_matches_command_output(self):
        self.write("ping_pong.c", (ROOT / "sw/examples/cluster/ping_pong.c").read_bytes())
        self.follow((ROOT / "docs/cluster.md").read_text(), PKG_CONFIG_PATH=self.pkg_config_path())
