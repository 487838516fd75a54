"""Declaring the sizes of a model's inputs and outputs."""

import operator
from collections.abc import Mapping, Sequence

from onnxwire import checker
from onnxwire._interop import take_onnx
from onnxwire._schema import ModelProto, ValueInfoProto

__all__ = ["update_inputs_outputs_dims"]

Sizes = Sequence[int | str]


def _with_sizes(value: ValueInfoProto, sizes: Sizes, taken_names: set[str]) -> ValueInfoProto:
    changed = value.__copy__()
    for axis, size in enumerate(sizes):
        dim = changed.type.tensor_type.shape.dim[axis]
        if isinstance(size, str):
            dim.dim_param = size
        elif operator.index(size) < 0:
            dim.dim_param = f"{value.name}_{axis}"
            if dim.dim_param in taken_names:
                raise ValueError(f"{dim.dim_param!r} is taken, so give that axis a name yourself")
        elif dim.HasField("dim_value") and dim.dim_value != size:
            raise ValueError(f"axis {axis} of {value.name!r} is {dim.dim_value}, not {size}")
        else:
            dim.dim_value = size
    return changed


def update_inputs_outputs_dims(
    model: ModelProto, input_dims: Mapping[str, Sizes], output_dims: Mapping[str, Sizes]
) -> ModelProto:
    """Changes the model, checks it and returns it. A negative size gets a name of its own.

    Every input and output needs an entry. `edit.set_shape` also updates the values in between.
    """
    graph = model.graph
    declared = [*graph.input, *graph.output, *graph.value_info]
    names = {dim.dim_param for value in declared for dim in value.type.tensor_type.shape.dim}
    changes = [
        (value, _with_sizes(value, sizes[value.name], names))
        for values, sizes in [(graph.input, input_dims), (graph.output, output_dims)]
        for value in values
    ]
    for value, changed in changes:
        value.CopyFrom(changed)
    checker.check_model(model)
    return model


take_onnx(globals(), editing=__all__)
