"""Messages and repeated fields behave as protobuf's do."""

import copy
import gc
import pickle
import random
import unittest
from collections.abc import MutableSequence

import onnx
import onnxwire
from random_programs import differing_program
from support import ONNX_DATA, SAMPLE, Case, from_syntax

LINES = """
    node.name, node.HasField("name"), node.HasField("domain"), node.domain
    node.domain = ""; node.HasField("domain"), node
    node.ClearField("input"); node.ClearField("name"); node
    node.Clear(); node, node.ByteSize()
    node.name = "名"; node.name, node.ByteSize()
    node.name = b"bytes"; node.name
    NodeProto.FromString(b"\\x1a\\x01\\xff").name
    n = NodeProto(); n.ParseFromString(b"\\xf8\\x07\\x01"), n
    n = NodeProto.FromString(b"\\xf8\\x07\\x01"); n.DiscardUnknownFields(); n
    node.MergeFromString(node.SerializeToString()), node
    node.MergeFrom(NodeProto(input=["z"], name="other")); node
    node.CopyFrom(node); node
    ModelProto.FromString(b"")
    [field.name for field, _ in node.ListFields()]
    node == NodeProto.FromString(node.SerializeToString()), node != node, node == 1, node == None
    str(node)
    NodeProto(name=None, attribute=[{"name": "a", "t": {"dims": [1]}}, AttributeProto()])
    value.type.tensor_type.shape.dim, value.HasField("type"), value
    value.type.tensor_type.elem_type = 1; value, value.type.WhichOneof("value")
    value.type.tensor_type.shape.dim.extend([]); value
    value.type.tensor_type.shape.SetInParent(); value
    a, b = value.type, value.type; a.denotation = "x"; b.denotation
    value.type.tensor_type.elem_type = 1; value.type.map_type.key_type = 2; value
    value.type.tensor_type.CopyFrom(TypeProto.Tensor()); value
    d = TensorShapeProto.Dimension(dim_value=1); d.dim_param = "n"; d, d.HasField("value")
    d = TensorShapeProto.Dimension(dim_value=1); d.ClearField("value"); d.WhichOneof("value")
    AttributeProto(f=1e40).f, AttributeProto(f=0.1).f, AttributeProto(f=np.float32(2)).f
    AttributeProto(i=np.int8(-3), floats=np.arange(3), ints=np.arange(3), type="INTS")
    TensorProto(uint64_data=[2**64 - 1], int64_data=[-(2**63)], raw_data=b"a" * 5000)
    TensorProto.DataType.Name(7), TensorProto.DataType.Value("BOOL"), TensorProto.DataType.INT8
    AttributeProto.AttributeType.keys()[:3], TensorProto().EXTERNAL, STABLE
    node.input[::-1], node.input[-1], node.input[1:9], list(reversed(node.input)), repr(node.input)
    node.input == ["a", "b", "c"], node.input != ["a"], "b" in node.input, bool(node.output)
    np.array(TensorProto(dims=[2, 3]).dims).tolist()
    node.input.extend(node.input[:]); node.attribute.extend(list(node.attribute)); node
    node.attribute.add(name="n", i=1).f = 2; node
    node.attribute.add(name="b"); node.attribute.remove(AttributeProto(name="b")); node
    first = node.attribute[0]; first is node.attribute[0]
    first = node.attribute[0]; del node.attribute[:]; node.attribute.append(first); node, first
    added = AttributeProto(); node.attribute.append(added); added.i = 1; node
    old = node.input; node.ClearField("input"); node.input.extend(old[1:]); node, old
    old = node.input; node.Clear(); old.append("d"); node, old
    old = node.input; node.CopyFrom(NodeProto(input=["z"])); node, old
    old = node.input; node.ParseFromString(b""); node, old
    old = node.input; node.CopyFrom(node); old.append("d"); node
    old = node.input; node.ClearField("name"); old.append("d"); node
    old = node.input; del node.input[:]; node, old
    old = node.output; node.ClearField("output"); node.output.append("y"); node, old
    dims = value.type.tensor_type.shape.dim; dims.add(); value.type.tensor_type.shape.Clear(); dims
    t = value.type.tensor_type; old = t.shape.dim; t.shape.dim.add(); t.shape.Clear(); t, old
    t = value.type.tensor_type; old = t.shape.dim; t.shape.dim.add(); value.Clear(); value, old
    t = value.type.tensor_type; old = t.shape.dim; t.shape.Clear(); old.add(); t, old
    old = iter(node.input); node.ClearField("input"); list(old)
    a = node.input; node.Clear(); node.input.append("z"); b = node.input; node.Clear(); a, b, node
    old = node.attribute; first = old[0]; node.ClearField("attribute"); first.i = 1; old, node
    a = AttributeProto(); a.t.CopyFrom(a.t); a, a.t is a.t, a.ints is a.ints
    a = AttributeProto(); a.t.dims.clear(); a.t.dims.sort(); a
    a = AttributeProto(); old = a.t.dims; a.t.CopyFrom(TensorProto()); old.append(1); a
    a = AttributeProto(); old = a.t; a.ClearField("t"); old.name = "n"; a, old
    a = AttributeProto(); old = a.t; a.MergeFrom(AttributeProto(t={"name": "n"})); a.Clear(); old
    fails = node.ClearField("nothing"); 0
    fails = node.nothing; 0
    fails = 0; node.nothing = 1; 0
    fails = 0; node.name = 1; 0
    fails = 0; node.name = None; 0
    fails = 0; node.input = ["a"]; 0
    fails = 0; value.type = TypeProto(); 0
    fails = TensorProto(raw_data="text"); 0
    fails = TensorProto(data_type=2**31); 0
    fails = TensorProto(dims=[2**64]); 0
    fails = TensorProto(dims=[1.5]); 0
    fails = AttributeProto(f="1"); 0
    fails = AttributeProto(type=99); 0
    fails = NodeProto(nothing=1); 0
    fails = node.HasField("input"); 0
    fails = node.HasField("nothing"); 0
    fails = node.WhichOneof("name"); 0
    fails = node.CopyFrom(value); 0
    fails = node.attribute.append(value); 0
    fails = node.input[3]; 0
    fails = node.input["a"]; 0
    fails = node.input.remove("z"); 0
    fails = node.input.add(); 0
    fails = node.output.pop(); 0
    fails = hash(node); 0
    fails = TensorProto.DataType.Name(99); 0
"""


