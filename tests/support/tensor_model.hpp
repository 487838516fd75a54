// A model with a tensor in every place that can hold one.
#pragma once

#include <string>
#include <vector>

#include "onnxwire/walk.hpp"
#include "support/models.hpp"

namespace onnxwire::test {

/// Its tensors are named `a` to `k` in file order. The one named `b` holds strings, `c` is tiny,
/// and each of the others has about 1,200 bytes of numbers, stored in turn in each way.
inline Document<ModelProto> model_with_tensors_everywhere() {
  auto model = from_text(R"(
    ir_version: 10
    graph {
      node { op_type: "Constant" attribute { name: "value" t { name: "a" } tensors { name: "b" } }
             attribute { g { initializer { name: "c" } initializer { name: "d" } } } }
      initializer { name: "e" doc_string: "kept" metadata_props { key: "kept" } }
      sparse_initializer { values { name: "f" } indices { name: "g" } }
    }
    training_info { initialization { initializer { name: "h" } } algorithm { initializer { name: "i" } } }
    functions { node { op_type: "Constant" attribute { name: "value" t { name: "j" } } }
                attribute_proto { t { name: "k" } } })");
  walk_mutable<TensorProto>(*model, [](TensorProto& tensor) {
    const int number = tensor.name()[0] - 'a';
    std::vector<int> values(number == 2 ? 1U : 300U + static_cast<unsigned>(number));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i) * number - 7;
    tensor.add_dims(static_cast<std::int64_t>(values.size()));
    tensor.set_data_type(number == 1       ? TensorProto::STRING
                         : number % 3 == 0 ? TensorProto::FLOAT
                                           : TensorProto::INT32);
    if (number == 1) {
      tensor.mutable_string_data()->Resize(values.size(), "string");
    } else if (number % 3 == 0) {
      tensor.mutable_float_data()->add_all(values);
    } else if (number % 3 == 1) {
      tensor.mutable_int32_data()->add_all(values);
    } else {
      tensor.set_raw_data(must(encode_elements(TensorProto::INT32, values)));
    }
  });
  return model;
}

/// The names of the tensors for which `wanted` is true, in file order.
template <class Predicate>
std::string tensor_names(const Message& root, Predicate wanted) {
  std::string names;
  walk<TensorProto>(root, [&](const TensorProto& tensor) {
    if (wanted(tensor)) names += tensor.name();
  });
  return names;
}

}  // namespace onnxwire::test
