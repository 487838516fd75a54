#include "onnxwire/detach_names.hpp"

#include "graph/in_place.hpp"
#include "message/slots.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/walk.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire {
namespace detail {
namespace {

constexpr std::uint64_t fewest_weight_bytes = std::uint64_t{32} << 20;

/// The mapped file that holds the document's inline weights, if they are many. It reads no page.
std::string_view mapping_of_many_weights(const Message& root) {
  if (arena_of(root).content_size() < fewest_weight_bytes) return {};
  std::string_view mapping;
  std::uint64_t total = 0;
  walk<TensorProto>(root, [&](const TensorProto& tensor) {
    const std::size_t size = tensor.raw_data().size() + sizeof(float) * tensor.float_data().size();
    if (size < long_text_size || is_external(tensor)) return;
    const Result<TensorView> view = view_tensor(tensor);
    const Shared* owner = view ? RawReader::owner_of(*view) : nullptr;
    if (owner == nullptr || owner->mapped_bytes().empty()) return;
    if (mapping.size() < owner->mapped_bytes().size()) mapping = owner->mapped_bytes();
    total += size;
  });
  return total < fewest_weight_bytes ? std::string_view() : mapping;
}

void copy_texts_out_of(std::string_view mapping, Message& message) {
  const auto is_inside = [&](Slot text) {
    return is_short_text(text) &&
           slot_for(text_in(text).data()) - slot_for(mapping.data()) < mapping.size();
  };
  for (const FieldDescriptor& field : type_of(message).fields) {
    const bool is_text = field.type == FieldType::string || field.type == FieldType::bytes;
    if (!is_text || !is_present(message, field)) continue;
    const Slot slot = slot_of(message, field);
    if (!field.repeated) {
      if (is_inside(slot))
        Storage::set(message, field.number, Storage::store_text(message, text_in(slot)));
      continue;
    }
    auto* texts = static_cast<Slot*>(Storage::mutable_elements(message, field.number));
    for (Slot& text : std::span(texts, count_in(slot))) {
      if (is_inside(text)) text = Storage::store_text(message, text_in(text));
    }
  }
}

}  // namespace

}  // namespace detail

void detach_names(Message& root) {
  const std::string_view mapping = detail::mapping_of_many_weights(root);
  if (mapping.empty()) return;
  walk_mutable<Message>(root, [&](Message& message) {
    detail::copy_texts_out_of(mapping, message);
    if (const auto* tensor = detail::if_is<TensorProto>(message)) detail::RawReader::skip(*tensor);
  });
}

}  // namespace onnxwire
