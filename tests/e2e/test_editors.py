"""The set-ups of docs/editors.md, run as they stand there in the real editors."""

import re
import shutil
import subprocess
import unittest

from support import HANG_SECONDS, REFSCOPE, REPOSITORY, ProjectTest, environment

PATH = f"{REFSCOPE.parent}:{REPOSITORY}/build/tools/bin:{environment()['PATH']}"
NEOVIM = [shutil.which("nvim", path=PATH), "--clean", "--headless", "-n"]
EMACS = [shutil.which("emacs", path=PATH), "--batch"]

FILES = {
    "src/main.c": """int twice(int n) { return 2 * n; }
/* déjà vu, à côté */ int four(void) { return twice(2); }
#include "more.inc"
""".encode("latin-1"),
    "src/more.inc": "int six(void) { return twice(3); }\nint a_twice_b;\n",
}


def succeeds(*command):
    if not command[0]:
        return False
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return done.returncode == 0


class Editors(ProjectTest):
    def setUp(self):
        self.tree = self.project(FILES)
        self.tree.index()

    def script(self, language, steps):
        """A file with the manual's set-up in that language, and then the steps."""
        manual = (REPOSITORY / "docs/editors.md").read_text()
        path = self.tree.outside / f"script.{language}"
        path.write_text(re.search(f"```{language}\n(.*?)```", manual, re.S)[1] + steps)
        return path

    def output(self, *command):
        done = subprocess.run(
            command,
            cwd=self.tree.outside,
            env=environment() | {"HOME": str(self.tree.outside), "PATH": PATH},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.splitlines()

    @unittest.skipUnless(
        succeeds(*NEOVIM, '+execute "cquit" !has("nvim-0.11")'), "needs Neovim 0.11"
    )
    def test_neovim(self):
        steps = r"""
            local function wait(condition) assert(vim.wait(100000, condition)) end
            local function open(file)
              vim.cmd.edit("project/src/" .. file)
              wait(function() return vim.bo.tagfunc ~= "" end)
            end
            local function say()
              io.stdout:write(vim.fn.expand("%:t:r"), ":", vim.fn.line("."), " ",
                              vim.fn.expand("<cword>"), "\n")
            end
            local function visit_list(fill)
              vim.fn.setqflist({})
              fill()
              wait(function() return #vim.fn.getqflist() > 0 end)
              for i = 1, #vim.fn.getqflist() do vim.cmd.cc(i) say() end
            end
            open("more.inc")
            open("main.c")
            vim.fn.append(0, "// new")
            vim.fn.search("twice(2)")
            vim.cmd([[execute "normal \<C-]>"]])
            say()
            visit_list(function() vim.cmd.normal("grr") end)
            visit_list(function() vim.lsp.buf.workspace_symbol("twice") end)
        """
        references = ["main:2 twice", "main:3 twice", "more:1 twice"]
        self.assertEqual(
            self.output(*NEOVIM, "-l", self.script("lua", steps)),
            ["main:2 twice", *references, "main:2 twice", "more:2 a_twice_b"],
        )

    @unittest.skipUnless(succeeds(*EMACS, "--eval", "(require 'eglot)"), "needs Emacs with Eglot")
    def test_emacs(self):
        steps = r"""
            (defun say ()
              (princ (format "%s:%d %s\n" (file-name-base buffer-file-name) (line-number-at-pos)
                             (thing-at-point 'symbol))))
            (defun visit-list (items)
              (dolist (item items)
                (let ((marker (xref-location-marker (xref-item-location item))))
                  (with-current-buffer (marker-buffer marker)
                    (save-excursion (goto-char marker) (say))))))
            (require 'eglot)
            (setq eglot-sync-connect t eglot-connect-timeout 100)
            (prefer-coding-system 'utf-8)
            (find-file "project/src/main.c")
            (insert "// new\n")
            (call-interactively 'eglot)
            (search-forward "return twi")
            (xref-find-definitions (xref-backend-identifier-at-point 'eglot))
            (say)
            (visit-list (xref-backend-references 'eglot "twice"))
            (visit-list (xref-backend-apropos 'eglot "twice"))
            (eglot-shutdown (eglot-current-server) nil 100)
        """
        references = ["main:2 twice", "main:3 twice", "more:1 twice"]
        self.assertEqual(
            self.output(*EMACS, "-l", self.script("elisp", steps)),
            ["main:2 twice", *references, "main:2 twice", "more:2 a_twice_b"],
        )
