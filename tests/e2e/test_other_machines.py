"""Databases that were made elsewhere: in a container, on a build server, or on Windows."""

import json
import shutil
import subprocess

from support import ProjectTest

SOURCES = {
    "src/motor.c": "#include <motor.h>\nint spin(void) { return STEPS; }\n",
    "src/main.c": "#include <motor.h>\nint main(void) { return spin(); }\n",
    "include/motor.h": "int spin(void);\n",
}


def database(directory, top, *flags):
    command = ["cc", f"-I{top}/include", "-DSTEPS=2", *flags, "-c"]
    files = [f"{top}/src/motor.c", f"{top}/src/main.c"]
    return json.dumps(
        [{"directory": directory, "file": f, "arguments": [*command, f]} for f in files]
    )


class Elsewhere(ProjectTest):
    def tree(self, files):
        project = self.project({"compile_commands.json": "", **files})
        if "compile_commands.json" not in files:
            (project.root / "compile_commands.json").unlink()
        return project

    def assert_clean(self, project):
        status = project.ask("status")
        self.assertEqual((status["failed"], status["with_errors"]), ([], []))
        self.assertEqual(status["root"], str(project.root))


class FoundMappings(Elsewhere):
    def test_the_summary_names_the_mapping(self):
        project = self.tree(SOURCES | {"build/compile_commands.json": database("/w/build", "/w")})
        self.assertIn(f"it was read with --map /w={project.root}.", project.run("index").stderr)
        self.assert_clean(project)
        self.assertEqual(project.places("refs", "spin", "--built"), ["src/main.c:2"])
        self.assertIn("0 parsed", project.run("index", folder="src").stderr)

    def test_a_build_folder_that_lay_apart_is_the_one_with_the_database(self):
        text = database("/b/lib", "../../src", "-I/b/gen", "-include", "made.h")
        files = {"out/compile_commands.json": text, "out/gen/made.h": "", "out/lib/x.o": ""}
        project = self.tree(SOURCES | files)
        said = project.run("index", "out").stderr
        self.assertIn(f"--map /src={project.root} --map /b={project.root}/out.", said)
        self.assert_clean(project)

    def test_a_tree_that_was_the_root_leaves_the_system_alone(self):
        text = database("/", "", "-nostdlibinc", "-I/usr/include", "-include", "elf.h")
        project = self.tree(SOURCES | {"compile_commands.json": text})
        (project.root / "src/main.c").write_text("#if __has_include(<stdio.h>)\nint x;\n#endif\n")
        project.run("index")
        self.assertEqual(project.places("def", "x", "--built"), ["src/main.c:2"])

    def test_two_mappings_that_fit_alike_are_left_to_the_user(self):
        entries = [
            {"directory": "/w", "file": f"/w/{way}", "command": "cc -c"}
            for way in ["x/a.c", "x/b.c", "y/c.c", "y/d.c"]
        ]
        files = {f"{name}.c": "" for name in "abcd"}
        project = self.tree(files | {"compile_commands.json": json.dumps(entries)})
        self.assertIn("--map FROM=TO", project.run("index", expect=2).stderr)

    def test_none_leads_out_of_the_tree(self):
        project = self.tree({"compile_commands.json": database("/w/project", "/w/private")})
        for name, text in SOURCES.items():
            path = project.outside / "private" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.assertIn("none of the database's", project.run("index", expect=2).stderr)
        (project.root / "private").symlink_to("../private")
        self.assertIn("none of the database's", project.run("index", expect=2).stderr)
        subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
        refusal = project.run("index", "project", expect=2, folder="..")
        self.assertIn("none of the database's", refusal.stderr)
        self.assertEqual(list(project.outside.rglob(".refscope")), [])


class GivenMappings(Elsewhere):
    def setUp(self):
        text = database("/w", "/w", "-isystem", "/opt/sdk/inc", "-include", "sdk.h")
        sdks = {f"sdk{n}/inc/sdk.h": f"enum {{ SDK{n} }};\n" for n in (1, 2)}
        self.app = self.tree(SOURCES | sdks | {"compile_commands.json": text})

    def built(self, name):
        return self.app.run("def", name, "--built", expect=None).returncode == 0

    def test_they_are_remembered_and_replaced(self):
        self.app.run("index", "--map", "/w=.", "--map", "/opt/sdk=sdk1")
        self.assertNotIn("other paths", self.app.run("index", folder="src").stderr)
        self.assert_clean(self.app)
        for n in (2, 1):
            said = self.app.run("index", "--map", f"/opt/sdk=../sdk{n}", folder="src").stderr
            self.assertNotIn("dropped", said)
            self.assertEqual([self.built("SDK1"), self.built("SDK2")], [n == 1, n == 2])

    def test_they_move_with_the_tree(self):
        self.app.run("index", "--map", "/opt/sdk=sdk1")
        self.app.root = self.app.root.rename(self.app.outside / "moved")
        self.app.run("index")
        self.assert_clean(self.app)

    def test_those_of_a_stranger_are_ignored(self):
        self.app.run("index", "--map", "/opt/sdk=sdk1")
        self.app.root = shutil.copytree(self.app.root, self.app.outside / "copy")
        self.assertIn("these are ignored: --map /opt/sdk=", self.app.run("index").stderr)
        self.assertFalse(self.built("SDK1"))

    def test_one_mends_the_database_of_a_copied_tree(self):
        self.app.write({"compile_commands.json": database(str(self.app.root), self.app.root)})
        original = self.app.root
        self.app.root = shutil.copytree(original, self.app.outside / "copy")
        self.assertIn("--map", self.app.run("index", expect=2).stderr)
        self.app.run("index", "--map", f"{original}=.")
        self.assert_clean(self.app)

    def test_faults_are_named(self):
        for value, cause in [("/w", "FROM=TO"), ("w=.", "absolute"), ("/w=gone", "not a folder")]:
            self.assertIn(cause, self.app.run("index", "--map", value, expect=2).stderr)


