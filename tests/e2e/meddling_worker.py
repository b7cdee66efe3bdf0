#!/usr/bin/env python3
"""Stands between the driver and a real worker, and meddles with the job that parses one file.

MEDDLE_FILE names the file. MEDDLE is `crash`; `kill`; `hang`, which makes the file `hanging` beside
the project, lasts as long as that, and adds a byte to `begun`; or `edit`, which appends MEDDLE_TEXT
to the file once, between the parse and its reply. With `dawdle`, each prelude is slow.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

JOB_PRELUDE, JOB_UNIT = 1, 2


def read_message(stream):
    header = stream.read(8)
    return header + stream.read(int.from_bytes(header, "little")) if header else None


def main():
    victim = Path(os.environ["MEDDLE_FILE"])
    command = [os.environ["MEDDLE_WORKER"], *sys.argv[1:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        while job := read_message(sys.stdin.buffer):
            how = os.environ["MEDDLE"] if job[8] == JOB_UNIT and bytes(victim) in job else None
            if os.environ["MEDDLE"] == "dawdle" and job[8] == JOB_PRELUDE:
                time.sleep(3)
            if how in ("crash", "kill"):
                os.kill(os.getpid(), signal.SIGSEGV if how == "crash" else signal.SIGKILL)
            if how == "hang":
                hanging = Path.cwd().parent / "hanging"
                with hanging.with_name("begun").open("a") as begun:
                    begun.write(".")
                hanging.touch()
                while hanging.exists():
                    time.sleep(0.05)
            worker.stdin.write(job)
            worker.stdin.flush()
            reply = read_message(worker.stdout)
            if how == "edit" and os.environ["MEDDLE_TEXT"] not in victim.read_text():
                victim.write_text(victim.read_text() + os.environ["MEDDLE_TEXT"])
            sys.stdout.buffer.write(reply)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
