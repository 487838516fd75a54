"""`shapes`, and what `check` knows of operators."""

import unittest

from support import CommandTest


def declared(role, name, *dims):
    shape = " ".join(
        f"dim {{ dim_{'value' if isinstance(d, int) else 'param'}: {d!r} }}" for d in dims
    )
    return (
        f"{role} {{ name: '{name}' type {{ tensor_type {{ elem_type: 1 shape {{ {shape} }} }} }} }}"
    )


def product(operator="MatMul", width=2, batch="batch"):
    return f"""ir_version: 10 opset_import {{ version: 21 }} graph {{ name: 'g'
        {declared("input", "x", batch, width)} {declared("output", "y", "rows", 3)}
        initializer {{ name: 'w' data_type: 1 dims: [2, 3] float_data: [1, 2, 3, 4, 5, 6] }}
        node {{ op_type: 'Concat' input: ['x', 'x'] output: 'h'
                attribute {{ name: 'axis' type: INT }} }}
        node {{ name: 'layer' op_type: '{operator}' input: ['h', 'w'] output: 'y' }} }}"""


class Shapes(CommandTest):
    def test_it_lists_each_value_and_ends_with_the_totals(self):
        self.write_text("m.onnx", product())
        self.assertEqual(
            self.output("shapes", "m.onnx").splitlines(),
            [
                "x  input        FLOAT[batch, 2]",
                "w  initializer  FLOAT[2, 3]",
                "h  Concat       FLOAT[2 * batch, 2]",
                "y  MatMul       FLOAT[2 * batch, 3]",
                "",
                "Parameters: 6 (24 B)",
                "Multiply-adds: 12 * batch",
                "Largest activation: 24 * batch bytes in 'y'",
            ],
        )

    def test_json_has_numbers_for_dimensions_that_are_given(self):
        self.write_text("m.onnx", product())
        last = self.json("shapes", "m.onnx")["values"][-1]
        self.assertEqual(
            (last["name"], last["dtype"], last["shape"]), ("y", "FLOAT", ["2 * batch", 3])
        )
        report = self.json("shapes", "m.onnx", "--dim", "batch", 5)
        self.assertEqual(report["values"][-1]["shape"], [10, 3])
        self.assertEqual(report["totals"]["multiply_adds"], 60)
        self.assertEqual(report["totals"]["largest_activations"], [{"name": "y", "bytes": 120}])
        self.fails("did you mean 'batch'?", "shapes", "m.onnx", "--dim", "bach", 5)
        self.fails("a whole number", "shapes", "m.onnx", "--dim", "batch", "x", status=2)

    def test_a_name_from_the_model_stays_text(self):
        self.write_text("m.onnx", product(batch='\x1b["'))
        self.assertNotIn("\x1b", self.output("shapes", "m.onnx"))
        self.assertEqual(self.json("shapes", "m.onnx")["values"][-1]["shape"][0], '2 * (\x1b[")')

    def test_a_fault_is_a_warning_unless_the_check_is_full(self):
        for words, text in [
            ("'layer': ONNX has no such operator; did you mean 'MatMul'", product("Matmul")),
            ("'layer': the inner sizes disagree: 4 and 2", product(width=4)),
        ]:
            self.write_text("m.onnx", text)
            self.fails(words, "shapes", "m.onnx", status=0)
            self.fails("warning: graph.node[1]: ", "check", "m.onnx", status=0)
            self.assertEqual(self.output("check", "m.onnx"), "m.onnx: ok, 1 warning\n")
            self.fails(words, "check", "m.onnx", "--full")
            report = self.json("check", "m.onnx", "--full", "--max-findings", 0, status=1)
            self.assertEqual((report["errors"], report["findings"]), (1, []))
        self.write_text("m.onnx", product())
        self.assertEqual(self.output("check", "m.onnx", "--full"), "m.onnx: ok\n")


if __name__ == "__main__":
    unittest.main()
