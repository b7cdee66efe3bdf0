"""CUDA and Objective-C as units of the build. tests/cases has the answers about their code."""

import json
import unittest
from pathlib import Path

from support import ProjectTest

KERNEL = """#include <cuda_runtime.h>
#include <exception>
#include <vector>
__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return __popc(threadIdx.x);
#else
    return max(1, 2);
#endif
}
__global__ void fill(float4 *out) { assert(out); *out = make_float4(sqrtf(side()), exp(1.), 0, 0); }
void run(std::vector<float4> &out) { fill<<<out.size(), dim3(4, 4)>>>(out.data()); }
"""

VIEW = """#import <Cocoa/Cocoa.h>
typedef NS_OPTIONS(NSUInteger, Edges) { EdgeTop = 1 };
@interface View : NSObject
@property(copy) NSArray<NSString *> *names;
@end
@implementation View
- (BOOL)isEmpty { NSLog(@"%@", @{@"first": self.names[0]}); return self.names == nil ? YES : NO; }
@end
"""


class Supersets(ProjectTest):
    def index(self, files, commands):
        entries = [{"file": command.split()[-1], "command": command} for command in commands]
        project = self.project(files | {"compile_commands.json": json.dumps(entries)})
        project.index()
        status = project.ask("status")
        self.assertEqual((status["failed"], status["with_errors"], status["skipped"]), ([], [], []))
        return project, status

    def test_the_stand_ins_let_usual_code_parse(self):
        files = {"a.cu": KERNEL, "plain.cu": "__global__ void k() {}\n", "v.m": VIEW, "w.mm": VIEW}
        commands = ["nvcc --cuda-path=. a.cu", "clang++ --cuda-path=. plain.cu"]
        project, status = self.index(files, [*commands, "cc -fobjc-arc v.m", "c++ w.mm"])
        self.assertEqual(status["units"], 5)  # Only a.cu tells the GPU from the host.
        self.assertIn("0 parsed", project.index().stderr)
        project.run("check")
        shards = [project.outside / f"shard{n}" for n in range(2)]
        for n, shard in enumerate(shards):
            project.index("--shard", f"{n}/2", "--output", shard)
        linked = project.outside / "linked"
        project.run("link", *shards, "--index", linked)
        self.assertEqual(project.run("dump", "--index", linked).stdout, project.run("dump").stdout)

    def test_the_toolkit_around_nvcc_is_searched_but_not_run(self):
        files = {
            "kit/bin/nvcc": "#!/bin/sh\ntouch ran\n",
            "kit/include/cuda_runtime.h": "",
            "kit/include/cublas.h": "int blas();\n",
            "a.cu": "#include <cublas.h>\nint f() { return blas(); }\n",
            "b.cpp": "#include <cublas.h>\nint g() { return blas(); }\n",
        }
        project, _ = self.index(files, ["kit/bin/nvcc a.cu", "kit/bin/nvcc b.cpp"])
        self.assertEqual(project.places("refs", "blas"), ["a.cu:2", "b.cpp:2"])
        self.assertFalse((project.root / "ran").exists())

    def test_a_projects_own_declarations_win(self):
        files = {
            "Foundation/Foundation.h": "@interface NSObject\n@end\ntypedef int BOOL;\n",
            "a.m": "#import <Foundation/Foundation.h>\nBOOL flag;\n",
            "a.cu": "struct dim3 { int only; };\n__attribute__((global)) void k(dim3) {}\n",
        }
        project, _ = self.index(files, ["cc -I. a.m", "clang++ -nocudainc a.cu"])
        self.assertEqual(project.places("def", "a.m:2:BOOL"), ["Foundation/Foundation.h:3"])

    @unittest.skipUnless(list(Path("/usr/lib/gcc").glob("*/*/include/objc")), "needs libobjc")
    def test_gcc_has_the_runtime_of_gnu(self):
        source = "#import <objc/Object.h>\n@interface A : Object\n@end\nBOOL yes = YES;\n"
        self.index({"a.m": source}, ["gcc a.m"])

    def test_other_files_are_not_guessed_to_be_like_them(self):
        files = {
            "a.cu": "__global__ void k() {}\n",
            "plot.m": "function y = plot(x)\n",
            "c.c": "int class;\n",
        }
        _, status = self.index(files, ["nvcc --cuda-path=. a.cu"])
        self.assertEqual((status["guessed"], status["guessed_cleanly"]), (1, 1))
