#include "onnxwire/walk.hpp"

#include <vector>

#include "base/place.hpp"
#include "message/values.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// A set of message types, by id.
using TypeSet = std::uint64_t;

/// `type` and all that can have one somewhere below them.
TypeSet types_leading_to(const Descriptor& type) {
  TypeSet found = TypeSet{1} << type.internal.id;
  for (TypeSet before = 0; before != found;) {
    before = found;
    for (const Descriptor& parent : all_descriptors()) {
      for (const FieldDescriptor& field : parent.fields) {
        if (field.message_type != nullptr && (found >> field.message_type->internal.id & 1) != 0) {
          found |= TypeSet{1} << parent.internal.id;
        }
      }
    }
  }
  return found;
}

/// Moves `step` on, if need be, to a submessage of a wanted type. Null if its parent has no more.
const Message* settle(FieldPath::Step& step, TypeSet wanted) {
  const std::span<const FieldDescriptor> fields = type_of(*step.parent).fields;
  for (; step.field != fields.data() + fields.size(); ++step.field, step.index = 0) {
    const Descriptor* type = step.field->message_type;
    if (type == nullptr || (wanted >> type->internal.id & 1) == 0) continue;
    const std::span<const Slot> children = values_in(*step.parent, *step.field);
    if (step.index < children.size()) return &message_in(children[step.index]);
  }
  return nullptr;
}

}  // namespace

bool walk(const Message& root, const Descriptor* type, Visit visit, void* visitor) {
  const TypeSet wanted = type == nullptr ? ~TypeSet{0} : types_leading_to(*type);
  std::vector<FieldPath::Step> steps;
  for (const Message* message = &root; message != nullptr;) {
    const bool matches = type == nullptr || &type_of(*message) == type;
    if (matches && !visit(visitor, *message, FieldPath(steps))) return false;
    steps.push_back({message, type_of(*message).fields.data(), 0});
    while ((message = settle(steps.back(), wanted)) == nullptr && steps.size() > 1) {
      steps.pop_back();
      ++steps.back().index;
    }
  }
  return true;
}

}  // namespace detail

std::string FieldPath::string() const {
  std::string path;
  for (const Step& step : steps_) {
    detail::extend_path(path, step.field->name,
                        step.field->repeated ? std::optional(step.index) : std::nullopt);
  }
  return path;
}

}  // namespace onnxwire
