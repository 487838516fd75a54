"""Seeded random programs that hold messages and repeated fields across edits.

Run it as `random_programs.py FIRST_SEED COUNT` to try more seeds than the test does.

A program is made a line at a time while it runs on onnx, so each line is valid. It then runs on
onnxwire, where all that it holds must look the same after every line.
"""

import copy
import random
import sys

import onnx
import onnxwire

# Few fields, so that edits meet. The types nest, and have oneofs and every kind of field.
FIELDS = {
    "AttributeProto": ["i", "t", "g", "tp", "ints", "tensors"],
    "TensorProto": ["name", "raw_data", "segment", "dims", "float_data"],
    "Segment": ["begin", "end"],
    "GraphProto": ["name", "node", "input"],
    "NodeProto": ["name", "input", "attribute"],
    "ValueInfoProto": ["name", "type"],
    "TypeProto": ["denotation", "tensor_type", "sequence_type"],
    "Tensor": ["elem_type", "shape"],
    "Sequence": ["elem_type"],
    "TensorShapeProto": ["dim"],
    "Dimension": ["dim_value", "dim_param"],
}
ROOTS = ["AttributeProto", "TypeProto", "ValueInfoProto", "GraphProto"]
UNKNOWN_FIELD = b"\xf8\x07\x01"


def class_name(descriptor):
    return descriptor.full_name.removeprefix("onnx.")


class Writer:
    """Makes lines for the variables in `scope`, which are onnx's."""

    def __init__(self, seed, scope):
        self.chance = random.Random(seed)
        self.scope = scope
        self.held = {}  # Each variable's type, if it is a message, or else its field.
        self.depths = {}  # Below its root.
        self.count = 0

    def fields(self, descriptor):
        return [descriptor.fields_by_name[name] for name in FIELDS[descriptor.name]]

    def scalar(self, field):
        number = self.chance.randrange(4)
        texts = {field.TYPE_STRING: "s" * number, field.TYPE_BYTES: b"b" * number}
        return repr(texts.get(field.type, number))

    def keywords(self, descriptor, depth):
        def value(field):
            if field.message_type is None:
                return self.scalar(field)
            return self.fresh(field.message_type, depth - 1)

        words = []
        for field in self.fields(descriptor):
            if depth > 0 and self.chance.random() < 0.4:
                values = [value(field) for _ in range(self.chance.randint(1, 2))]
                given = f"[{', '.join(values)}]" if field.is_repeated else values[0]
                words.append(f"{field.name}={given}")
        return ", ".join(words)

    def fresh(self, descriptor, depth=None):
        depth = self.chance.randrange(4) if depth is None else depth
        return f"{class_name(descriptor)}({self.keywords(descriptor, depth)})"

    def path(self):
        """An expression, its type or field, and its depth."""
        text = self.chance.choice(list(self.held))
        kind, depth = self.held[text], self.depths[text]
        while self.chance.random() < 0.6:
            if hasattr(kind, "fields"):
                below = [
                    each for each in self.fields(kind) if each.message_type or each.is_repeated
                ]
                if not below:
                    break
                field = self.chance.choice(below)
                text += f".{field.name}"
                kind = field if field.is_repeated else field.message_type
            else:
                size = len(eval(text, self.scope))
                if not size or kind.message_type is None:
                    break
                text, kind = f"{text}[{self.chance.randrange(size)}]", kind.message_type
            depth += 1
        return text, kind, depth

    def source(self, descriptor, least_depth):
        """A new message or a held one. protobuf cannot copy a message into a part of itself."""
        for _ in range(self.chance.choice([0, 8])):
            text, kind, depth = self.path()
            if kind is descriptor and depth >= least_depth:
                return text
        return self.fresh(descriptor)

    def hold(self, text, kind, depth):
        self.count += 1
        name = f"v{self.count}"
        self.held[name], self.depths[name] = kind, depth
        return f"{name} = {text}"

    def message_line(self, text, kind, depth):
        field = self.chance.choice(self.fields(kind))
        scalars = [
            each for each in self.fields(kind) if not (each.message_type or each.is_repeated)
        ]
        scalar = self.chance.choice(scalars or [None])
        edits = [
            lambda: f"CopyFrom({self.source(kind, depth)})",
            lambda: f"CopyFrom({text})",
            lambda: f"MergeFrom({self.source(kind, 0)})",
            lambda: f"MergeFromString({self.source(kind, 0)}.SerializeToString())",
            lambda: f"MergeFromString({UNKNOWN_FIELD!r})",
            lambda: f"ParseFromString({self.source(kind, 0)}.SerializeToString())",
            lambda: f"ClearField({field.name!r})",
            lambda: f"ClearField({(field.containing_oneof or field).name!r})",
            lambda: self.chance.choice(["Clear()", "SetInParent()", "DiscardUnknownFields()"]),
            lambda: self.chance.choice(["ListFields()", "ByteSize()"]),
            *[lambda: f"{scalar.name} = {self.scalar(scalar)}"] * (3 if scalar else 0),
        ]
        if self.chance.random() < 0.05:
            return self.hold(f"copy.deepcopy({text})", kind, depth)
        return f"{text}.{self.chance.choice(edits)()}"

    def list_line(self, text, field, depth):
        def one():
            kind = field.message_type
            return self.source(kind, depth) if kind else self.scalar(field)

        def some():
            return f"[{', '.join(one() for _ in range(self.chance.randrange(3)))}]"

        size = len(eval(text, self.scope))
        index = self.chance.randrange(-size, size) if size else 0
        first = self.chance.randint(0, size)
        part = f"{first}:{self.chance.randint(first, size)}"
        edits = [
            lambda: f"{text}.append({one()})",
            lambda: f"{text}.append({one()})",
            lambda: f"{text}.insert({index}, {one()})",
            lambda: f"{text}.extend({some()})",
            lambda: f"{text}.MergeFrom({text}[:2])",
            lambda: f"del {text}[{part}]",
            lambda: f"{text}.{self.chance.choice(['clear', 'reverse'])}()",
            lambda: f"{text}.sort(key=look)",
        ]
        if size:
            edits.append(lambda: f"{text}.remove({text}[{index}])")
        if field.message_type:
            kind = field.message_type
            edits.append(
                lambda: self.hold(f"{text}.add({self.keywords(kind, 1)})", kind, depth + 1)
            )
            edits += [lambda: self.hold(f"{text}.pop({index})", kind, depth + 1)] * bool(size)
        else:
            edits.append(lambda: f"{text}[{part}] = {some()}")
            edits += [lambda: f"{text}[{index}] = {one()}"] * bool(size)
        return self.chance.choice(edits)()

    def line(self):
        draw = self.chance.random()
        if not self.held or draw < 0.03:
            kind = getattr(onnx, self.chance.choice(ROOTS)).DESCRIPTOR
            return self.hold(self.fresh(kind), kind, 0)
        if draw < 0.07 and len(self.held) > 1:
            name = self.chance.choice(list(self.held)[1:])
            del self.held[name]
            return f"del {name}"
        text, kind, depth = self.path()
        if draw < 0.35:
            return self.hold(text, kind, depth)
        return (self.message_line if hasattr(kind, "fields") else self.list_line)(text, kind, depth)


