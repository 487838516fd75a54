// A user's program, which loads, walks and saves a model: consumer IN OUT
#include <cstdio>
#include <onnxwire/onnxwire.hpp>

namespace {

int fail(const onnxwire::Error& error) {
  std::fprintf(stderr, "%s\n", error.message().c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto doc = onnxwire::load(argv[1]);
  if (!doc) return fail(doc.error());
  onnxwire::walk<onnxwire::NodeProto>(doc->root(), [](const onnxwire::NodeProto& node) {
    std::printf("%.*s\n", static_cast<int>(node.op_type().size()), node.op_type().data());
  });
  const auto saved = onnxwire::save(doc->root(), argv[2]);
  return saved ? 0 : fail(saved.error());
}
