"""Trees without a database."""

import unittest

from support import Project


class GuessedFlags(unittest.TestCase):
    def definitions(self, files: dict[str, str], name: str) -> list[str]:
        with Project("guessed") as project:
            project.write(files)
            project.index()
            self.assertEqual(project.ask("status")["with_errors"], [])
            return [result["path"] for result in project.ask("def", name)["results"]]

    def test_brackets_find_a_generated_header(self) -> None:
        files = {
            "out/settings.h": "#define LIMIT 3\n",
            "src/a.c": "#include <settings.h>\nint limit = LIMIT;\n",
        }
        self.assertEqual(self.definitions(files, "src/a.c:2:LIMIT"), ["out/settings.h"])

    def test_a_header_of_the_project_hides_none_of_the_system(self) -> None:
        files = {
            "port/stdlib.h": "#error this is for another system\n",
            "src/a.c": "#include <stdlib.h>\nint status = EXIT_FAILURE;\n",
        }
        self.assertEqual(self.definitions(files, "src/a.c:2:status"), ["src/a.c"])

    def test_files_of_flags_in_utf_16_are_refused(self) -> None:
        wide = "-DWANTED\n".encode("utf-16")
        for files in (
            {"compile_flags.txt": wide},
            {"compile_flags.txt": "@more.rsp\n", "more.rsp": wide},
        ):
            with Project("guessed") as project:
                project.write({"a.c": "int a;\n", **files})
                said = project.run("index", expect=2).stderr
            self.assertIn(f"{list(files)[-1]} has a NUL byte, as UTF-16 does", said)

    def test_a_configured_tree_reads_its_config_header(self) -> None:
        files = {
            "config.h": "#define LIMIT 3\n",
            "src/a.c": "#if HAVE_CONFIG_H\n#include <config.h>\n#endif\nint limit = LIMIT;\n",
        }
        self.assertEqual(self.definitions(files, "src/a.c:4:LIMIT"), ["config.h"])