def fresh_names(package):
    attribute = package.AttributeProto(name="a", ints=[1, 2])
    node = package.NodeProto(name="n", input=["a", "b", "c"], attribute=[attribute])
    return {"node": node, "value": package.ValueInfoProto()}


class Messages(Case):
    def test_each_line_does_what_it_does_with_onnx(self):
        self.assert_lines_as_onnx(LINES, fresh_names)

    def test_random_programs_do_what_they_do_with_onnx(self):
        for seed in range(400):
            self.assertIsNone(differing_program(seed), f"seed {seed}")

    def test_what_is_held_while_absent_sees_an_edit_by_the_library(self):
        model = from_syntax("g (float[2, 3] x) => (float[] y) { y = Neg(x) }")
        model.graph.input[0].type.tensor_type.ClearField("shape")
        dims = model.graph.input[0].type.tensor_type.shape.dim
        onnxwire.edit.set_shape(model, "x", [4, 5])
        self.assertEqual([dim.dim_value for dim in dims], [4, 5])

    def test_a_long_way_of_absent_messages_becomes_present_and_is_freed(self):
        inner = root = onnxwire.TypeProto()
        for _ in range(50_000):
            inner = inner.sequence_type.elem_type
        self.assertFalse(root.HasField("sequence_type"))
        inner.denotation = "d"
        del inner
        self.assertTrue(root.HasField("sequence_type"))

    def assert_same_fields(self, ours, theirs):
        self.assertEqual(ours.DESCRIPTOR.full_name, theirs.DESCRIPTOR.full_name)
        for (field, mine), (other, its) in zip(ours.ListFields(), theirs.ListFields(), strict=True):
            self.assertEqual((field.name, field.number), (other.name, other.number))
            if field.message_type is None:
                self.assertEqual(repr(mine), repr(its))
                continue
            for pair in zip(mine, its, strict=True) if field.is_repeated else [(mine, its)]:
                self.assert_same_fields(*pair)

    def test_the_reference_models_read_the_same(self):
        paths = sorted(ONNX_DATA.rglob("*.onnx"))[::5]
        self.assertGreater(len(paths), 300)
        for path in paths:
            with self.subTest(path.parent.name):
                ours, theirs = onnxwire.load(path), onnx.load(path)
                self.assert_same_fields(ours, theirs)
                self.assertEqual(ours.SerializeToString(), theirs.SerializeToString())

    def test_a_repeated_field_is_edited_as_a_list_is(self):
        chance = random.Random(1)
        for make, field in [
            (int, onnxwire.TensorProto().dims),
            (float, onnxwire.TensorProto().float_data),
            (str, onnxwire.NodeProto().input),
            (lambda n: onnxwire.NodeProto(name=str(n)), onnxwire.GraphProto().node),
        ]:
            self.assertIsInstance(field, MutableSequence)
            plain = []
            for _ in range(3000):
                index = chance.randint(-9, 9)
                ends = [chance.choice([None, chance.randint(-9, 9)]) for _ in range(2)]
                part = slice(*ends, chance.choice([None, None, 2, -1, -3]))
                one, *several = (make(chance.randrange(9)) for _ in range(chance.randint(1, 5)))
                name, *arguments = chance.choice(
                    [
                        ("__getitem__", chance.choice([index, part])),
                        ("__delitem__", chance.choice([index, part])),
                        ("__setitem__", index, one),
                        ("__setitem__", part, several),
                        ("insert", index, one),
                        ("extend", several),
                        ("pop", index),
                        ("reverse",),
                        ("sort",),
                        *((method, one) for method in ("append", "remove", "index", "count")),
                    ]
                )
                keywords = {"key": str, "reverse": index < 0} if name == "sort" else {}
                try:
                    expected = getattr(plain, name)(*arguments, **keywords)
                except (IndexError, ValueError) as error:
                    self.assertRaises(type(error), getattr(field, name), *arguments)
                else:
                    self.assertEqual(getattr(field, name)(*arguments, **keywords), expected)
                self.assertEqual(list(field), plain, (name, arguments))

    def test_an_edit_that_fails_changes_nothing(self):
        attribute = onnxwire.AttributeProto()
        self.assertRaises(ValueError, attribute.t.int32_data.extend, [1, 2**40])
        self.assertRaises(ValueError, setattr, attribute.t, "data_location", 5)
        self.assertRaises(TypeError, attribute.ints.extend, [1, "2"])
        self.assertRaises(TypeError, attribute.graphs.add, name=1)
        self.assertRaises(onnxwire.DecodeError, attribute.ParseFromString, b"\x0a\x05a")
        self.assertEqual(attribute.SerializeToString(), b"")

    def test_a_message_can_take_from_one_inside_or_around_it(self):
        graph = onnxwire.GraphProto(name="outer", node=[{"attribute": [{}]}])
        before = copy.copy(graph)
        graph.node[0].attribute[0].g.CopyFrom(graph)
        graph.CopyFrom(graph.node[0].attribute[0].g)
        self.assertEqual(graph, before)
        graph.node.extend(graph.node)
        self.assertEqual(graph.node, [*before.node, *before.node])

    def test_sorting_keeps_the_messages_that_one_holds(self):
        graph = onnxwire.GraphProto(node=[{"name": "b"}, {"name": "a"}])
        held = graph.node[0]
        graph.node.sort(key=lambda node: node.name)
        self.assertIs(graph.node[1], held)

    def test_a_part_keeps_its_model_alive(self):
        expected = onnx.load(SAMPLE).graph.node[0]
        node = onnxwire.load(SAMPLE).graph.node[0]
        inputs = iter(onnxwire.load(SAMPLE).graph.node[0].input)
        gc.collect()
        self.assertEqual((node.op_type, list(inputs)), (expected.op_type, expected.input))

    def test_copies_and_pickles_are_equal_and_apart(self):
        model = onnxwire.load(SAMPLE)
        for original in (model, model.graph.input[0].type.tensor_type):
            for duplicate in (copy.deepcopy(original), pickle.loads(pickle.dumps(original))):
                self.assertEqual((type(duplicate), duplicate), (type(original), original))
                duplicate.Clear()
                self.assertNotEqual(duplicate, original)

    def test_repr_leaves_out_weights_and_escapes_text(self):
        shown = repr(onnxwire.TensorProto(name="\x1b[2J", raw_data=b"a" * 100_000))
        self.assertLess(len(shown), 200)
        self.assertNotIn("\x1b", shown)


if __name__ == "__main__":
    unittest.main()
