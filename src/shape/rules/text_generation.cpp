// ONNX Runtime's operators that run a language model until it has produced a text.
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// The first input holds token ids, or for speech the features of the sound.
Size prompt_count(Call& call) {
  const std::optional<Sizes> shape = call.shape_from(0, 2);
  return shape ? shape->front() : Size();
}

void infer_greedy_search(Call& call) { call.set_dims(0, {prompt_count(call), call.integer(1)}); }

void infer_beam_search(Call& call) {
  const Size batch = prompt_count(call), returned = call.integer(4);
  call.set_dims(0, {batch, returned, call.integer(1)});
  call.set_dims(1, {batch, returned});
  call.set_dims(2, {{}, batch, call.integer(3), {}});
}

void infer_repeat_block(Call& call) { call.set_shape(0, call.shape(1)); }

void infer_time_warping(Call& call) { call.set_dims(0, {2, {}}); }

constexpr RuleRow text_generation_table[] = {
    {"GreedySearch Sampling", infer_greedy_search, microsoft_domain},
    {"BeamSearch WhisperBeamSearch", infer_beam_search, microsoft_domain},
    {"NGramRepeatBlock", infer_repeat_block, microsoft_domain},
    {"DynamicTimeWarping", infer_time_warping, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> text_generation_rules() { return text_generation_table; }

}  // namespace onnxwire::detail::inference
