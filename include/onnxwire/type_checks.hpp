// What can be wrong with a declared type, alone or beside another.
#pragma once

#include <optional>
#include <string>

#include "onnxwire/schema/type.hpp"

namespace onnxwire {

/// Whether it says what kind of value it is, if only in a field that is newer than this release.
ONNXWIRE_API bool has_kind(const TypeProto& type);

/// Such as "has no element type". With `may_be_newer`, element types that we lack are no fault.
ONNXWIRE_API std::optional<std::string> fault_of_type(const TypeProto& type, bool may_be_newer);

/// Why no value can have both types, such as "the rank is 2, not 1". What either leaves open agrees
/// with anything. It takes no longer than reading the smaller of the two.
ONNXWIRE_API std::optional<std::string> conflict_between(const TypeProto& type,
                                                         const TypeProto& other);

/// Fills an empty type with that of a TensorProto, or of the dense form of a SparseTensorProto.
ONNXWIRE_API void describe_initializer(TypeProto& type, const Message& initializer);

}  // namespace onnxwire
