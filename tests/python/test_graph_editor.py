"""onnxwire.graph: passes as users write them, misuse, and seeded runs of all the editor's calls."""

import contextlib
import copy
import gc
import random
import threading
import unittest

import numpy as np
import onnx
import onnxwire
from onnx.reference import ReferenceEvaluator
from onnxwire import helper, numpy_helper
from onnxwire.graph import GraphEditor, GraphIndex
from support import from_syntax

CHAIN = "g (float[2] x) => (float[2] y) { a = Relu(x)  b = Identity(a)  y = Neg(b) }"
BRANCHES = """g (bool c, float[2] x) => (float[2] y) { y = If(c) <
  then_branch = t () => (float[2] r) { h = Neg(x)  r = Relu(h) },
  else_branch = e () => (float[2] r) { h = Neg(x)  r = Relu(h) }> }"""
EVERYTHING = """g (bool c, int64 n, float[2] x, float[2] d) => (float[2] y, float[2] z, float[2] a)
  <float[2] w = {1, 2}, float[2] d = {3, 4}, float[2] b> {
  k = Constant<value_floats = [5.0, 6.0]>()
  a = Add(x, w)  b = local.F(a, k)  p, q = Dropout(b)
  y = If(c) <then_branch = t () => (float[2] r) <float[2] v = {7, 8}> { h = Neg(p)  r = Add(h, v) },
             else_branch = e () => (float[2] r) { h = Exp(a)  r = Add(h, d) }>
  z = Loop(n, c, x) <body = l (int64 i, bool go, float[2] s) => (bool go, float[2] u) {
    h = Add(s, y)  u = Abs(h) }> }
  <domain: "local", opset_import: ["": 21]> F (a, k) => (b) { h = Mul(a, k)  b = Abs(h) }"""


def floats(*values):
    return numpy_helper.from_array(np.array(values, np.float32))


def outputs_of(model, **inputs):
    onnxwire.checker.check_model(model, True)
    evaluator = ReferenceEvaluator(onnx.load_from_string(model.SerializeToString()))
    results = evaluator.run(None, {"x": np.array([-1, 2], np.float32), **inputs})
    return [result.tolist() for result in results]


class Passes(unittest.TestCase):
    def test_handles_follow_the_graph_and_are_keys(self):
        model = from_syntax(BRANCHES)
        graph = GraphIndex(model)
        choice = graph.find("y").producer_node
        self.assertIs(choice.proto, model.graph.node[0])
        self.assertEqual((choice.is_("If"), choice.opset), (True, 21))
        uses = graph.find("x").uses
        self.assertEqual([(use.user.scope.owner, use.input) for use in uses], [(choice, 0)] * 2)
        self.assertEqual(len({*uses, *graph.find("x").uses}), 2)
        self.assertEqual(len({graph.find("h", scope) for scope in 2 * choice.subgraphs}), 2)
        self.assertIsNone(graph.find("h"))
        self.assertNotEqual(graph.find("x"), GraphIndex(model).find("x"))
        inferred = graph.type_of(graph.find("h", choice.subgraphs[1]))
        self.assertEqual(inferred, helper.make_tensor_type_proto(onnxwire.TensorProto.FLOAT, [2]))

    def test_two_nodes_are_fused(self):
        model = from_syntax(CHAIN)
        with GraphEditor(model) as graph:
            seen = []
            for node in graph.nodes():
                seen.append(node.proto.op_type)
                if node.is_("Relu"):
                    graph.erase(node.outputs[0].uses[0].user)
                    graph.erase(node)
                    graph.add_node_before(node, helper.make_node("Abs", ["x"], ["b"]))
            # The new node need not give the type that the old one did.
            self.assertRaisesRegex(ValueError, "unknown", graph.add_output, graph.find("b"))
            graph.add_output(graph.find("b"), model.graph.output[0])
            self.assertEqual(model, from_syntax(CHAIN))
        self.assertEqual(seen, ["Relu", "Neg"])
        self.assertEqual(outputs_of(model), [[-1, -2], [1, 2]])

    def test_a_node_is_folded(self):
        model = from_syntax(CHAIN)
        with GraphEditor(model) as graph:
            graph.set_constant(graph.find("b"), floats(3, 4))
            graph.prune()
            self.assertEqual(graph.fixed_constant(graph.find("b")), floats(3, 4))
        self.assertEqual((len(model.graph.node), outputs_of(model)), (1, [[-3, -4]]))

    def test_one_branch_is_edited(self):
        model = from_syntax(BRANCHES)
        with GraphEditor(model) as graph:
            graph.remove_node(graph.find("y").producer_node.subgraphs[1].nodes[0])
        self.assertEqual(outputs_of(model, c=np.array(True)), [[1, 0]])
        self.assertEqual(outputs_of(model, c=np.array(False)), [[0, 2]])

    def test_some_uses_stay(self):
        model = from_syntax(CHAIN)
        with GraphEditor(model) as graph:
            node = graph.add_node(graph.main_scope, helper.make_node("Abs", ["x"], ["size"]))
            graph.replace_uses(graph.find("x"), node.outputs[0], lambda use: use.user == node)
        self.assertEqual(outputs_of(model), [[-1, -2]])

    def test_weights_are_lifted_and_merged(self):
        constant = "Constant<value = float[2] {1, 2}>()"
        model = from_syntax(
            f"g () => (float[2] y) {{ a = {constant} b = {constant} y = Add(a, b) }}"
        )
        with GraphEditor(model) as graph:
            graph.lift_constants()
            graph.dedupe_weights()
        self.assertEqual((len(model.graph.initializer), outputs_of(model)), (1, [[2, 4]]))


