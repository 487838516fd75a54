// The parts of the module onnxwire._core, which only the package itself calls. _core.pyi lists it.
#pragma once

#include <nanobind/nanobind.h>

namespace onnxwire::python {

void bind_errors(nanobind::module_& module);
void bind_schema(nanobind::module_& module);
void bind_messages(nanobind::module_& module);
void bind_lists(nanobind::module_& module);
void bind_files(nanobind::module_& module);
void bind_tensors(nanobind::module_& module);
void bind_graphs(nanobind::module_& module);
void bind_operators(nanobind::module_& module);
void bind_edits(nanobind::module_& module);
void bind_graph_editor(nanobind::module_& module);

}  // namespace onnxwire::python
