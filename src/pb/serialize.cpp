// From the stand-in's messages to wire bytes, in the two passes of encode/: measure, then write.
#include <cstring>

#include "encode/lengths.hpp"
#include "encode/numbers.hpp"
#include "encode/output.hpp"
#include "onnxwire/pb/google/protobuf/io/zero_copy_stream_impl.h"
#include "pb/weights.hpp"

namespace onnxwire::detail::pb {
namespace {

/// Neither pass limits the depth, as libprotobuf does not.
class Encoder {
 public:
  explicit Encoder(const MessageLite& root)
      : root_(root), proto3_(Access::family(root).proto3), size_(measure(root)) {}

  std::uint64_t size() const { return size_; }
  bool fits_protobuf() const { return size_ <= wire::protobuf_size_limit; }

  /// False if the sink stopped it.
  bool write_to(const Sink& sink) {
    constexpr std::size_t buffer_size = 12 << 10;
    char buffer[buffer_size + Output::room];
    Output output(buffer, buffer_size, &sink);
    Lengths::Reader lengths(lengths_);
    output_ = &output;
    reader_ = &lengths;
    output.flush(write(output.start(), root_));
    return !output.stopped();
  }

 private:
  static std::uint64_t with_length(std::uint64_t size) { return wire::varint_size(size) + size; }
  bool is_packed(const FieldDescriptor& field) const { return field.packed || proto3_; }

  std::uint64_t measure(const MessageLite& message) {
    std::uint64_t size = Access::rarities(message) != nullptr ? message.unknown_fields().size() : 0;
    for_each_field(type_of(message), used_fields(message, proto3_),
                   [&](const FieldDescriptor& field) { size += measure_field(message, field); });
    return size;
  }

  ONNXWIRE_ALWAYS_INLINE std::uint64_t measure_child(const MessageLite& child) {
    const std::size_t place = lengths_.open();
    const std::uint64_t size = measure(child);
    lengths_.close(place, size);
    return with_length(size);
  }

  ONNXWIRE_ALWAYS_INLINE std::uint64_t measure_field(const MessageLite& message,
                                                     const FieldDescriptor& field) {
    const std::uint64_t tag_size =
        wire::varint_size(wire::make_tag(static_cast<std::uint32_t>(field.number), {}));
    if (!field.repeated) {
      if (is_text(field.type)) return tag_size + with_length(text_of(message, field).size());
      if (is_number(field.type))
        return tag_size + number_size(field.type, slot<NumberSlot>(message, field).bits);
      return tag_size + measure_child(*slot<ChildSlot>(message, field).message);
    }
    if (is_number(field.type))
      return measure_list(slot<NumberList>(message, field), field, tag_size);
    std::uint64_t size = 0;
    for (const void* element : Access::elements(slot<PointerList>(message, field))) {
      size += tag_size + (is_text(field.type) ? with_length(text_at(element).size())
                                              : measure_child(message_at(element)));
    }
    return size;
  }

  std::uint64_t measure_list(const NumberList& list, const FieldDescriptor& field,
                             std::uint64_t tag_size) {
    const auto count = static_cast<std::size_t>(list.size());
    std::uint64_t size =
        is_varint(field.type) ? 0 : std::uint64_t{count} * element_size(field.type);
    for (std::size_t i = 0; i < count && is_varint(field.type); ++i) {
      size += wire::varint_size(element_as_slot(field.type, Access::elements(list), i));
    }
    if (!is_packed(field)) return size + tag_size * count;
    lengths_.add(size);
    return tag_size + with_length(size);
  }

  char* write(char* at, const MessageLite& message) {
    for_each_field(type_of(message), used_fields(message, proto3_),
                   [&](const FieldDescriptor& field) { at = write_field(at, message, field); });
    return Access::rarities(message) != nullptr
               ? output_->write(at, message.unknown_fields(), nullptr)
               : at;
  }

  ONNXWIRE_ALWAYS_INLINE char* write_tag(char* at, const FieldDescriptor& field,
                                         wire::WireType type) {
    return wire::write_varint(output_->make_room(at),
                              wire::make_tag(static_cast<std::uint32_t>(field.number), type));
  }

  ONNXWIRE_ALWAYS_INLINE char* write_length(char* at, const FieldDescriptor& field,
                                            std::uint64_t length) {
    return wire::write_varint(write_tag(at, field, wire::WireType::delimited), length);
  }

  ONNXWIRE_ALWAYS_INLINE char* write_text(char* at, const FieldDescriptor& field,
                                          std::string_view text, const Shared* owner = nullptr) {
    at = write_length(at, field, text.size());
    if (text.size() > Output::room / 2) return output_->write(at, text, owner);
    std::memcpy(at, text.data(), text.size());
    return at + text.size();
  }