class Misuse(unittest.TestCase):
    def test_an_exception_or_a_refused_commit_changes_nothing(self):
        model = from_syntax(CHAIN)
        with self.assertRaises(KeyError), GraphEditor(model) as graph:
            graph.rename(graph.find("a"), "other")
            raise KeyError
        self.assertRaisesRegex(RuntimeError, "closed", graph.commit)
        with self.assertRaisesRegex(ValueError, "'a'"), GraphEditor(model) as graph:
            graph.erase(graph.find("a").producer_node)
        self.assertEqual(model, from_syntax(CHAIN))

    def test_what_aborts_in_cpp_raises(self):
        model = from_syntax(BRANCHES)
        foreign = GraphIndex(model).find("x")
        with GraphEditor(model) as graph:
            branch = graph.find("y").producer_node.subgraphs[0]
            self.assertRaisesRegex(ValueError, "another graph", graph.rename, foreign, "n")
            self.assertRaisesRegex(ValueError, "main graph", graph.add_output, branch.outputs[0])
            self.assertRaisesRegex(ValueError, "main graph", graph.add_input, branch.outputs[0])
            self.assertRaisesRegex(ValueError, "main graph", graph.remove_output, branch.outputs[0])
            self.assertRaisesRegex(ValueError, "only a function", graph.erase, branch)
            self.assertRaises(TypeError, graph.add_node, branch, floats(1))
            self.assertRaises(TypeError, graph.erase, None)
        self.assertRaisesRegex(RuntimeError, "closed", graph.rename, graph.find("x"), "n")
        self.assertEqual(model, from_syntax(BRANCHES))
        self.assertRaises(TypeError, GraphIndex.__init__, GraphEditor.__new__(GraphEditor), model)
        self.assertIsNone(GraphIndex(onnxwire.ModelProto()).main_scope.graph)

    def test_an_edit_by_other_means_stops_the_commit(self):
        for edit in [
            lambda model: model.graph.node.pop(),
            lambda model: model.graph.node[0].input.append("x"),
            lambda model: model.CopyFrom(from_syntax(CHAIN)),
            lambda model: model.Clear(),
            lambda model: onnxwire.edit.rename_value(model, "a", "c"),
            lambda model: GraphEditor(model).commit(),
        ]:
            model, expected = from_syntax(CHAIN), from_syntax(CHAIN)
            edit(expected)
            with self.assertRaisesRegex(RuntimeError, "other means"), GraphEditor(model) as graph:
                graph.rename(graph.find("a"), "other")
                edit(model)
            self.assertEqual(model, expected)

    def test_an_index_infers_until_the_model_changes(self):
        model = from_syntax(CHAIN)
        index = GraphIndex(model)
        with GraphEditor(model) as graph:
            graph.prune()
            self.assertIsNotNone(index.type_of(index.find("a")))
        self.assertRaisesRegex(RuntimeError, "other means", index.type_of, index.find("a"))

    def test_a_handle_outlives_all_else(self):
        use = GraphEditor(from_syntax(CHAIN)).find("a").uses[0]
        gc.collect()
        self.assertEqual((use.user.proto.op_type, use.user.outputs[0].name), ("Identity", "b"))

    def test_threads_share_an_editor(self):
        model = from_syntax(CHAIN)

        def work():
            for _ in range(30):
                node = helper.make_node("Abs", ["a"], [graph.fresh_name("n")])
                graph.add_node(graph.main_scope, node)
                graph.lift_constants()
                onnxwire.checker.check_model(model)

        with GraphEditor(model) as graph:
            threads = [threading.Thread(target=work) for _ in range(3)]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        self.assertEqual(len({node.output[0] for node in model.graph.node}), 93)


