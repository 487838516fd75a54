// A caller's bugs. Each is committed in a child process, which must abort and say why.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <new>

#include "onnxwire/graph_editor.hpp"
#include "onnxwire/helper.hpp"
#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

void check_aborts(std::string_view message, const std::function<void()>& bug) {
  INFO("expected an abort with: " << message);
  int ends[2] = {};
  REQUIRE(pipe(ends) == 0);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    static_cast<void>(std::signal(SIGABRT, SIG_DFL));
    dup2(ends[1], STDERR_FILENO);
    [&]() noexcept { bug(); }();
    _exit(0);
  }

  close(ends[1]);
  std::string said;
  for (char c = 0; read(ends[0], &c, 1) == 1;) said += c;
  close(ends[0]);
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  INFO("got: " << said);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT));
  CHECK(contains(said, "onnxwire: " + std::string(message) + "\n"));
}

TEST_CASE("a number that a graph lacks aborts", "[native]") {
  const Document<GraphProto> graph;
  check_aborts("the graph has no item with that number", [&] { GraphIndex(*graph).node(0); });
}

TEST_CASE("misusing an editor aborts", "[native]") {
  Document<ModelProto> model;
  model->add_functions()->add_input("a");
  GraphEditor graph(model);
  check_aborts("only a value of the main graph can be its input or output",
               [&] { graph.add_output(graph.value(0), Document<ValueInfoProto>()); });
  check_aborts("only a function or a step of training can be erased as a scope",
               [&] { graph.erase(graph.main_scope()); });
  must(graph.commit());
  check_aborts("an editor is used after its commit", [&] { graph.sort(); });
}

TEST_CASE("an index out of range aborts", "[native]") {
  auto node = make_node("Pad", {"x"}, {"y"}, {{"pads", {1, 2}}});
  auto& pads = *node->mutable_attribute(0)->mutable_ints();
  Document<TensorProto> empty;
  const std::function<void()> bugs[] = {
      [&] { node->input(1); },
      [&] { node->input(-1); },
      [&] { node->set_output(1, "z"); },
      [&] { node->attribute(1); },
      [&] { node->mutable_attribute(1); },
      [&] { empty->dims().front(); },
      [&] { empty->float_data().back(); },
      [&] { empty->mutable_dims()->RemoveLast(); },
      [&] { pads[2] = 0; },
      [&] { pads.insert(3, 0); },
      [&] { pads.remove_at(1, 2); },
      [&] { pads.swap_elements(0, 2); },
      [&] { pads.erase(pads.cend()); },
      [&] { pads.Truncate(3); },
  };
  for (const auto& bug : bugs) check_aborts("index out of range in a repeated field", bug);
  check_aborts("slice out of range in Bytes", [] { Bytes("abc", 3).slice(2, 2); });
}

TEST_CASE("taking from a Result what it does not hold aborts", "[native]") {
  const Error error(ErrorCode::io, "the disk is gone");
  check_aborts(error.message(), [&] { Result<void>(error).value(); });
  check_aborts(error.message(), [&] { *Result<int>(error); });
  check_aborts(error.message(), [&] { Result<std::string>(error)->clear(); });
  check_aborts("error() was called on a successful Result", [] { Result<void>().error(); });
  check_aborts("error() was called on a successful Result", [] { Result<int>(1).error(); });
}

TEST_CASE("a message of the wrong type, or none, aborts", "[native]") {
  Document<NodeProto> node;
  const Document<GraphProto> graph;
  const char* const copied = "a message was copied or merged into another type";
  check_aborts(copied, [&] { node->copy_from(*graph); });
  check_aborts(copied, [&] { node->merge_from(*graph); });
  check_aborts("the document's root has another type", [] {
    const Document<NodeProto> wrong{Document<Message>(GraphProto::descriptor())};
  });
  check_aborts("the document was moved from", [&] {
    const Document<NodeProto> taken = std::move(node);
    node->clear();  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  });
  check_aborts("an enum field was set to a number that the enum lacks", [] {
    Document<AttributeProto>()->set_type(static_cast<AttributeProto::AttributeType>(99));
  });
}

TEST_CASE("an edit that runs out of memory throws, or aborts if the library cannot") {
  const auto too_much = [] { Document<TensorProto>()->mutable_dims()->reserve(0xffff'fff0U); };
#if defined(ONNXWIRE_BUILT_WITHOUT_EXCEPTIONS)
  check_aborts("out of memory", too_much);
#else
  CHECK_THROWS_AS(too_much(), std::bad_alloc);
#endif
}

}  // namespace
}  // namespace onnxwire::test
