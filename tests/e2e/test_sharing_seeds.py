"""Preludes change no answer, on the first of the projects that bench/sharing.py makes."""

import subprocess
import sys
import unittest
from pathlib import Path

from support import REFSCOPE

GENERATOR = Path(__file__).resolve().parents[2] / "bench/sharing.py"


class Seeds(unittest.TestCase):
    def test_each_dump_equals_that_of_plain_parses(self):
        command = [sys.executable, GENERATOR, "--refscope", REFSCOPE, "--count", "45"]
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
        self.assertIn("0 of 45 projects differ", ended.stdout)


if __name__ == "__main__":
    unittest.main()
