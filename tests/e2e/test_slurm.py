"""examples/slurm-index, on a stand-in for a cluster."""

import subprocess

from support import HANG_SECONDS, REFSCOPE, REPOSITORY, ProjectTest, environment

# Like a cluster without a default partition, and with SBATCH_EXPORT=NONE.
SBATCH = """#!/usr/bin/env bash
[[ $SBATCH_PARTITION == night ]] || { echo "sbatch: no partition" >&2; exit 1; }
tasks=0 status=0
for (( ; $# > 0; )); do
    case $1 in
    --array=*) tasks=${1#*=} ;;
    --output=*) log=${1#*=} ;;
    /dev/stdin) break ;;
    esac
    shift
done
script=$(cat)
for task in ${tasks//,/ }; do
    env -i PATH=/usr/bin:/bin SLURM_ARRAY_TASK_ID="$task" sh -c "$script" "$@" \\
        >>"${log/\\%a/$task}" 2>&1 || status=$?
done
exit $status
"""


class Slurm(ProjectTest):
    def setUp(self):
        self.tree = self.project({"a.c": "int a;\n", "b.c": "int b;\n"})
        self.tree.write({"../bin/sbatch": SBATCH})
        (self.tree.outside / "bin/sbatch").chmod(0o755)

    def submit(self, **variables):
        path = f"{self.tree.outside}/bin:{REFSCOPE.parent}:{environment()['PATH']}"
        return subprocess.run(
            [REPOSITORY / "examples/slurm-index", "2", "../shards", "--root", "."],
            cwd=self.tree.root,
            env=environment() | {"PATH": path, "SBATCH_PARTITION": "night", **variables},
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
            check=False,
        )

    def test_every_job_gets_the_settings(self):
        done = self.submit(REFSCOPE_INDEX="../nightly")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.tree.ask("status", "--index", "../nightly")["units"], 2)
        self.assertFalse((self.tree.root / ".refscope").exists())

    def test_a_link_that_fails_is_reported(self):
        program = f'#!/bin/sh\n[ "$1" = link ] && rm ../shards/1.shard\nexec "{REFSCOPE}" "$@"\n'
        self.tree.write({"../bin/refscope": program})
        (self.tree.outside / "bin/refscope").chmod(0o755)
        done = self.submit(REFSCOPE="refscope")
        self.assertEqual(done.returncode, 2)
        self.assertIn("1.shard", done.stderr)
