// Aligning `raw_data` takes two liberties that every protobuf reader allows. The lengths around it
// are padded to a fixed size, so that its position is known before they are; and the tensor's
// `data_type` is repeated before it, as often as it takes to reach the boundary.
#include "save/planned_encoder.hpp"

#include "base/limits.hpp"
#include "message/values.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

constexpr FieldDescriptor data_type_field = Schema::field<TensorProto, 2>();
constexpr FieldDescriptor raw_data_field = Schema::field<TensorProto, 9>();
constexpr FieldDescriptor external_data_field = Schema::field<TensorProto, 13>();
constexpr FieldDescriptor data_location_field = Schema::field<TensorProto, 14>();
static_assert(enum_max<TensorProto::DataType>() < 0x80, "padding takes a data_type as one byte");

/// The message to take `field` of a moved tensor from, or null to leave the field out.
const Message* holder_of(const Move& move, const FieldDescriptor& field) {
  if (field.number == external_data_field.number || field.number == data_location_field.number) {
    if (move.reference != nullptr || move.view.storage() == TensorStorage::external) {
      return move.reference;
    }
  }
  const bool held_the_data = move.view.storage() == TensorStorage::typed_field &&
                             &field == typed_field_of(element_type(move.view.data_type()));
  return held_the_data || field.number == raw_data_field.number ? nullptr : &move.view.tensor();
}

bool gets_raw_data(const Move& move, const FieldDescriptor& field) {
  return field.number == raw_data_field.number && move.reference == nullptr;
}

/// Fills `size` bytes, which is not 1, with `data_type` fields of two bytes and at most one of
/// three.
char* write_padding(Output& output, char* at, std::uint64_t size, TensorProto::DataType type) {
  while (size != 0) {
    const std::size_t value_size = 1 + size % 2;
    at = wire::write_varint(output.make_room(at), tag_of(data_type_field));
    at = wire::write_padded_varint(at, static_cast<std::uint64_t>(type), value_size);
    size -= 1 + value_size;
  }
  return at;
}

}  // namespace

char* write_elements(Output& output, char* at, const TensorView& view) {
  if (const auto bytes = view.bytes()) return output.write(at, *bytes, RawReader::owner_of(view));
  RawReader reader(view);
  for (auto piece = reader.next(); !piece.empty() && !output.stopped(); piece = reader.next()) {
    at = output.write(at, piece, nullptr);
  }
  return at;
}

Result<std::uint64_t> PlannedEncoder::measure() {
  std::uint64_t size = measure_fields(root_, 0, max_depth_);
  if (!plan_.moves.empty() && size >> (7 * fixed_length_size_) != 0) {
    fixed_length_size_ = wire::max_varint_size - 1;
    measurer_.lengths.clear();
    size = measure_fields(root_, 0, max_depth_);
  }
  if (measurer_.too_deep) return too_deep_error(max_depth_);
  return size;
}

char* PlannedEncoder::write(Output& output) {
  Writer writer(measurer_.lengths, output);
  return write_fields(writer, output.start(), root_);
}

Ancestor PlannedEncoder::standing_of(const Message& message) const {
  if (plan_.moves.empty()) return {};
  const auto found = plan_.survey.ancestors.find(&message);
  return found == plan_.survey.ancestors.end() ? Ancestor() : found->second;
}

PlannedEncoder::Treatment PlannedEncoder::treatment_of(const Message& message) const {
  if (!standing_of(message).has_moved) return Treatment::plain;
  return plan_.moves.contains(&message) ? Treatment::moved : Treatment::moved_below;
}

std::uint64_t PlannedEncoder::measure_fields(const Message& message, std::uint64_t position,
                                             int depth) {
  const Treatment treatment = treatment_of(message);
  if (treatment == Treatment::plain) return position + measurer_.message(message, depth);
  if (treatment == Treatment::moved) {
    return measure_moved(plan_.moves.find(&message)->second, position, depth);
  }
  for (const FieldDescriptor& field : type_of(message).fields) {
    if (field.type != FieldType::message) {
      position += measurer_.field(message, field, depth);
      continue;
    }
    // The plan has already refused a moved tensor that is too deep, so `depth` is not zero.
    for (const Slot child : values_in(message, field)) {
      position =
          measure_child(message_in(child), position + wire::varint_size(tag_of(field)), depth - 1);
    }
  }
  return position + Measurer::unknown_fields(message);
}

std::uint64_t PlannedEncoder::measure_child(const Message& child, std::uint64_t position,
                                            int depth) {
  if (treatment_of(child) == Treatment::plain) return position + measurer_.child(child, depth);
  const bool fixed = standing_of(child).has_aligned;
  const std::uint64_t start = position + (fixed ? fixed_length_size_ : 0);
  const std::size_t place = measurer_.lengths.open();
  const std::uint64_t length = measure_fields(child, start, depth) - start;
  measurer_.lengths.close(place, length);
  return start + length + (fixed ? 0 : wire::varint_size(length));
}

std::uint64_t PlannedEncoder::measure_moved(const Move& move, std::uint64_t position, int depth) {
  for (const FieldDescriptor& field : TensorProto::descriptor().fields) {
    if (gets_raw_data(move, field)) {
      position += 1 + wire::varint_size(move.view.byte_size());
      std::uint64_t padding =
          standing_of(move.view.tensor()).has_aligned ? (0 - position) % align_ : 0;
      if (padding == 1) padding += align_;
      measurer_.lengths.add(padding);
      position += padding + move.view.byte_size();
    } else if (const Message* holder = holder_of(move, field)) {
      position += measurer_.field(*holder, field, depth);
    }
  }
  return position + Measurer::unknown_fields(move.view.tensor());
}

char* PlannedEncoder::write_fields(Writer& writer, char* at, const Message& message) {
  const Treatment treatment = treatment_of(message);
  if (treatment == Treatment::plain) return writer.message(at, message);
  if (treatment == Treatment::moved)
    return write_moved(writer, at, plan_.moves.find(&message)->second);
  for (const FieldDescriptor& field : type_of(message).fields) {
    if (field.type != FieldType::message) {
      at = writer.field(at, message, field);
      continue;
    }
    for (const Slot slot : values_in(message, field)) {
      at = wire::write_varint(writer.output.make_room(at), tag_of(field));
      at = write_child(writer, at, message_in(slot));
    }
  }
  return writer.unknown_fields(at, message);
}

char* PlannedEncoder::write_child(Writer& writer, char* at, const Message& child) {
  if (treatment_of(child) == Treatment::plain) return writer.child(at, child);
  const std::uint64_t length = writer.next_length();
  at = standing_of(child).has_aligned ? wire::write_padded_varint(at, length, fixed_length_size_)
                                      : wire::write_varint(at, length);
  return write_fields(writer, at, child);
}

char* PlannedEncoder::write_moved(Writer& writer, char* at, const Move& move) {
  Output& output = writer.output;
  for (const FieldDescriptor& field : TensorProto::descriptor().fields) {
    if (gets_raw_data(move, field)) {
      at = write_padding(output, at, writer.next_length(), move.view.data_type());
      at = wire::write_varint(output.make_room(at), tag_of(field));
      at = wire::write_varint(at, move.view.byte_size());
      at = write_elements(output, at, move.view);
    } else if (const Message* holder = holder_of(move, field)) {
      at = writer.field(at, *holder, field);
    }
  }
  // Reading the tensor's name has mapped some of the weights beside it.
  if (move.reference != nullptr) RawReader::skip(move.view);
  return writer.unknown_fields(at, move.view.tensor());
}

}  // namespace onnxwire::detail
