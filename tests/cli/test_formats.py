"""Reading and writing by extension, and the data files of a model that is text."""

import json
import unittest

from support import CommandTest, field, weight

STARTS = {
    **dict.fromkeys(["textproto", "txtpb", "prototxt", "PBtxt"], b"ir_version: 10"),
    **dict.fromkeys(["json", "onnxjson", "JSON"], b"{"),
    **dict.fromkeys(["onnxtxt", "OnnxText"], b"<"),
    **dict.fromkeys(["onnx", "pb", "json.bak", "txt"], b"\x08\x0a"),
}
TEXTS = ("txtpb", "json", "onnxtxt")


def weights(seed):
    graph = field(2, "g") + b"".join(weight(f"w{i}", bytes([seed + i]) * 2000) for i in range(3))
    return field(1, 10) + field(7, graph) + field(8, field(1, "") + field(2, 21))


class FormatsTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, seed in (("a", 1), ("b", 5)):
            self.write(f"{name}.onnx", weights(seed))
            (self.folder / name).mkdir()
            self.command("repack", f"{name}.onnx", f"{name}/m.onnx", "--external", "w.data")

    def locations(self, name):
        return {tensor["location"] for tensor in self.json("tensors", name)["tensors"]}

    def test_every_extension_is_written_and_read_as_its_format(self):
        for extension, start in STARTS.items():
            with self.subTest(extension):
                self.command("repack", "a.onnx", f"m.{extension}")
                self.assertTrue(self.read(f"m.{extension}").startswith(start))
                self.command("diff", "a.onnx", f"m.{extension}")

    def test_every_command_goes_by_the_extension(self):
        text = '<ir_version: 10, opset_import: ["": 21]> g (float[1] x) => (float[1] y)'
        self.write("m.onnxtxt", f"{text} <float[1] w = {{2}}> {{ y = Mul(x, w) }}".encode())
        for words in (["info"], ["print"], ["check"], ["shapes"], ["tensors"], ["tensor", "w"]):
            self.command(words[0], "m.onnxtxt", *words[1:])
        for words in (
            ["edit", "m.onnxtxt", "out.json", "--sort"],
            ["extract", "m.onnxtxt", "out.json", "--output", "y"],
            ["merge", "m.onnxtxt", "m.onnxtxt", "out.json", "--prefix-b", "b_"],
        ):
            self.write("out.json", b"")
            self.command(*words)
            self.assertEqual(json.loads(self.read("out.json"))["ir_version"], "10")

    def test_from_overrides_the_extension(self):
        self.write("m.txtpb", self.command("print", "a.onnx", "--format", "json").stdout)
        self.fails("it is JSON", "info", "m.txtpb")
        self.command("info", "m.txtpb", "--from", "json")
        self.command("info", "-", "--from", "json", input=self.read("m.txtpb"))
        self.fails("it is binary", "info", "a.onnx", "--from", "json")

    def test_a_binary_file_opens_under_any_name(self):
        for extension in TEXTS:
            self.write(f"m.{extension}", weights(1))
            self.command("diff", "a.onnx", f"m.{extension}")
            self.write(f"m.{extension}", b"xx")  # It is well-formed binary too.
            self.fails("line 1, column", "repack", f"m.{extension}", "o.onnx")

    def test_an_element_must_fit_its_type(self):
        ranges = {
            "bool": (0, 1),
            "int8": (-128, 127),
            "int16": (-32768, 32767),
            "int32": (-(2**31), 2**31 - 1),
            "int64": (-(2**63), 2**63 - 1),
            "uint32": (0, 2**32 - 1),
            "uint64": (0, 2**64 - 1),
            **dict.fromkeys(["uint16", "float16", "bfloat16"], (0, 65535)),
            **dict.fromkeys(["uint8", "float8e5m2", "uint4", "uint2", "float4e2m1"], (0, 255)),
            **dict.fromkeys(["int4", "int2"], (-128, 255)),
            "float6e2m3": (0, 63),
        }
        for name, (least, most) in ranges.items():
            for value in (least - 1, least, most, most + 1):
                for body in (
                    f"<{name} w = {{{value}}}> {{}}",
                    f"{{ y = F <t = {name} {{{value}}}> () }}",
                ):
                    self.write("m.onnxtxt", f"g () => () {body}".encode())
                    if least <= value <= most:
                        self.command("info", "m.onnxtxt")
                    else:
                        self.fails(f"an integer from {least} to {most}", "info", "m.onnxtxt")

    def test_an_element_must_fit_in_text_format_and_json_too(self):
        for data_type, holder, fitting, beyond in (
            (3, "int32_data", -128, 300),
            (10, "int32_data", 65535, 65536),
            (12, "uint64_data", 2**32 - 1, 2**32),
        ):
            for value, status in ((fitting, 0), (beyond, 1)):
                self.write("t.txtpb", f"data_type: {data_type} {holder}: {value}".encode())
                self.write("t.json", json.dumps({"dataType": data_type, holder: [value]}).encode())
                for name in ("t.txtpb", "t.json"):
                    said = self.command("print", name, "--as", "tensor", status=status).stderr
                    self.assertEqual(f"{value} does not fit".encode() in said, bool(status))

    def test_a_model_is_not_called_safetensors(self):
        self.fails("--external NAME", "repack", "a.onnx", "w.safetensors")

    def test_text_keeps_its_references_or_takes_the_data_along(self):
        for extension in TEXTS:
            near, far = f"a/copy.{extension}", f"b/copy.{extension}"
            for out, location in ((near, "w.data"), (far, f"copy.{extension}.data")):
                self.command("repack", "a/m.onnx", out)
                self.assertEqual(self.locations(out), {location})
                self.command("diff", "a.onnx", out)
        self.command("diff", "b.onnx", "b/m.onnx")

    def test_storage_flags_work_on_text(self):
        for extension in TEXTS:
            out = f"m.{extension}"
            self.command("repack", "a/m.onnx", out, "--inline")
            self.assertEqual(self.locations(out), {None})
            self.command("diff", "a.onnx", out)
            # The second time, the model's own shards are replaced.
            for align in (64, 512):
                flags = ("--external", "w.safetensors", "--shard-size", "6K", "--align", align)
                self.command("repack", out, out, *flags)
                self.assertEqual(len(self.locations(out)), 2)
                offsets = [tensor["offset"] for tensor in self.json("tensors", out)["tensors"]]
                self.assertEqual({offset % align for offset in offsets}, {0})
                self.command("diff", "a.onnx", out)
            self.command("repack", out, out, "--inline", "--remove-old-data")
            self.assertEqual(list(self.folder.glob("w*.safetensors")), [])
            self.command("repack", "a/m.onnx", out, "--keep-references")
            self.assertEqual(self.locations(out), {"w.data"})
            self.fails("cannot be aligned", "repack", "a.onnx", out, "--align", 64)

    def test_the_data_of_a_text_is_not_overwritten(self):
        name = "d\u00e9j\u00e0 'vu' \U0001f600.data"
        self.command("repack", "a.onnx", "m.onnx", "--external", name)
        texts = {}
        for extension in TEXTS:
            self.command("repack", "m.onnx", f"m.{extension}")
            texts[extension] = self.read(f"m.{extension}")
            (self.folder / f"m.{extension}").unlink()
        camel = self.json_in_camel_case("m.onnx")
        (self.folder / "m.onnx").unlink()
        for text in (
            *texts.values(),
            json.dumps(camel, sort_keys=True, separators=",:").encode(),
            b"\xef\xbb\xbf# It's a model.\r\n" + texts["txtpb"].replace(b"\n", b"\r\n"),
        ):
            self.write("backup", text)
            self.fails("backup' still needs", "repack", "b.onnx", "o.onnx", "--external", name)
        self.write("backup", texts["json"].replace(b"external_data", b"metadata_props"))
        self.command("repack", "b.onnx", "o.onnx", "--external", name)

    def json_in_camel_case(self, name):
        return json.loads(self.output("print", name, "--format", "json", "--camel-case"))


if __name__ == "__main__":
    unittest.main()
