// A user's program, which only loads a model: load_only IN
#include <cstdio>
#include <onnxwire/onnxwire.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto doc = onnxwire::load(argv[1]);
  if (!doc) {
    std::fprintf(stderr, "%s\n", doc.error().message().c_str());
    return 1;
  }
  std::printf("%zu nodes\n", doc->root().graph().node().size());
  return 0;
}
