#include "load/input.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/out_of_memory.hpp"
#include "data/data_source.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/file.hpp"
#include "os/memory.hpp"
#include "os/privacy.hpp"

namespace onnxwire::detail {
namespace {

Result<Bytes> read_pipe(const os::File& pipe, std::optional<std::uint64_t> size,
                        std::uint64_t limit) {
  const auto read = [](void* file, char* out, std::size_t wanted) {
    return static_cast<const os::File*>(file)->read(out, wanted, std::nullopt);
  };
  return read_to_end({"pipe", read, const_cast<os::File*>(&pipe)}, size, limit);
}

Result<Bytes> read_range(const os::File& file, std::uint64_t file_size, const OpenFile& range,
                         const LoadOptions& options, const std::string& path) {
  const std::uint64_t offset = range.offset.value_or(0);
  if (offset > file_size || range.size.value_or(0) > file_size - offset) {
    return failure(ErrorCode::truncated,
                   {"the range reaches past the end of the file, which has ", file_size, " bytes"});
  }
  const std::uint64_t size = range.size.value_or(file_size - offset);
  // Mapping and watching a smaller file costs about as much as copying it into fresh memory.
  constexpr std::uint64_t smallest_mapped_model = 256 << 10;
  MappedFiles* const host = options.mapped_files;
  const bool copies = options.read_into_memory || size < smallest_mapped_model ||
                      (host != nullptr && host->prefers_reading(size));
  return copies ? file.copy(offset, size) : file.contents(offset, size, host, path);
}

Result<Input> read_opened(const Descriptor& type, const os::File& file, OpenFile range,
                          const LoadOptions& options, const std::string& path = {}) {
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, file.info());
  if (info.kind == os::FileKind::folder) {
    return Error(ErrorCode::not_onnx, "it is a folder (directory); name the .onnx file inside it");
  }
  if (info.kind == os::FileKind::device) {
    return Error(ErrorCode::not_onnx,
                 "it is a terminal, or an empty or endless device; give a file or a pipe");
  }
  const bool pipe = info.kind == os::FileKind::pipe;
  if (pipe && range.offset.value_or(0) != 0) {
    return Error(ErrorCode::invalid_argument, "a pipe cannot be read from an offset");
  }

  if (!pipe && !range.offset) {
    ONNXWIRE_TRY_VALUE(range.offset, file.position());
  }
  ONNXWIRE_TRY_VALUE(Bytes && bytes, pipe ? read_pipe(file, range.size, options.max_pipe_size)
                                          : read_range(file, info.size, range, options, path));
  ONNXWIRE_TRY(check_not_empty(type, bytes));
  if (!pipe && !info.all_may_read) {
    const std::string whole = path.empty() ? path : os::absolute_path(path).value_or("");
    bytes = SourceFile{whole, info}.mark(bytes);
  }
  return Input{std::move(bytes), {.info = info}, pipe ? std::nullopt : range.offset};
}

Result<Document<Message>> decode_read(const Descriptor& type, const Input& input,
                                      const LoadOptions& options, Decode decode) {
  ONNXWIRE_TRY_VALUE(const Ref<DataSource>& source,
                     DataSource::create(type, input.file, options.external_data,
                                        options.read_into_memory, options.mapped_files));
  auto document = decode(type, input.bytes, {options.max_depth, options.max_memory}, source.get());
  ONNXWIRE_TRY(check_unchanged(input.bytes));
  if (!document) return document;
  // The text formats copy what they read, and keep no mapping.
  Arena& arena = arena_of(document->root());
  Shared* const owner = Access::owner_of(input.bytes);
  const bool is_kept = arena.kept_files() != nullptr && arena.kept_files()->shared == owner;
  if (is_kept && !owner->mapped_bytes().empty()) arena.mapped_input = owner;
  // An offset is of use only if it can later be told whether the file has changed.
  const bool can_tell =
      input.file.path.empty() ? arena.mapped_input != nullptr : !options.external_data.resolver;
  if (can_tell && arena.input.data() == input.bytes.data()) arena.input_offset = input.offset;
  if (source.get() != nullptr && arena.may_have_references)
    source->note_data_files(document->root());
  return document;
}

}  // namespace

