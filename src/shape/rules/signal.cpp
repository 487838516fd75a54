// Operators on sound and on text.
#include <algorithm>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

Size one_sided(const Size& length) { return floor_divide(length, 2) + 1; }

void infer_dft(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 2);
  if (!shape) return;
  const bool is_one_sided = call.int_attribute("onesided") != 0;
  const bool gives_reals = is_one_sided && call.int_attribute("inverse") != 0;
  const Size position = call.has(2) ? call.integer(2) : call.int_attribute("axis", -2);
  shape->back() = gives_reals ? 1 : 2;
  if (!position.number()) {
    if (is_one_sided || call.has(1)) std::fill(shape->begin(), shape->end() - 1, Size());
  } else if (const auto axis = call.axis(*position.number(), shape->size())) {
    if (*axis + 1 == shape->size()) return call.fail({"the last axis cannot be transformed"});
    Size& size = (*shape)[*axis];
    const Size length = call.has(1) ? call.integer(1) : gives_reals ? 2 * (size - 1) : size;
    size = is_one_sided && !gives_reals ? one_sided(length) : length;
  }
  call.set_shape(0, shape);
}

void infer_stft(Call& call) {
  const Sizes signal = call.shape_from(0, 2).value_or(Sizes(2));
  const Size frame = better_of(call.integer(3), call.dims(2, 1)[0]);
  call.set_dims(0, {signal[0], floor_divide(signal[1] - frame, call.integer(1)) + 1,
                    call.int_attribute("onesided") != 0 ? one_sided(frame) : frame, 2});
}

void infer_window(Call& call) {
  call.set_type(0, call.int_attribute("output_datatype"));
  call.set_dims(0, {call.integer(0)});
}

void infer_mel_weight_matrix(Call& call) {
  call.set_type(0, call.int_attribute("output_datatype"));
  call.set_dims(0, {one_sided(call.integer(1)), call.integer(0)});
}

void infer_string_normalizer(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const AttributeProto* words = call.attribute("stopwords");
  if (!shape) return;
  if (shape->size() == 2) shape->front() = 1;
  shape->back() = words == nullptr || words->strings().empty() ? shape->back() : Size();
  call.set_shape(0, shape);
}

void infer_string_split(Call& call) {
  call.set_type(0, TensorProto::STRING);
  if (call.shape(0)) call.set_shape(0, joined({*call.shape(0), Sizes(1)}));
  call.set_shape(1, call.shape(0));
}

void infer_tf_idf_vectorizer(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  if (!shape) return;
  const Repeated<std::int64_t> indices = call.attribute("ngram_indexes")->ints();
  call.store().steps += indices.size();
  shape->back() =
      indices.empty() ? Size() : Size(*std::max_element(indices.begin(), indices.end())) + 1;
  call.set_shape(0, shape);
}

constexpr RuleRow signal_table[] = {
    {"DFT", infer_dft},
    {"STFT", infer_stft},
    {"BlackmanWindow HammingWindow HannWindow", infer_window},
    {"MelWeightMatrix", infer_mel_weight_matrix},
    {"StringNormalizer", infer_string_normalizer},
    {"StringSplit", infer_string_split},
    {"TfIdfVectorizer", infer_tf_idf_vectorizer},
};

}  // namespace

std::span<const RuleRow> signal_rules() { return signal_table; }

}  // namespace onnxwire::detail::inference
