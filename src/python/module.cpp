#include "bindings.hpp"

NB_MODULE(_core, module) {
  namespace python = onnxwire::python;
  nanobind::set_leak_warnings(false);  // The classes of messages are kept to the end.
  python::bind_errors(module);
  python::bind_schema(module);
  python::bind_messages(module);
  python::bind_lists(module);
  python::bind_files(module);
  python::bind_tensors(module);
  python::bind_graphs(module);
  python::bind_operators(module);
  python::bind_edits(module);
  python::bind_graph_editor(module);
}
