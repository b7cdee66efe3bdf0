"""A project that is a git repository, whose commits have fixed authors and dates."""

from __future__ import annotations

import subprocess
from collections.abc import Mapping

from browser import Server
from support import Project, ProjectTest, environment


class RepositoryTest(ProjectTest):
    tree: Project

    def start(self, files: Mapping[str, str | bytes], *flags: str) -> str:
        """Makes the project and its first commit."""
        self.tree = self.project({".gitignore": "compile_commands.json\n", **files}, *flags)
        self.day = 0
        self.git("init", "-q", "-b", "main")
        return self.commit({}, "first")

    def git(self, *words: str, folder: str = ".") -> str:
        date = f"2020-01-{self.day + 1:02}T23:30:00-03:30"
        settings = ["user.name=Ada", "user.email=ada@example.org", "protocol.file.allow=always"]
        return subprocess.run(
            ["git", *(word for it in settings for word in ("-c", it)), *words],
            cwd=self.tree.root / folder,
            env=environment() | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date},
            capture_output=True,
            text=True,
            check=True,
        ).stdout.strip()

    def commit(self, files: Mapping[str, str | bytes], message: str, folder: str = ".") -> str:
        self.tree.write(files)
        self.git("add", "-A", folder=folder)
        self.git("commit", "-qm", message, folder=folder)
        self.day += 1
        return self.git("rev-parse", "HEAD", folder=folder)

    def index(self, *options: str) -> str:
        self.tree.write_database()
        return self.tree.index(*options).stderr

    def serve(self, *options: str) -> Server:
        server = Server(self.tree, *options)
        self.addCleanup(server.stop)
        return server

    def summaries(self, *words: str) -> list[str | None]:
        return [result["summary"] for result in self.tree.ask(*words)["results"]]
