// Cutting by wildcards and within branches, and joining models that share inputs or differ in
// opset.
#include "onnxwire/edit.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("two halves are cut by wildcards, and joined on the input that both read") {
  const auto whole = model_of(R"(
    g (float[n] x, float[n] mask, float[n] past_0, float[n] past_1)
      => (float[n] y, float[n] present_0, float[n] present_1) {
      present_0 = Add(x, past_0) h = Mul(present_0, mask)
      present_1 = Add(h, past_1) y = Mul(present_1, mask)
    })");
  auto front = whole->clone(), back = whole->clone();
  must(extract(front, {.outputs = {"h", "present_*0"}}));
  must(extract(back, {.inputs = {"h", "m?sk", "past_*"}, .outputs = {"y", "*_1"}}));
  CHECK(names_of(back->graph().input()) == "h mask past_1");
  CHECK(names_of(back->graph().output()) == "y present_1");
  check_refused(
      back, [&] { return extract(back, {.outputs = {"z*"}}); }, ErrorCode::not_found,
      "matches 'z*'");

  MergeOptions options = {.connections = {{"h", "h"}}, .shared_inputs = {"past_1"}};
  check_refused(
      front, [&] { return merge(front, back, options); }, ErrorCode::not_found, "both models");
  options.shared_inputs = {"mask"};
  options.first_prefix = "a_";
  must(merge(front, back, options));
  check_is_sound(front);
  CHECK(names_of(front->graph().input()) == "a_x mask a_past_0 past_1");
  CHECK(nodes_of(front->graph()) ==
        "a_present_0 = Add(a_x, a_past_0); a_h = Mul(a_present_0, mask); "
        "present_1 = Add(a_h, past_1); y = Mul(present_1, mask)");
  CHECK(front->graph().input(3).type() == front->graph().input(0).type());
}

TEST_CASE("extract cuts inside one branch of an If") {
  const auto whole = model_of(R"(
    g (float[2] x, bool c) => (float[2] y) {
      r = Relu(x)
      y = If(c) <then_branch = t () => (float[2] same) <float[2] w = {1, 2}> {
                   a = Mul(r, w) b = Exp(a) same = Neg(b) },
                 else_branch = e () => (float[2] same) { same = Abs(r) }>
    })");
  auto model = whole->clone();
  must(extract(model, {.outputs = {"b"}}));
  check_is_sound(model);
  CHECK(nodes_of(model->graph()) == "r = Relu(x); a = Mul(r, w); b = Exp(a)");
  CHECK(names_of(model->graph().input()) == "x");

  model = whole->clone();
  must(extract(model, {.inputs = {"a"}}));
  CHECK(nodes_of(model->graph()) == "b = Exp(a); same = Neg(b); y = Identity(same)");

  model = whole->clone();
  check_refused(
      model, [&] { return extract(model, {.outputs = {"same"}}); }, ErrorCode::invalid_argument,
      "more than one branch");
  must(extract(model, {.inputs = {"a"}, .outputs = {"same"}}));
  CHECK(nodes_of(model->graph()) == "b = Exp(a); same = Neg(b)");
}

TEST_CASE("merge keeps the first model's versions where it can, and says where not") {
  std::vector<std::string> notes;
  const MergeOptions options = {.connections = {{"y", "a"}}, .on_note = [&](std::string_view note) {
                                  notes.emplace_back(note);
                                }};
  const auto first = model_in_opset(11, R"(
    g (int32[1, 1, 4] x) => (int32[1, 1, 4] y) { u = Unsqueeze <axes = [0]> (x) y = Squeeze <axes = [0]> (u) })");
  auto model = first->clone();
  must(merge(model, from_syntax(R"(<ir_version: 13, opset_import: ["": 27]>
    g (int32[1, 1, 4] a) => (int64[1, 1, 4] b) { b = ArgMax(a) })"),
             options));
  check_is_sound(model);
  CHECK(find_opset_version(model) == 11);
  CHECK(model->ir_version() == 8);
  CHECK(notes.empty());

  model = first->clone();
  must(merge(model, model_of("g (int32[1, 1, 4] a) => (int32[1, 1, 4] b) { b = BitwiseNot(a) }"),
             options));
  check_is_sound(model);
  CHECK(find_opset_version(model) == 18);
  REQUIRE(notes.size() == 1);
  CHECK(contains(notes[0], "opset 18, not the first model's 11"));
  CHECK(contains(notes[0], "'BitwiseNot'"));
}

}  // namespace
}  // namespace onnxwire::test
