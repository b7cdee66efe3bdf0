"""A project of four units, for tests of `refscope index` itself."""

import os
import subprocess
from pathlib import Path

from support import REFSCOPE, ProjectTest, environment

WORKER = REFSCOPE.parent / "libexec/refscope/refscope-worker"
MEDDLER = Path(__file__).with_name("meddling_worker.py")


def guarded(name, text):
    return f"#ifndef {name}\n#define {name}\n{text}\n#endif\n"


SOURCES = {
    "inc/base.h": guarded("BASE_H", "int base(void);"),
    "inc/extra.h": guarded("EXTRA_H", "static inline int extra(void) { return 2; }"),
    "a.c": '#include "base.h"\nint base(void) { return 1; }\n',
    "b.c": '#include "base.h"\nint b(void) { return base(); }\n',
    "c.c": '#include "base.h"\n#include "extra.h"\nint c(void) { return extra(); }\n',
    "d.c": '#include "base.h"\n#include "extra.h"\nint d(void) { return extra(); }\n',
}


class IndexTest(ProjectTest):
    def setUp(self):
        self.tree = self.project(SOURCES, "-Ifirst", "-Iinc")

    def parsed(self, *options):
        self.tree.index("--share", "always", *options)
        return self.tree.ask("status")["parsed"]

    def start(self, *arguments, project=None):
        """Starts refscope, and kills it when the test ends."""
        project = project or self.tree
        process = subprocess.Popen(
            ["env", "--default-signal=INT", REFSCOPE, *arguments],
            cwd=project.root,
            env=environment() | project.variables,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def traced(self, arguments, *options, expect=None):
        """Runs refscope under strace with these options. Gives its result and the trace."""
        trace = self.tree.outside / "trace"
        # The leak checker cannot work in a process that is being traced.
        asan = f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0"
        strace = ["strace", "-y", "-o", trace, "-E", asan, *options]
        return self.tree.run(*arguments, expect=expect, under=strace), trace.read_text()

    def meddle(self, how, name, text=""):
        self.tree.variables = {
            "REFSCOPE_WORKER": str(MEDDLER),
            "MEDDLE_WORKER": str(WORKER),
            "MEDDLE": how,
            "MEDDLE_FILE": str(self.tree.root / name),
            "MEDDLE_TEXT": text,
        }
