"""Programs and stored files from each release still work (docs/compatibility.md).

Files in tests/released never change. A release adds a folder, and lines to surface.txt.
"""

import codecs
import json
import platform
import shutil
import tomllib
import unittest

from harness import ROOT, ProgramTest
from readers import Wave, column
from surface import surface

RELEASED = ROOT / "tests/released"
PLAIN = b"Stored with a release, and opened by every later one.\n"
PASS = "--pass=pass:sesame"


class Surface(ProgramTest):
    def test_the_public_interface_matches_the_list(self):
        listed, now = set((RELEASED / "surface.txt").read_text().splitlines()), surface()
        self.assertEqual(sorted(listed - now), [], "these have been removed")
        self.assertEqual(sorted(now - listed), [], "make these private, or add them to surface.txt")


class StoredFiles(ProgramTest):
    def releases(self):
        folders = sorted(RELEASED.glob("*.*/"))
        self.assertIn(RELEASED / "0.1.0", folders)
        for folder in filter(lambda path: path.is_dir(), folders):
            shutil.copytree(folder, self.folder, dirs_exist_ok=True)
            yield folder

    def test_a_trace_opens_completely_in_every_reader_and_is_not_modified(self):
        for folder in self.releases():
            then, now = (
                json.loads(self.read("summary.json")),
                self.json("trace", "summary", "run.db"),
            )
            for field in ("state", "end_ps", "transactions", "command"):
                self.assertEqual(now[field], then[field])
            for old, new in zip(then["devices"], now["devices"], strict=True):
                self.assertEqual({key: new[key] for key in old}, old)
            listed = self.json("trace", "list", "run.db")["transactions"]
            self.assertEqual(
                sorted(row["id"] for row in listed),
                sorted(map(int, column(self.folder / "run.db", "SELECT id FROM records"))),
            )
            self.shell("rc1000 trace report run.db && rc1000 trace export run.db --out run.json")
            self.assertEqual(self.read("run.db"), (folder / "run.db").read_bytes())

    def test_every_stored_setting_keeps_its_value(self):
        for _ in self.releases():
            stored = tomllib.loads(self.read("settings.toml").decode())
            loaded = tomllib.loads(self.succeed("config", "--config=settings.toml").stdout.decode())
            for section, values in stored.items():
                kept = (
                    {key: loaded[section][key] for key in values}
                    if isinstance(values, dict)
                    else loaded[section]
                )
                self.assertEqual(kept, values)

    @unittest.skipUnless(platform.machine() == "x86_64", "a design file is native code")
    def test_a_design_file_runs_at_both_fidelities_and_records_its_signals(self):
        for _ in self.releases():
            for fidelity in ("--fidelity=cycle", "--fidelity=pin"):
                job = ("run", "--design=./rot13.so", fidelity, "--in=-", "--out=-")
                result = self.succeed(*job, "--wave=run.fst", input=PLAIN)
                self.assertEqual(result.stdout.decode(), codecs.encode(PLAIN.decode(), "rot13"))
                changes = Wave(self.folder / "run.fst").changes
                self.assertTrue(any(name.endswith(".out_data_o") for name in changes))

    def test_an_encrypted_file_and_encrypted_images_decrypt_to_their_plaintext(self):
        for _ in self.releases():
            self.assertEqual(self.succeed("decrypt", PASS, "--in=secret.enc").stdout, PLAIN)
            for kind in ("png", "bmp", "ppm"):
                self.succeed("image", "--decrypt", PASS, f"--in=secret.{kind}", "--out=back.ppm")
                self.assertEqual(self.read("back.ppm"), b"P6\n6 3\n255\n" + PLAIN)