/// Reads in pieces and joins them, freeing each, so that memory stays near the input's size.
Result<Bytes> read_to_end(const ByteSource& source, std::optional<std::uint64_t> size,
                          std::uint64_t limit) {
  constexpr std::uint64_t first_piece = 64 << 10;
  constexpr std::uint64_t largest_piece = 16 << 20;
  std::vector<Bytes> pieces;
  std::uint64_t total = 0;
  for (bool more = true; more && total != size;) {
    const std::uint64_t room = size.value_or(~std::uint64_t{0}) - total;
    const auto wanted =
        static_cast<std::size_t>(std::min(std::clamp(total, first_piece, largest_piece), room));
    ONNXWIRE_TRY_VALUE(const Ref<os::Buffer>& piece, os::Buffer::create(wanted));
    ONNXWIRE_TRY_VALUE(const std::size_t got, source.read(source.object, piece->data(), wanted));
    pieces.push_back(piece->first(got));
    total += got;
    more = got == wanted;
    if (total > limit) {
      return failure(ErrorCode::memory_limit,
                     {"the ", source.noun, " holds more than the limit of ", limit, " bytes",
                      Advice::raise_max_pipe_size});
    }
  }
  if (size && total != *size) {
    return failure(ErrorCode::truncated, {"truncated: the ", source.noun, " ended after ", total,
                                          " of ", *size, " bytes"});
  }
  if (pieces.size() == 1) return pieces[0];

  ONNXWIRE_TRY_VALUE(const Ref<os::Buffer>& whole, os::Buffer::create(total));
  char* out = whole->data();
  for (Bytes& piece : pieces) {
    out = std::copy(piece.begin(), piece.end(), out);
    piece = Bytes();
  }
  return whole->first(static_cast<std::size_t>(total));
}

Result<void> check_not_empty(const Descriptor& type, const Bytes& bytes) {
  if (!bytes.empty() || &type != &ModelProto::descriptor()) return {};
  return Error(ErrorCode::not_onnx, "it is empty; a download or export may have failed");
}

Result<void> check_path(const Path& path) {
  if (path.empty()) return Error(ErrorCode::invalid_argument, "the file name is empty");
  if (path.string().find('\0') == std::string::npos) return {};
  return Error(ErrorCode::invalid_argument, "the file name has a zero byte");
}

Result<Input> read_path(const Descriptor& type, const Path& path, const LoadOptions& options) {
  ONNXWIRE_TRY(check_path(path));
  ONNXWIRE_TRY_VALUE(const os::File& file, os::File::open(path.string()));
  ONNXWIRE_TRY_VALUE(Input && input,
                     read_opened(type, file, {.offset = 0}, options, path.string()));
  input.file.is_stream = !input.file.info.is_regular() || os::descriptor_named(path.string());
  if (!input.file.is_stream) input.file.path = path.string();
  return input;
}

Result<Document<Message>> decode_input(const Descriptor& type, const Path& path,
                                       const LoadOptions& options, Decode decode) {
  return catch_out_of_memory([&]() -> Result<Document<Message>> {
    const Result<Input> input = read_path(type, path, options);
    auto document = input ? decode_read(type, *input, options, decode) : input.error();
    if (!document) return about(path.string(), document.error());
    return document;
  });
}

Result<Document<Message>> decode_input(const Descriptor& type, const OpenFile& file,
                                       const LoadOptions& options, Decode decode) {
  return catch_out_of_memory([&]() -> Result<Document<Message>> {
    ONNXWIRE_TRY_VALUE(const os::File& opened, os::File::duplicate(file.fd));
    ONNXWIRE_TRY_VALUE(const Input& input, read_opened(type, opened, file, options));
    return decode_read(type, input, options, decode);
  });
}

Result<Document<Message>> decode_input(const Descriptor& type, const Bytes& bytes,
                                       const LoadOptions& options, Decode decode) {
  return catch_out_of_memory([&]() -> Result<Document<Message>> {
    ONNXWIRE_TRY(check_unchanged(bytes));
    return decode_read(type, Input{bytes}, options, decode);
  });
}

}  // namespace onnxwire::detail
