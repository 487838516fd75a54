#include "decode/reader.hpp"

#include "base/limits.hpp"
#include "base/place.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

UnknownToken::UnknownToken(const wire::Token& token) noexcept
    : body_(token.type == wire::WireType::varint ? "" : token.payload) {
  char* end = wire::write_varint(header_, wire::make_tag(token.number, token.type));
  if (token.type == wire::WireType::varint || token.type == wire::WireType::delimited) {
    end = wire::write_varint(end, token.value);
  }
  header_size_ = static_cast<std::size_t>(end - header_);
}

WireReader::WireReader(const Bytes& input, int max_depth) noexcept
    : input_(input.view()),
      owner_(Access::owner_of(input)),
      max_depth_(max_depth),
      read_ahead_(owner_ != nullptr && !owner_->mapped_bytes().empty() ? input_ : ""),
      truncated_depth_(max_depth),
      max_length_size_(input.size() > wire::protobuf_size_limit ? wire::max_varint_size
                                                                : wire::protobuf_length_size) {}

const char* WireReader::fail(const Error& error, const char* at) {
  error_ = error;
  error_offset_ = input_offset_ + static_cast<std::size_t>(at - input_.data());
  return nullptr;
}

const char* WireReader::fail_malformed(std::string_view cause, const char* at) {
  return fail(failure(ErrorCode::malformed, {"invalid protobuf: ", cause}), at);
}

const char* WireReader::fail_too_deep(const char* at) {
  return fail(too_deep_error(max_depth_), at);
}

const char* WireReader::fail_truncated(std::uint64_t missing_bytes, const char* at) {
  const std::uint64_t missing = missing_bytes_ != 0 ? missing_bytes_ : missing_bytes;
  return fail(
      failure(ErrorCode::truncated,
              {"truncated: it ends after ", input_offset_ + input_.size(), " bytes, and at least ",
               missing, missing == 1 ? " more is" : " more are", " missing"}),
      at);
}

const char* WireReader::fail_token(const wire::Token& token, const char* at, int depth) {
  return is_truncated(token, depth) ? fail_truncated(token.missing_bytes(), at)
                                    : fail_malformed(wire::describe(token.fault), at);
}

const char* WireReader::fail_within(const FieldDescriptor& field, std::size_t index) {
  if (error_->code() == ErrorCode::out_of_memory) return nullptr;  // A path would need some.
  const bool indexed = field.repeated && !is_number(field.type);
  std::string path;
  extend_path(path, field.name, indexed ? std::optional(index) : std::nullopt);
  extend_path(path, error_path_);
  error_path_ = std::move(path);
  return nullptr;
}

Error WireReader::error() const {
  if (error_->code() == ErrorCode::out_of_memory) return *error_;
  return error_->at(error_offset_, error_path_);
}

}  // namespace onnxwire::detail
