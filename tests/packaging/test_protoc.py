"""The stand-in for protoc: what it accepts, where it writes, and why it refuses."""

import shutil
import subprocess
import unittest

from support import BUILD, IMPORTER, Case, run

PROTOC = BUILD / "src/package/protoc"
SAMPLE = (IMPORTER / "onnx.proto").read_text()
PROTO3 = 'syntax = "proto3"; '


def tensor(fields: str) -> str:
    return f"package onnx; message TensorProto {{ {fields} }}"


ACCEPTED = [
    "\ufeff" + SAMPLE.replace("\n", "\r\n"),
    "/* message Other { } */ option optimize_for = LITE_RUNTIME; " + tensor("reserved 20, 'x';"),
    tensor("repeated float float_data = 0x4 [deprecated = true, packed = true];"),
    tensor("optional .onnx.TensorProto.Segment segment = 03;"),
    tensor("enum DataType { UNDEFINED = 0; FLOAT = 1; } optional DataType data_type = 2;"),
    PROTO3 + tensor("repeated int64 dims = 1; string name = 8;"),
    "message TypeProto { message Tensor {} oneof value { Tensor tensor_type = 1; } }",
    "message OperatorSetProto { optional int32 ir_version = 2; }",
]
REFUSED = {
    "": "declares none of ONNX's messages",
    "package caffe; message Net { map<string, int32> sizes = 1; }": "declares none of ONNX's",
    SAMPLE + "message Extra {}": "line 17: onnxwire has no message Extra",
    SAMPLE + "enum Extra { A = 0; }": "has no enum Extra",
    SAMPLE + "service Extra {}": "found 'service'",
    SAMPLE.replace("0x07", "99"): "IR_VERSION is number 99 here",
    SAMPLE.replace("}\n", "", 1): "line 9: expected '='",
    SAMPLE[:-2]: "found the end of the file",
    'edition = "2023"; ' + tensor(""): "in proto2 or proto3",
    tensor("optional float scale = 30;"): "has no field TensorProto.scale",
    tensor("optional string name = 9;"): "name is number 9 here, but number 8 in ONNX",
    tensor("optional bytes name = 8;"): "name is bytes here, but string in ONNX",
    tensor("optional other.Segment segment = 3;"): "is other.Segment here",
    tensor("optional DataLocation data_type = 2;"): "is DataLocation here, but int32",
    tensor("repeated string name = 8;"): "is repeated here, but optional",
    tensor("required string name = 8;"): "is required here",
    tensor("optional string name = 8 [default = 'x'];"): "is given a default here",
    tensor("oneof label { string name = 8; }"): "in the oneof label here, but in no oneof",
    tensor("repeated int64 dims = 1 [packed = true];"): "is packed here, but not packed",
    tensor("repeated float float_data = 4;"): "is not packed here, but packed",
    tensor("enum DataType { FLOAT = 2; }"): "DataType.FLOAT is number 2 here",
    tensor("enum DataType { POSIT = 99; }"): "has no enum value TensorProto.DataType.POSIT",
    tensor("optional string name = 99999999999999999999;"): "expected a number",
    PROTO3 + tensor("optional string name = 8;"): "is optional here, but unlabelled",
    "import 'a\"b.proto'; " + tensor(""): "expected the name of a file",
    "\x1b[2J": r"found '\x1b'",
    "message M { " * 100_000: "nested too deeply",
}


class Protoc(Case):
    def protoc(self, *arguments: object) -> tuple[str, list[str]]:
        """What it said, and the files that it wrote, which it must if and only if it succeeds."""
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        command = [str(word) for word in (PROTOC, *arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        written = sorted(str(path.relative_to(out)) for path in out.rglob("*") if path.is_file())
        self.assertEqual(done.returncode, 0 if written else 1, done.stderr)
        return done.stderr, written

    def translate(self, text: str) -> tuple[str, list[str]]:
        return self.protoc("--cpp_out=out", self.write("copy.proto", text).name)

    def test_parts_of_onnx_are_accepted(self) -> None:
        for text in ACCEPTED:
            with self.subTest(text):
                self.assertEqual(self.translate(text), ("", ["copy.pb.cc", "copy.pb.h"]))

    def test_withdrawn_fields_are_noted_only_in_the_header(self) -> None:
        said, _ = self.translate("message FunctionProto { optional int64 since_version=2; }")
        self.assertEqual(said, "")
        header = (self.folder / "out/copy.pb.h").read_text()
        self.assertIn("// FunctionProto.since_version is left out", header)

    def test_all_else_is_refused_with_the_cause(self) -> None:
        for text, cause in REFUSED.items():
            with self.subTest(cause):
                said, written = self.translate(text)
                self.assertIn(cause, said)
                self.assertIn("copy.proto is not a .proto file of ONNX", said)
                self.assertEqual(written, [])

    def test_a_file_that_is_cut_anywhere_gets_a_verdict(self) -> None:
        text = f'import "a.proto"; /* */ {ACCEPTED[2]}'
        verdicts = [bool(self.translate(text[:size])[1]) for size in range(len(text) + 1)]
        self.assertEqual(verdicts, [False] * len(text) + [True])

    def test_outputs_are_named_as_protoc_names_them(self) -> None:
        (self.folder / "a/b").mkdir(parents=True)
        whole = self.write("a/b/x.proto", SAMPLE)
        self.write("a/x.proto3", SAMPLE)
        for arguments, stem in [
            (["a/b/x.proto", "--cpp_out", "out"], "a/b/x"),
            (["-Ia", "b/x.proto", "--cpp_out=out"], "b/x"),
            (["-I", "none:a/b/", whole, "--cpp_out=lite:out"], "x"),
            (["-I=a", "./a//b/x.proto", "--cpp_out=out"], "b/x"),
            ([f"--proto_path={self.folder}/a", "a/x.proto3", "--cpp_out=out"], "x.proto3"),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.protoc(*arguments), ("", [f"{stem}.pb.cc", f"{stem}.pb.h"]))

    def test_imports_and_dependencies(self) -> None:
        self.write("my data.proto", 'import public "x/onnx.proto"; message MapProto {}')
        self.protoc("my data.proto", "--cpp_out=out", "--dependency_out=out/rule")
        self.assertIn('#include "x/onnx.pb.h"', (self.folder / "out/my data.pb.h").read_text())
        self.assertTrue((self.folder / "out/rule").read_text().endswith(".h: my\\ data.proto\n"))

    def test_bad_requests_are_explained(self) -> None:
        self.write("good.proto", SAMPLE)
        self.write("bad.proto", "")
        for arguments, cause in [
            ("good.proto", "--cpp_out must name a folder"),
            ("good.proto --cpp_out", "needs a value"),
            ("--cpp_out=out", "no .proto file"),
            ("--cpp_out=out missing.proto", "no such file"),
            ("--cpp_out=out -Ielsewhere good.proto", "is in no folder"),
            ("--cpp_out=out --python_out=out good.proto", "--python_out is not supported"),
            ("--cpp_out=out good.proto bad.proto", "bad.proto is not"),
            ("--cpp_out=good.proto/out good.proto", "Not a directory"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.protoc(*arguments.split())[0])

    def test_version(self) -> None:
        self.assertRegex(run(PROTOC, "--version"), r"^libprotoc 3\.\d+\.\d+\n$")


if __name__ == "__main__":
    unittest.main()
