"""tensors, edit, extract, merge, diff --by-name and print --functions."""

import struct
import unittest

from support import CommandTest, floats


def value(name, *dims):
    sizes = "".join(
        f"dim {{ dim_value: {d} }}" if isinstance(d, int) else f'dim {{ dim_param: "{d}" }}'
        for d in dims
    )
    return f'{{ name: "{name}" type {{ tensor_type {{ elem_type: 1 shape {{ {sizes} }} }} }} }}'


MODEL = f"""
    ir_version: 10 opset_import {{ version: 21 }}
    graph {{
      name: "g" input {value("x", "batch", 2)} output {value("y", "batch", 2)}
      value_info {value("sum", "batch", 2)}
      initializer {{ name: "bias" data_type: 1 dims: 2 float_data: [1, 70000] }}
      node {{ op_type: "Constant" output: "two"
              attribute {{ name: "value_float" type: FLOAT f: 2 }} }}
      node {{ op_type: "Add" input: ["x", "bias"] output: "sum" }}
      node {{ op_type: "Mul" input: ["sum", "two"] output: "y" }}
    }}"""

HALF_ZEROS = "10 dims: 2 int32_data: [0, 0]"
FLATTENING = f"""
    ir_version: 10 opset_import {{ version: 21 }}
    graph {{
      name: "g" input {value("x", 1, 3, 1)} output {value("y", 1, 3)}
      initializer {{ name: "to" data_type: 7 dims: 2 int64_data: [1, -1] }}
      node {{ op_type: "Reshape" input: ["x", "to"] output: "y" }}
    }}"""


def npy(descr, shape, data):
    header = f"{{'descr': {descr!r}, 'fortran_order': False, 'shape': {shape}}}\n".encode()
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


class EditingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_text("m.onnx", MODEL)

    def edit(self, *steps):
        return self.command("edit", "m.onnx", "out.onnx", *steps).stderr.decode()

    def refused(self, cause, *steps, status=1):
        before = self.snapshot()
        self.fails(cause, "edit", "m.onnx", "m.onnx", *steps, status=status)
        self.assertEqual(self.snapshot(), before)

    def interface(self, side):
        return [(each["name"], each["shape"]) for each in self.json("info", "out.onnx")[side]]

    def test_tensors_are_listed_largest_first(self):
        self.command("repack", "m.onnx", "e.onnx", "--external", "w.data", "--threshold", 8)
        bias, two = self.json("tensors", "e.onnx")["tensors"]
        expected = {
            "name": "bias",
            "dtype": "FLOAT",
            "shape": [2],
            "bytes": 8,
            "location": "w.data",
        }
        self.assertEqual({key: bias[key] for key in expected}, expected)
        self.assertEqual((two["name"], two["shape"], two["place"]), ("two", [], "inline"))
        self.assertRegex(self.output("tensors", "e.onnx"), r"bias +FLOAT +\[2\] +8 B +w.data at 0")

    def test_names_stay_text(self):
        self.edit("--rename", "bias", "a\x1b[2J\nb")
        self.assertNotIn("\x1b", self.output("tensors", "out.onnx"))
        self.assertEqual(self.json("tensors", "out.onnx")["tensors"][0]["name"], "a\x1b[2J\nb")
        self.assertNotIn("\x1b", self.output("diff", "m.onnx", "out.onnx", "--by-name", status=1))

    def test_steps_run_in_order(self):
        self.edit("--rename", "sum", "s", "--add-output", "s", "--remove-output", "y", "--prune")
        self.assertEqual(self.interface("outputs"), [("s", ["batch", 2])])
        self.assertNotIn("Mul", self.output("print", "out.onnx"))
        self.refused(
            "--add-output: no value is called 's'", "--add-output", "s", "--rename", "sum", "s"
        )
        self.refused("without outputs", "--remove-output", "y")
        self.refused("at least one step", status=2)

    def test_shapes_as_people_type_them(self):
        for typed in ("n,?,2", "[n, -1, 2]", " (n, None, 2,)\r"):
            self.edit("--set-shape", "x", typed)
            self.assertEqual(self.interface("inputs"), [("x", ["n", None, 2])])
        for typed in ("1x3x224", "1,,3", "1 3", "-2"):
            self.refused("with commas", "--set-shape", "x", typed, status=2)
        self.refused("whole number", "--set-dim", "batch", "1.5", status=2)
        self.refused("two sizes", "--set-dim", "batch", "2", "--set-dim", "batch", "3")
        self.edit("--set-dim", "batch", " 4")
        self.assertEqual(self.interface("outputs"), [("y", [4, 2])])

    def test_a_name_of_two_tensors_is_refused(self):
        branch = 'attribute {{ g {{ initializer {{ name: "k" data_type: 1 float_data: {} }} }} }}'
        for name, second in (("alike.onnx", 1), ("unlike.onnx", 2)):
            branches = branch.format(1) + branch.format(second)
            self.write_text(name, f"ir_version: 10 graph {{ node {{ {branches} }} }}")
        self.assertEqual(self.json("tensor", "alike.onnx", "k")["values"], [1])
        self.fails("different tensors are called 'k'", "tensor", "unlike.onnx", "k")

    def test_a_type_can_be_given_where_none_is_inferred(self):
        custom = MODEL.replace('op_type: "Add"', 'op_type: "Blend" domain: "mine"')
        custom = custom.replace(f"value_info {value('sum', 'batch', 2)}", "")
        self.write_text("m.onnx", 'opset_import { domain: "mine" version: 1 }' + custom)
        self.refused("--set-type NAME TYPE", "--add-output", "sum")
        for typed in ("FLOAT[batch, 2]", " float32 [batch,2]\r"):
            self.edit("--set-type", "sum", typed, "--add-output", "sum")
            self.assertEqual(self.interface("outputs")[1], ("sum", ["batch", 2]))
        self.command(
            "extract", "m.onnx", "out.onnx", "--input", "sum", "--set-type", "sum", "float[3,2]"
        )
        self.assertEqual(self.interface("inputs"), [("sum", [3, 2])])
        self.refused("no element type", "--set-type", "sum", "real[2]", status=2)
        self.refused("disagrees", "--set-type", "y", "int8[batch,2]")
        self.write_text("m.onnx", MODEL.replace(f"value_info {value('sum', 'batch', 2)}", ""))
        self.refused("disagrees with its node", "--set-type", "sum", "int64[7]")
        self.edit("--set-type", "y", "float")
        self.assertEqual(self.interface("outputs"), [("y", ["batch", 2])])
        self.refused("no output of a node", "--set-type", "x", "float[1,2]")

    def test_packed_weights_count_for_what_they_stand_for(self):
        sizes = "".join(
            f'attribute {{ name: "{n}" type: INT i: {i} }}' for n, i in [("K", 20), ("N", 3)]
        )
        self.write_text(
            "packed.onnx",
            f"""ir_version: 10 graph {{
              initializer {{ name: "w" data_type: 2 dims: [3, 2, 8] raw_data: "{"a" * 48}" }}
              node {{ op_type: "MatMulNBits" domain: "com.microsoft"
                      input: ["x", "w"] {sizes} }} }}""",
        )
        parameters = self.json("info", "packed.onnx")["parameters"]
        self.assertEqual((parameters["count"], parameters["bytes"]), (60, 48))

    def test_shapes_are_inferred(self):
        self.write_text("m.onnx", MODEL.replace("value_info " + value("sum", "batch", 2), ""))
        self.edit("--set-shape", "x", "a,b,2", "--add-output", "sum")
        self.assertEqual(self.interface("outputs"), [("y", ["a", "b", 2]), ("sum", ["a", "b", 2])])
        self.edit("--infer-shapes")
        text = self.output("print", "out.onnx", "--format", "text")
        self.assertRegex(text, r'value_info {\s+name: "sum"')

    def test_sizes_that_cannot_run_are_refused(self):
        self.assertEqual(self.edit("--set-shape", "x", "7,2"), "")
        self.refused("graph.node[1]", "--set-shape", "x", "7,5")
        self.edit("--set-shape", "x", "7,5", "--no-size-check")
        self.refused("for a scalar", "--set-shape", "x", "", status=2)

    def test_sizes_are_checked_after_the_last_step(self):
        self.write_text("m.onnx", FLATTENING)
        self.refused("'Reshape' node", "--set-shape", "x", "2,3,1")
        self.write("to.npy", npy("<i8", (2,), struct.pack("<2q", -1, 3)))
        self.assertEqual(self.edit("--set-shape", "x", "2,3,1", "--set-tensor", "to", "to.npy"), "")
        self.assertEqual(self.interface("outputs"), [("y", [2, 3])])

    def test_renames_follow_one_another(self):
        self.edit("--rename", "x", "a", "--rename", "y", "x", "--rename", "a", "y")
        self.assertEqual([self.interface(side)[0][0] for side in ("inputs", "outputs")], ["y", "x"])

    def test_narrowing_says_what_it_leaves(self):
        said = self.edit("--store-as", "FLOAT16")
        self.assertIn("stored nothing as FLOAT16, and left 2 weights (12 B) as FLOAT", said)
        self.assertIn("less than 1 KiB: 'bias', 'two'", said)
        self.write_text("m.onnx", FLATTENING)
        self.assertIn("no FLOAT weights", self.edit("--store-as", "bfloat16"))

    def test_a_value_that_overflows_is_refused(self):
        self.write_text("m.onnx", MODEL.replace("1 dims: 2 float_data: [1, 70000]", HALF_ZEROS))
        self.write("w.npy", npy("<f4", (2,), floats(1, 70000)))
        self.refused("would overflow FLOAT16", "--set-tensor", "bias", "w.npy")
        self.assertIn("in 1 value", self.edit("--set-tensor", "bias", "w.npy", "--saturate"))
        self.assertIn("65504", self.output("tensor", "out.onnx", "bias"))

    def test_a_weight_comes_from_an_array(self):
        self.write("w.npy", npy(">f8", (2,), struct.pack(">2d", 3, 4)))
        self.edit("--set-tensor", "bias", "w.npy")
        self.assertEqual(
            self.command("tensor", "out.onnx", "bias", "--raw", "-").stdout, floats(3, 4)
        )
        for cause, content in {
            "pickled": npy("|O", (2,), b""),
            "only 4 bytes follow": npy("<f4", (2,), floats(1)),
            "but 12 bytes follow": npy("<f4", (2,), floats(1, 2, 3)),
            "the new values is [1, 2]": npy("<f4", (1, 2), floats(1, 2)),
            "save the array as float32": npy("<V2", (2,), floats(1)),
            "damaged": npy("<f4", "(2 2)", b""),
            "ends inside": npy("<f4", (2,), b"")[:20],
            ".npz": b"PK\x03\x04",
        }.items():
            self.write("w.npy", content)
            self.refused(cause, "--set-tensor", "bias", "w.npy")

    def test_cut_and_join_again(self):
        self.command("repack", "m.onnx", "e.onnx", "--external", "w.data", "--threshold", 0)
        self.command("extract", "e.onnx", "a.onnx", "--output", "sum")
        self.command("extract", "e.onnx", "b.onnx", "--input", "sum")
        self.fails("--prefix-a", "merge", "a.onnx", "b.onnx", "out.onnx")
        self.command("merge", "a.onnx", "b.onnx", "out.onnx", "--connect", "sum", "sum")
        self.command("diff", "m.onnx", "out.onnx", "--by-name")
        self.assertEqual([name for name in self.snapshot() if "data" in name], ["w.data"])
        self.fails("'x' unbound", "extract", "m.onnx", "c.onnx", "--input", "two")

    def test_merged_weights_come_from_their_own_folders(self):
        for folder, number in (("a", 5), ("b", 6)):
            (self.folder / folder).mkdir()
            self.write("w.npy", npy("<f4", (2,), floats(number, number)))
            storage = ("--external", "w.data", "--threshold", 0)
            self.command(
                "edit", "m.onnx", f"{folder}/m.onnx", "--set-tensor", "bias", "w.npy", *storage
            )
        kept = ("a/out.onnx", "--connect", "y", "x", "--keep-references")
        self.fails("different folders", "merge", "a/m.onnx", "b/m.onnx", *kept)
        for out in ("out.onnx", "b/out.onnx", "a/m.onnx"):
            self.command("merge", "a/m.onnx", "b/m.onnx", out, "--connect", "y", "x")
            for name, number in (("bias", 5), ("bias_1", 6)):
                stored = self.command("tensor", out, name, "--raw", "-").stdout
                self.assertEqual(stored, floats(number, number))

    def test_an_inserted_node_is_one_difference(self):
        before = 'node { op_type: "Neg" input: "x" output: "n" } node { op_type: "Add" input: ["n"'
        after = 'output: "m" } node { op_type: "Neg" input: "m" output: "y" }'
        for old, new in (('node { op_type: "Add" input: ["x"', before), ('output: "y" }', after)):
            self.write_text("out.onnx", MODEL.replace(old, new))
            (line,) = self.output("diff", "m.onnx", "out.onnx", "--by-name", status=1).splitlines()
            self.assertIn("only in the second: the 'Neg' node", line)

    def test_tensors_differ_by_an_amount(self):
        self.write_text("out.onnx", MODEL.replace("[1, 70000]", "[1.25, 69998]"))
        self.assertEqual(
            self.output("diff", "m.onnx", "out.onnx", "--by-name", status=1),
            "graph.initializer['bias']: tensor 'bias' differs in 2 of 2 elements, first at 0; "
            "the largest absolute difference is 2\n",
        )

    def test_functions_are_listed_on_request(self):
        function = """functions { domain: "d" name: "F" overload: "o" input: "a" output: "b"
            attribute: "k" node { domain: "e" op_type: "G" input: "a" output: "b" } }"""
        self.write_text("out.onnx", MODEL + function)
        self.assertEqual(self.output("print", "out.onnx"), self.output("print", "m.onnx"))
        self.assertIn(
            "function d::F:o[k](%a) imports [] {\n  %b = e::G(%a)\n  return %b\n}",
            self.output("print", "out.onnx", "--functions"),
        )


if __name__ == "__main__":
    unittest.main()
