// Small models for tests, written as text.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/text_format.hpp"
#include "support/catch.hpp"

namespace onnxwire::test {

template <class Root = ModelProto>
Document<Root> from_text(std::string_view text) {
  return must(parse_text<Root>(text));
}

template <class Root = ModelProto>
Document<Root> from_syntax(std::string_view text) {
  return must(parse_onnx_syntax<Root>(text));
}

inline std::string wire_bytes(const Message& message, const SaveOptions& options = {}) {
  return std::string(must(serialize(message, options)).view());
}

template <class T = float>
std::vector<T> values_of(const TensorProto& tensor) {
  return must(must(view_tensor(tensor)).to_vector<T>());
}

inline std::string raw_bytes(const TensorProto& tensor) {
  const TensorView view = must(view_tensor(tensor));
  std::string bytes(static_cast<std::size_t>(view.byte_size()), '\0');
  must(view.copy_bytes(bytes.data(), bytes.size()));
  return bytes;
}

inline void add_entry(TensorProto& tensor, std::string_view key, std::string_view value) {
  StringStringEntryProto* entry = tensor.add_external_data();
  entry->set_key(key);
  entry->set_value(value);
}

/// A model whose one initializer, `w`, is two floats at `offset` in `location`.
inline Document<ModelProto> external_model(std::string_view location,
                                           std::string_view offset = "8") {
  auto model = from_text(R"(
    ir_version: 10 opset_import { version: 21 }
    graph { name: "g" initializer { name: "w" data_type: 1 dims: 2 data_location: EXTERNAL } })");
  add_entry(*model->mutable_graph()->mutable_initializer(0), "location", location);
  add_entry(*model->mutable_graph()->mutable_initializer(0), "offset", offset);
  return model;
}

inline const TensorProto& first_weight(const ModelProto& model) {
  return model.graph().initializer(0);
}

/// Whether `part` lies inside `whole`, and so is no copy.
inline bool is_within(std::string_view part, std::string_view whole) {
  return std::less_equal<>()(whole.data(), part.data()) &&
         std::less_equal<>()(part.data() + part.size(), whole.data() + whole.size());
}

}  // namespace onnxwire::test
