"""The subcommands that only read, and usage."""

import json
import os
import resource
import unittest

from support import CommandTest, field, floats, model, weight

MODEL = r"""
ir_version: 9 producer_name: "maker" producer_version: "1.0"
opset_import { version: 21 } opset_import { domain: "com.example" version: 1 }
metadata_props { key: "note" value: "\033[2J\377\"\n" }
functions { name: "F" opset_import { version: 21 } node { op_type: "Constant" output: "w"
            attribute { name: "value_float" type: FLOAT f: 42 } } }
graph {
  name: "g"
  input { name: "x" type { tensor_type { elem_type: 1 shape {
    dim { dim_param: "batch" } dim { dim_value: 3 } dim {} } } } }
  output { name: "c" type { sequence_type { elem_type { tensor_type { elem_type: 7 } } } } }
  initializer { name: "w" data_type: 1 dims: [2, 2] float_data: [0.1, -inf, nan, 4] }
  initializer { name: "s" data_type: 8 dims: 1 string_data: "\033\303\251" }
  sparse_initializer { dims: 3 values { name: "sparse" data_type: 6 dims: 1 int32_data: 5 }
                       indices { data_type: 7 dims: 1 int64_data: 1 } }
  node { op_type: "Constant" output: "c" attribute { name: "value_ints" type: INTS ints: [-1, 2] } }
  node { op_type: "Loop" domain: "com.example" attribute { name: "body" type: GRAPH g { name: "b"
    node { op_type: "Constant" output: "inner" attribute { name: "value" type: TENSOR
           t { data_type: 10 int32_data: 15360 } } } } } }
}
"""


class ReadingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_text("mé.onnx", MODEL)

    def test_help_and_version(self):
        self.assertRegex(self.output("--version"), r"^onnxwire \d+\.\d+\.\d+\n$")
        for name in ("info", "print", "check", "tensor", "diff", "repack"):
            self.assertIn(f"  onnxwire {name} ", self.output("--help"))
            self.assertIn(f"Examples:\n  onnxwire {name} ", self.output(name, "--help"))

    def test_bad_usage_exits_2_and_says_why(self):
        for cause, *words in [
            ("Usage",),
            ("unknown command 'inf'", "inf"),
            ("missing FILE", "info"),
            ("unexpected argument 'b'", "info", "a", "b"),
            ("unknown option '--jsn'", "info", "a", "--jsn"),
            ("needs a value", "repack", "a", "b", "--external", "--inline"),
            ("needs one of", "repack", "a", "b", "--as", "thing"),
            ("needs a number", "repack", "a", "b", "--threshold", "-1"),
            ("needs a number", "repack", "a", "b", "--threshold=99999999999T"),
            ("power of two", "repack", "a", "b", "--align", "48"),
            ("exclude each other", "repack", "a", "b", "--inline", "--external", "w"),
            ("needs --external", "repack", "a", "b", "--shard-size", "1G"),
            ("exclude each other", "tensor", "a", "w", "--json", "--raw", "-"),
            ("at most 500", "info", "a", "--max-depth", "501"),
        ]:
            self.fails(cause, *words, status=2)

    def test_sizes_as_people_type_them(self):
        self.write("m.onnx", model(field(1, b"") * 20_000))
        for size, *spellings in [
            (1536, "1536", " 1536 B\n", "1536 bytes", "1.5k", "1.50 KiB", "1.5\u00a0kb", "1.5Ki"),
            (1024, "1.K", "1.0009K", "0.0009765625mb", ".00000095367431640625 GB"),
            (1099, "0.000000001T"),
        ]:
            for typed in spellings:
                self.fails(f"limit of {size} bytes", "info", "m.onnx", "--max-memory", typed)
        for cause, typed in [
            ("a comma may mark thousands or a fraction", "1,5G"),
            ("a comma may mark thousands or a fraction", "1,000"),
            ("a fraction needs a unit", "1.000"),
            ("'gigs' is not a unit", "2 gigs"),
            ("is not a unit", "1.2.3K"),
            ("is not a unit", "1 000"),
            ("negative", "-1K"),
            ("does not start with a digit", "G"),
            ("does not start with a digit", " "),
            ("too large", "16777216T"),
            ("too large", "18446744073709551616"),
        ]:
            self.fails(cause, "info", "m.onnx", "--max-memory", typed, status=2)

    def test_a_unit_in_a_word_of_its_own_is_explained_unless_it_is_a_file(self):
        for words in (["m.onnx", "--max-memory", 2, "GB"], ["--max-memory", 2, "GB", "m.onnx"]):
            self.fails("unit of --max-memory, leave out the space: '2GB'", "info", *words, status=2)
        self.write("G", self.read("mé.onnx"))
        self.assertEqual(self.json("info", "--max-depth", 50, "G")["ir_version"], 9)

    def test_choices_in_any_letter_case(self):
        self.assertEqual(
            self.output("print", "mé.onnx", "--format", "TEXT", "--as= Model"),
            self.output("print", "mé.onnx", "--format", "text"),
        )

    def test_a_name_that_is_not_found_gets_its_near_misses(self):
        for meant, status, *words in [
            ("info", 2, "inof"),
            ("check", 2, "Check"),
            ("--json", 2, "info", "a", "-json"),
            ("--max-memory", 2, "info", "a", "--max_memory=1G"),
            ("sparse-tensor", 2, "print", "a", "--as", "sparse_tensr"),
            ("inner", 1, "tensor", "mé.onnx", "iner"),
            ("sparse", 1, "tensor", "mé.onnx", "model.sparse"),
            ("w", 1, "tensor", "mé.onnx", "W"),
        ]:
            self.fails(f"; did you mean '{meant}'?", *words, status=status)

    def test_info_tells_apart_operators_that_spell_alike(self):
        kinds = [("a", "b::c"), ("a::b", "c"), ("", "a::b::c (2)"), ("", b"\xff"), ("", r"\xff")]
        nodes = [field(1, field(4, op) + field(7, domain)) for domain, op in kinds]
        graph = b"".join(node * count for count, node in enumerate(nodes, 1))
        text = self.output("info", "-", "--json", input=model(graph))
        operators = dict(json.loads(text, object_pairs_hook=list))["operators"]
        self.assertEqual(len(dict(operators)), 5)
        self.assertEqual(sorted(count for _, count in operators), [1, 2, 3, 4, 5])

    def test_info_shows_names_whole_and_visible(self):
        note = field(14, field(1, "k\u200b\U000e0041") + field(2, "a" + "模" * 100))
        text = self.output("info", "-", input=self.read("mé.onnx") + note)
        self.assertIn(r"k\u200b\U000e0041  a" + "模" * 66 + "... (301 B", text)
        self.assertIn("FLOAT[batch, 3, ?]", text)
        info = self.json("info", "-", input=model(b"") + note)
        self.assertEqual(info["metadata"][0]["key"], "k\u200b\U000e0041")

    def test_info_json(self):
        info = self.json("info", "mé.onnx")
        self.assertEqual((info["ir_version"], info["producer_name"]), (9, "maker"))
        self.assertEqual(info["opsets"][1], {"domain": "com.example", "version": 1})
        self.assertEqual(
            info["inputs"],
            [
                {
                    "name": "x",
                    "type": "FLOAT[batch, 3, ?]",
                    "dtype": "FLOAT",
                    "shape": ["batch", 3, None],
                }
            ],
        )
        self.assertEqual(info["outputs"][0]["type"], "sequence<INT64>")
        self.assertEqual(info["operators"], {"Constant": 3, "com.example::Loop": 1})
        self.assertEqual(
            {row["dtype"]: (row["count"], row["bytes"]) for row in info["parameters"]["by_type"]},
            {"FLOAT": (4, 16), "INT32": (1, 4), "STRING": (1, 3), "FLOAT16": (1, 2)},
        )
        self.assertEqual(info["metadata"], [{"key": "note", "value": '\x1b[2J\\xff"\n'}])

    def test_text_from_a_model_stays_text(self):
        self.assertIn('note  \\x1b[2J\\xff"\\n\n', self.output("info", "mé.onnx"))
        self.assertIn('["\\u001bé"]', self.output("tensor", "mé.onnx", "s"))

    def test_info_reports_alignment_and_data_files_that_are_missing(self):
        self.write("m.onnx", model(weight("w", bytes(4000))))
        self.assertEqual(self.json("info", "m.onnx")["parameters"]["aligned_bytes"], 0)
        aligned = self.command("repack", "m.onnx", "-", "--align", 64).stdout
        self.assertIn("100% of the bytes are aligned", self.output("info", "-", input=aligned))
        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data")
        (self.folder / "w.data").unlink()
        self.assertEqual(
            self.json("info", "m.onnx")["data_files"],
            [{"location": "w.data", "tensors": 1, "count": 1000, "bytes": 4000}],
        )

    def test_info_says_how_much_of_a_data_file_nothing_uses(self):
        def stored(location, offset, size):
            entries = {"location": location, "offset": str(offset)}.items()
            place = b"".join(field(13, field(1, key) + field(2, text)) for key, text in entries)
            return field(5, field(1, size) + field(2, 2) + place + field(14, 1))

        def unused(*tensors, flags=()):
            self.write("m.onnx", model(b"".join(stored(*tensor) for tensor in tensors)))
            files = self.json("info", "m.onnx", *flags)["data_files"]
            return [(file.get("unused_bytes"), file.get("file_bytes")) for file in files]

        self.write("w", bytes(1000))
        self.assertEqual(unused(("w", 0, 1000)), [(0, 1000)])
        overlapping = [("w", 150, 100), ("w", 100, 100), ("w", 100, 100), ("w", 110, 5)]
        self.assertEqual(unused(*overlapping, ("w", 990, 10), ("w", 500, 0)), [(840, 1000)])
        self.assertIn("6 tensors, 315 B; 840 B of the file's 1000 B", self.output("info", "m.onnx"))
        self.assertEqual(unused(("w", 0, 100), ("./w", 50, 100)), [(850, 1000)] * 2)

        (self.folder / "link").symlink_to("w")
        self.assertEqual(unused(("link", 0, 1)), [(999, 1000)])
        self.assertEqual(unused(("link", 0, 1), flags=["--refuse-links"]), [(None, None)])
        for faulty in [
            ("w", 999, 2),
            ("w", "x", 2),
            ("gone", 0, 2),
            (str(self.folder / "w"), 0, 2),
        ]:
            self.assertEqual(unused(faulty), [(None, None)])
            self.assertIn("missing or faulty", self.output("info", "m.onnx"))

    def test_what_is_not_a_model_exits_1(self):
        self.fails("has no graph", "info", "-", input=field(1, 10))
        self.fails("standard input: it is empty", "info", "-", input=b"")
        self.fails("missing.onnx: No such file", "info", "missing.onnx")
        self.fails("device", "info", "/dev/zero")
        report = self.json("check", "-", input=b"<html>", status=1)
        self.assertIn("HTML", report["findings"][0]["message"])

    def test_limits_can_be_set(self):
        self.fails("--max-depth", "info", "mé.onnx", "--max-depth", 2)
        self.fails("1024 bytes; raise --max-memory", "info", "mé.onnx", "--max-memory", "1K")
        self.fails("--max-pipe-size", "info", "-", "--max-pipe-size", 9, input=self.read("mé.onnx"))

    @unittest.skipIf(os.environ["ONNXWIRE_SANITIZERS"] != "none", "sanitizers need address space")
    def test_running_out_of_memory_is_an_error(self):
        self.write("m.onnx", model(field(1, field(5, b"") * 5_000_000)))
        self.fails(
            "m.onnx: out of memory\n",
            *("info", "m.onnx", "--max-memory", "2G"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20)),
        )

    def test_tensor(self):
        self.assertEqual(
            self.json("tensor", "mé.onnx", "w"),
            {
                "name": "w",
                "dtype": "FLOAT",
                "dims": [2, 2],
                "values": [0.10000000149011612, "-Infinity", "NaN", 4],
            },
        )
        for name, values in {"c": [-1, 2], "inner": [1], "sparse": [0, 5, 0]}.items():
            self.assertEqual(self.json("tensor", "mé.onnx", name)["values"], values)
        self.assertIn("[0.1, -Infinity, NaN, 4.0]", self.output("tensor", "mé.onnx", "w"))
        self.assertEqual(self.command("tensor", "mé.onnx", "inner", "--raw", "-").stdout, b"\0<")
        self.fails("is called 'nope'", "tensor", "mé.onnx", "nope")
        self.fails("strings have no raw form", "tensor", "mé.onnx", "s", "--raw", "s.bin")
        self.assertEqual(list(self.snapshot()), ["mé.onnx"])

    def test_check(self):
        self.assertEqual(self.output("check", "mé.onnx"), "mé.onnx: ok, 1 warning\n")
        self.fails("but that is declared as sequence<INT64>", "check", "mé.onnx", "--full")
        faulty = model(field(1, field(1, "x") + field(4, "Op")))
        self.fails("error: graph.node[0].input[0]: 'x' is undefined", "check", "-", input=faulty)
        report = self.json("check", "-", input=faulty, status=1)
        self.assertEqual((report["passed"], report["errors"]), (False, 1))
        self.assertEqual(report["findings"][0]["field_path"], "graph.node[0].input[0]")

    def test_diff(self):
        self.write("a.onnx", model(weight("w", floats(1, 2))))
        self.assertEqual(self.output("diff", "a.onnx", "a.onnx"), "")
        self.assertEqual(
            self.output("diff", "a.onnx", "-", input=model(weight("w", floats(1, 3))), status=1),
            "graph.initializer[0]: tensor 'w' differs in 1 of 2 elements, first at 1\n",
        )

    def test_a_models_own_text_is_not_taken_for_advice(self):
        name = "x; raise max_depth to allow it"
        self.write("sly.onnx", model(field(1, field(1, name) + field(2, "y") + field(4, "Relu"))))
        said = self.command("check", "sly.onnx", status=1).stderr.decode()
        self.assertIn(f"'{name}'", said)
        self.assertNotIn("--max-depth", said)


if __name__ == "__main__":
    unittest.main()
