"""With an untested version of SystemC, the simulator uses only its public interface."""

from harness import ProgramTest

PUBLIC = {"RC1000_SYSTEMC_PUBLIC": "1"}


class PublicInterface(ProgramTest):
    def test_a_job_has_the_same_times_and_bytes(self):
        def run(env):
            job = ("run", "--size=100KiB", "--set=cluster.nodes=2", "--out=out")
            report = self.json(*job, env=env)
            return report["simulated_s"], report["devices"], self.read("out")

        self.assertEqual(run(PUBLIC), run({}))

    def test_a_second_machine_in_a_process_is_rejected_with_the_reason(self):
        self.assertEqual(self.driver("reopen", env={}).returncode, 0)
        result = self.driver("reopen", env=PUBLIC)
        self.assert_one_line(result, 1, "open each machine in a process of its own")

    def test_reproduce_gives_the_same_figures_from_a_process_for_each_machine(self):
        command = ("reproduce", "rc1000", "--fidelity=fast")
        self.assertEqual(self.json(*command, env=PUBLIC), self.json(*command))

    def test_a_machine_of_reproduce_that_fails_gives_its_message_and_the_status(self):
        command = ("reproduce", "rc1000", "--fidelity=fast", "--set=fault.master_abort=100%")
        result = self.rc1000(*command, env=PUBLIC)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr.decode(), r"(?s)master abort.*so it gives no figures")
