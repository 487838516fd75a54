// Loading from a std::istream. It is apart so that other programs link nothing of the streams.
#include "onnxwire/load.hpp"

#include <istream>

#include "base/out_of_memory.hpp"
#include "load/input.hpp"

namespace onnxwire {
namespace {

/// Reaching the end sets `failbit`, which is no failure here and must not throw.
Result<std::size_t> read_from_istream(void* object, char* out, std::size_t size) {
  auto& stream = *static_cast<std::istream*>(object);
  const std::ios::iostate throwing = stream.exceptions();
  stream.exceptions(std::ios::goodbit);
  const std::streamsize count = stream.read(out, static_cast<std::streamsize>(size)).gcount();
  const bool broke = stream.bad();
  stream.clear(stream.rdstate() & ~std::ios::failbit & ~throwing);
  stream.exceptions(throwing);
  if (broke) return Error(ErrorCode::io, "the stream failed while it was being read");
  return static_cast<std::size_t>(count);
}

}  // namespace

Result<Document<Message>> load(const Descriptor& type, std::istream& stream,
                               const LoadOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<Document<Message>> {
    if (stream.fail())
      return Error(ErrorCode::io, "the stream has already failed; is its file open?");
    ONNXWIRE_TRY_VALUE(
        const Bytes& bytes,
        detail::read_to_end({"stream", read_from_istream, &stream}, {}, options.max_pipe_size));
    ONNXWIRE_TRY(detail::check_not_empty(type, bytes));
    return parse(type, bytes, options);
  });
}

}  // namespace onnxwire
