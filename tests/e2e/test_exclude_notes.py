"""`index` says when an --exclude does less than it seems to."""

from support import ProjectTest

FILES = {
    "a.c": '#include "../sdk/key.h"\n',
    "../sdk/key.h": "int key;\n",
    "gen.pb.c": "int generated;\n",
    "vendor/v.txt": "v\n",
    "lib/vendor/w.txt": "w\n",
    "lib/k.pem": "k\n",
}


class ExcludeNotes(ProjectTest):
    def notes(self, *globs):
        done = self.project(FILES).index(*(f"--exclude={glob}" for glob in globs))
        return [line for line in done.stderr.splitlines() if "--exclude '" in line]

    def test_a_glob_that_matches_nothing_is_named(self):
        self.assertEqual(
            self.notes("vendr", "*.pem", "lib/*.key"),
            [
                "note: --exclude 'vendr' matches nothing.",
                "note: --exclude 'lib/*.key' matches nothing.",
            ],
        )

    def test_units_text_files_and_headers_anywhere_are_matches(self):
        self.assertEqual(self.notes("*.pb.c", "key.h", "../sdk/*.h", "/lib", "lib/*.pem"), [])

    def test_a_namesake_of_a_folder_at_the_root_is_named(self):
        (note,) = self.notes("vendor")
        self.assertIn("lib/vendor/w.txt stays; '**/vendor'", note)

    def test_a_glob_means_the_same_in_a_later_run_from_another_folder(self):
        project = self.project(FILES)
        project.index()
        project.run("index", "--exclude", "./vendor", "--exclude", "../../sdk", folder="lib")
        for folder in ".", "vendor":
            self.assertNotIn("--exclude '", project.run("index", folder=folder).stderr)
            self.assertEqual(project.places("search", "path:.txt"), ["vendor/v.txt:1"])
