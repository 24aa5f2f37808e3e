"""The fast fidelity, from the command line."""

import re

from harness import BLUR, BLUR_HOST, ROT13, ProgramTest
from readers import Wave


class Fast(ProgramTest):
    def test_fast_fidelity_needs_no_opencl_and_reports_no_verification(self):
        result = self.json("compare", "--fidelity=fast", env={"OCL_ICD_VENDORS": str(self.folder)})
        self.assertIsNone(result["verified"])
        self.assertEqual([device["fidelity"] for device in result["devices"]], ["fast", "fast"])

    def test_fast_fidelity_rejects_non_aes_datapath_and_runs_board_design_as_rtl(self):
        result = self.rc1000("run", "--fidelity=fast", "--design", ROT13)
        self.assert_one_line(result, 2, "the design rot13 does not declare AES")
        blur = self.succeed(BLUR, program=BLUR_HOST, env={"RC1000_SET": "simulation.fidelity=fast"})
        self.assertEqual(blur.stdout, self.succeed(BLUR, program=BLUR_HOST).stdout)

    def test_fast_trace_has_same_bottleneck_and_does_not_change_timing(self):
        for setting in ("fpga.core_clock=5MHz", "fpga.memory_clock=1MHz", "seed=1"):
            job = ("run", "--size=1MiB", "--set", setting, "--fidelity")
            limits = []
            for fidelity in ("cycle", "fast"):
                recorded = self.json(*job, fidelity, "--trace=run.db")
                limits.append(
                    re.findall(
                        r"^Processing .*?  ([a-zA-Z]+)",
                        self.shell("rc1000 trace summary run.db"),
                        re.MULTILINE,
                    )
                )
            self.assertTrue(limits[0])
            self.assertEqual(limits[0], limits[1])
            self.assertEqual(recorded["devices"], self.json(*job, "fast")["devices"])

    def test_fast_waveform_records_bank_owners(self):
        self.succeed("run", "--size=4KiB", "--fidelity=fast", "--wave=run.fst", "--trace=run.db")
        changes = Wave(self.folder / "run.fst").changes
        (owner,) = (path for path in changes if path.endswith("bank0.owner"))
        self.assertGreater(len(changes[owner]), 5)
        self.succeed("trace", "report", "run.db")
