#include "pb/sources.hpp"

#include "base/out_of_memory.hpp"
#include "data/data_source.hpp"
#include "onnxwire/try.hpp"
#include "save/survey.hpp"

namespace onnxwire::detail::pb {

Reference reference_of(const MessageLite& tensor) {
  constexpr int key_number = 1;
  constexpr int value_number = 2;
  static_assert(Schema::field<StringStringEntryProto, key_number>().name == "key");
  static_assert(Schema::field<StringStringEntryProto, value_number>().name == "value");

  Reference reference = {};
  const auto& entries = typed_slot<TensorProto, field_tied_to_origin<TensorProto>>(tensor);
  for (const void* element : Access::elements(entries)) {
    const MessageLite& entry = message_at(element);
    if (typed_slot<StringStringEntryProto, key_number>(entry).get() != "location") continue;
    // An entry that was copied from another tensor knows its own origin.
    reference = {origin_of(entry), typed_slot<StringStringEntryProto, value_number>(entry).get()};
  }
  if (reference.origin == nullptr) reference.origin = origin_of(tensor);
  if (!is_external(tensor)) reference.location = {};
  return reference;
}

void Sources::add_reference(const MessageLite& tensor) {
  const Reference reference = reference_of(tensor);
  if (reference.origin != nullptr && !reference.location.empty())
    references_.emplace(reference.origin, reference.location);
}

void Sources::note_data_files() const {
  for (const auto& [origin, location] : references_) {
    // A file that cannot be looked at now is an error only for whoever needs it.
    const Result<bool> noted = static_cast<DataSource*>(origin)->confirm(location);
    if (!noted.has_value() && noted.error().code() == ErrorCode::out_of_memory)
      throw_out_of_memory();
  }
}

Result<void> Sources::check_unchanged() const {
  for (const Shared* mapping : mappings_) ONNXWIRE_TRY(mapping->check_unchanged());
  for (const auto& [origin, location] : references_) {
    ONNXWIRE_TRY_VALUE(const bool replaced,
                       static_cast<DataSource*>(origin)->was_replaced(location));
    if (replaced) return stale_references_error();
  }
  return {};
}

}  // namespace onnxwire::detail::pb