  ONNXWIRE_ALWAYS_INLINE char* write_field(char* at, const MessageLite& message,
                                           const FieldDescriptor& field) {
    const auto write_child = [&](const MessageLite& child) {
      return write(write_length(at, field, reader_->next()), child);
    };
    if (field.repeated) {
      if (is_number(field.type)) return write_list(at, slot<NumberList>(message, field), field);
      for (const void* element : Access::elements(slot<PointerList>(message, field))) {
        at = is_text(field.type) ? write_text(at, field, text_at(element))
                                 : write_child(message_at(element));
      }
      return at;
    }
    if (field.type == FieldType::message)
      return write_child(*slot<ChildSlot>(message, field).message);
    if (is_number(field.type)) {
      return write_number(write_tag(at, field, wire_type_of(field.type)), field.type,
                          slot<NumberSlot>(message, field).bits);
    }
    const WeightBuffer* weights =
        is_raw_data(message, field) ? Access::buffer(slot<WeightSlot>(message, field)) : nullptr;
    return write_text(at, field, text_of(message, field),
                      weights != nullptr ? detail::Access::owner_of(weights->in_file) : nullptr);
  }

  char* write_list(char* at, const NumberList& list, const FieldDescriptor& field) {
    const auto count = static_cast<std::size_t>(list.size());
    const void* elements = Access::elements(list);
    const FieldType type = field.type;
    const bool packed = is_packed(field);
    if (packed) at = write_length(at, field, reader_->next());
    if (packed && !is_varint(type) && little_endian_host) {
      return output_->write(at, {static_cast<const char*>(elements), count * element_size(type)},
                            nullptr);
    }
    for (std::size_t i = 0; i < count; ++i) {
      at = packed ? output_->make_room(at) : write_tag(at, field, wire_type_of(type));
      at = write_number(at, type, element_as_slot(type, elements, i));
    }
    return at;
  }

  const MessageLite& root_;
  bool proto3_;
  Lengths lengths_;
  std::uint64_t size_;
  Output* output_ = nullptr;
  Lengths::Reader* reader_ = nullptr;
};

}  // namespace
}  // namespace onnxwire::detail::pb

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;

std::size_t MessageLite::ByteSizeLong() const {
  return static_cast<std::size_t>(pb::Encoder(*this).size());
}

bool MessageLite::AppendToString(std::string* output) const {
  pb::Encoder encoder(*this);
  if (!encoder.fits_protobuf()) return false;
  output->reserve(output->size() + static_cast<std::size_t>(encoder.size()));
  return encoder.write_to([output](std::string_view piece) {
    output->append(piece);
    return true;
  });
}

bool MessageLite::SerializeToString(std::string* output) const {
  output->clear();
  return AppendToString(output);
}

std::string MessageLite::SerializeAsString() const {
  std::string bytes;
  AppendToString(&bytes);
  return bytes;
}

bool MessageLite::SerializeToArray(void* data, int size) const {
  pb::Encoder encoder(*this);
  if (size < 0 || encoder.size() > static_cast<std::uint64_t>(size)) return false;
  auto* at = static_cast<char*>(data);
  return encoder.write_to([&at](std::string_view piece) {
    at += piece.copy(at, piece.size());
    return true;
  });
}

bool MessageLite::SerializeToCodedStream(io::CodedOutputStream* output) const {
  pb::Encoder encoder(*this);
  return encoder.fits_protobuf() && encoder.write_to([output](std::string_view piece) {
    output->WriteRaw(piece.data(), static_cast<int>(piece.size()));
    return !output->HadError();
  });
}

bool MessageLite::SerializeToZeroCopyStream(io::ZeroCopyOutputStream* output) const {
  io::CodedOutputStream coded(output);
  return SerializeToCodedStream(&coded);
}

bool MessageLite::SerializeToOstream(std::ostream* output) const {
  pb::Encoder encoder(*this);
  const auto write = [output](std::string_view piece) {
    return output->write(piece.data(), static_cast<std::streamsize>(piece.size())).good();
  };
  return encoder.fits_protobuf() && encoder.write_to(write) && output->good();
}

bool MessageLite::SerializeToFileDescriptor(int descriptor) const {
  pb::Encoder encoder(*this);
  pb::FileHandle file(descriptor);
  return encoder.fits_protobuf() && encoder.write_to([&file](std::string_view piece) {
    return file.write(piece.data(), static_cast<int>(piece.size()));
  });
}

}  // namespace google::protobuf