def look(value):
    if hasattr(value, "SerializeToString"):
        return value.SerializeToString()
    return [look(each) for each in value] if hasattr(value, "extend") else value


def new_scope(package):
    classes = {name: value for name, value in vars(package).items() if name.endswith("Proto")}
    return {**classes, "copy": copy, "look": look}


def run_line(line, scope):
    """Returns how the variables look afterwards."""
    exec(line, scope)
    return {name: look(value) for name, value in scope.items() if name.startswith("v")}


def first_difference(lines):
    """The number of lines after which the packages first differ, or None."""
    theirs, ours = new_scope(onnx), new_scope(onnxwire)
    for count, line in enumerate(lines, 1):
        if run_line(line, theirs) != run_line(line, ours):
            return count
    return None


def differing_program(seed):
    """The program as far as the first difference, or None."""
    scope = new_scope(onnx)
    writer = Writer(seed, scope)
    lines = []
    for _ in range(30):
        lines.append(writer.line())
        exec(lines[-1], scope)
    count = first_difference(lines)
    return count and "\n".join(lines[:count])


if __name__ == "__main__":
    start, total = map(int, sys.argv[1:])
    programs = {seed: differing_program(seed) for seed in range(start, start + total)}
    differing = [f"# Seed {seed}\n{text}" for seed, text in programs.items() if text]
    print(*differing, f"{len(differing)} of {total} programs differ", sep="\n\n")
    sys.exit(bool(differing))