def random_edit(graph, pick):
    """Any call, on any handle: also one that is erased, undefined or out of sight."""
    value, other = pick(graph.values()), pick(graph.values())
    scope = pick([value.scope, *graph.scopes()])
    node = pick([*scope.nodes, *graph.nodes()] or [None])
    name = pick([graph.fresh_name("n"), value.name, "h"])
    declaration = helper.make_tensor_value_info("", onnxwire.TensorProto.FLOAT, [2])
    branch = helper.make_graph([helper.make_node("Neg", [value.name], ["h"])], "b", [], [])
    branch.output.add(name=pick(["h", other.name]), type=declaration.type)
    new = pick(
        [
            helper.make_node("Add", [value.name, other.name], [name]),
            helper.make_node("Constant", [], [name], value=floats(9, 9)),
            helper.make_node("If", ["c"], [name], then_branch=branch, else_branch=branch),
        ]
    )
    calls = [
        (graph.add_node, scope, new),
        (graph.add_constant, scope, name, floats(1, 1)),
        (graph.set_constant, value, floats(2, 2)),
        (graph.replace_uses, value, other),
        (graph.replace_uses, value, other, lambda _: pick([False, True])),
        (graph.rename, value, name),
        (graph.rename, other, name),
        (graph.erase, pick([value, scope])),
        (graph.declare, value, declaration),
        (graph.add_input, value, declaration),
        (graph.add_output, value, declaration),
        (graph.remove_output, value),
        (pick([graph.prune, graph.sort, graph.lift_constants, graph.dedupe_weights]),),
    ]
    if node is not None:
        calls += [
            (graph.add_node_before, node, new),
            (graph.set_input, node, pick([0, 1]), value),
            (graph.erase, node),
            (graph.remove_node, node),
        ]
    call, *arguments = pick(calls)
    with contextlib.suppress(ValueError):
        call(*arguments)


def outline(graph):
    """All that the handles say, in terms that two graphs of one model share."""

    def about(value):
        constant = value.constant and numpy_helper.to_array(value.constant).tolist()
        flags = value.is_input, value.is_output, value.has_initializer
        return value.name, id(kept(value.scope.graph)), len(value.uses), flags, constant

    def kept(message):
        messages.append(message)
        return message

    messages = []
    facts = {
        id(kept(node.proto)): [about(each) for each in node.inputs + node.outputs if each]
        for node in graph.nodes()
    }
    for scope in graph.scopes():
        facts[id(kept(scope.graph or scope.function))] = [about(v) for v in scope.outputs if v]
    return facts, messages


class RandomEdits(unittest.TestCase):
    def test_a_commit_gives_a_sound_model_that_matches_the_handles(self):
        original = from_syntax(EVERYTHING)
        original.opset_import.add(domain="local", version=1)
        commits = 0
        for seed in range(600):
            model, pick = copy.copy(original), random.Random(seed).choice
            with self.subTest(seed):
                graph = GraphEditor(model)
                for _ in range(pick([2, 5, 12])):
                    random_edit(graph, pick)
                try:
                    graph.commit()
                except ValueError:
                    self.assertEqual(model, original)
                    continue
                commits += 1
                edited, fresh = outline(graph), outline(GraphIndex(model))
                self.assertEqual(edited[0], fresh[0])
                # Some added branches return a value from around them, which is their own fault.
                findings = onnxwire._core.check_structure(model)
                errors = [text for is_error, _, text in findings if is_error]
                self.assertEqual([text for text in errors if "an enclosing" not in text], [])
        self.assertGreater(commits, 200)


if __name__ == "__main__":
    unittest.main()