PORT = {
    "Src/Port.cpp": '#include <pipe.h>\n#include "sub\\io.h"\n'
    "#if defined _WIN32 && _MSC_VER >= 1900 && LEVEL == 2\n"
    "int main() { return open_pipe(NAME) + io(); }\n#endif\n",
    "Src/sub/io.h": "int io();\n",
    "My Inc/pipe.h": "int open_pipe(const char *name);\n",
}
TOOLS = r"C:\Program Files (x86)\VS\VC\Tools\MSVC\14.29.30133\bin\HostX64\x86"


class Windows(Elsewhere):
    def index(self, directory, file, command, **more):
        key = "command" if isinstance(command, str) else "arguments"
        text = json.dumps([{"directory": directory, "file": file, key: command}])
        project = self.tree(PORT | more | {"compile_commands.json": text})
        project.index()
        self.assert_clean(project)
        self.assertEqual(project.places("refs", "open_pipe", "--built"), ["Src/Port.cpp:4"])
        self.assertEqual(project.places("refs", "io", "--built"), ["Src/Port.cpp:4"])
        return project

    def test_cmake(self):
        self.index(
            "C:/w/p/build",
            r"C:\w\p\Src\Port.cpp",
            r"C:\PROGRA~1\MSVC\1438~1.331\bin\Hostx64\x64\cl.exe  /nologo /TP -DLEVEL=2 "
            r'-DNAME=\"x\" -I"C:\w\p\My Inc" /DWIN32 /EHsc /Ob0 -std:c++17 -MDd -Zi '
            r"/FoCMakeFiles\p.dir\Port.cpp.obj /FdCMakeFiles\p.dir\ /FS -c C:\w\p\Src\Port.cpp",
        )

    def test_msbuild_in_capitals_and_without_quotes(self):
        self.index(
            "c:\\W\\P\\",
            r"C:\W\P\SRC\PORT.CPP",
            TOOLS + r'\CL.exe /c /I"C:\W\P\MY INC\\" /D LEVEL#2 /D "NAME=\"a b\"" '
            r'/Fo"Debug\\" /Gd /TP SRC\PORT.CPP',
        )

    def test_chromium(self):
        self.index(
            r"D:\c\src\out\Default",
            "../../Src/Port.cpp",
            r"ninja -t msvc -e environment.x64 -- C:\goma\gomacc.exe ..\..\bin\clang-cl.exe "
            r'/c /showIncludes:user "-imsvc..\..\My Inc" -DLEVEL=2 "-DNAME=\"x\"" '
            r"-Xclang -add-plugin -Xclang find-bad /clang:-std=c++20 -- ../../Src/Port.cpp",
        )

    def test_a_response_file_in_utf16(self):
        flags = '/I"My Inc"\r\n/DLEVEL=2 /DNAME=\\"é\\"\r\n'.encode("utf-16")
        command = ["clang.exe", "--driver-mode=cl", r"@obj\flags", r"Src\Port.cpp"]
        self.index(r"\\server\share\p", r"Src\Port.cpp", command, **{"obj/flags": flags})

    def test_clang_cl_under_a_posix_shell(self):
        self.index(
            ".", "Src/Port.cpp", r"""clang-cl /IMy\ Inc '/DNAME="x"' /DLEVEL=2 Src/Port.cpp"""
        )

    def test_the_headers_of_a_system_root(self):
        kit = "w/Windows Kits/10/Include"
        headers = {
            f"{kit}/10.0.9.0/um/pipe.h": "#error old\n",
            f"{kit}/10.0.22621.0/um/pipe.h": "#include <runtime.h>\n",
            "w/VC/Tools/MSVC/14.38.1/include/runtime.h": "#include <My Inc/pipe.h>\n",
        }
        command = r"cl /winsysroot w /I. /DLEVEL=2 /DNAME=0 Src\Port.cpp"
        self.index(".", "Src/Port.cpp", command, **headers)
