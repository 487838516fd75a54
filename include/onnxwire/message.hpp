// What all ONNX messages have in common.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/descriptor.hpp"
#include "onnxwire/detail/api.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {

template <class Root>
class Document;

/// The base of ModelProto, NodeProto and the rest.
///
/// A message lives in a Document, at one address, until that document is destroyed. References to
/// messages and views of their strings stay valid that long, whatever is edited or removed.
/// Any number of threads may read a document at once; an edit needs the document to itself.
class ONNXWIRE_API Message {
 public:
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  const Descriptor& descriptor() const noexcept;

  /// Removes every field, unknown ones too.
  void clear();

  /// A deep copy in a new document. Weights are shared, not copied.
  Document<Message> clone() const;

  /// Becomes a deep copy of `source`, which may be anywhere, inside or around this message too.
  /// Aborts if the types differ. If memory runs out, it throws and nothing changes.
  void copy_from(const Message& source);

  /// Takes the fields that are set in `source`: scalars replace, messages merge, lists append.
  /// Aborts if the types differ. If memory runs out, it throws and leaves a valid, partial merge.
  void merge_from(const Message& source);

  /// The same for a serialized message, under the default limits. If the bytes are refused, nothing
  /// changes. Running out of memory is an error too, and may leave a valid, partial merge.
  Result<void> merge_from(std::string_view wire_bytes);

  /// The fields that the schema lacks, in wire format and order of arrival.
  std::string unknown_fields() const;
  bool has_unknown_fields() const noexcept;
  /// These two fail, and change nothing, unless `wire_bytes` is well-formed.
  Result<void> set_unknown_fields(std::string_view wire_bytes);
  Result<void> merge_unknown_fields(std::string_view wire_bytes);
  void clear_unknown_fields();

  /// True if both would serialize to the same bytes: presence counts, and floats compare by bits.
  bool operator==(const Message& other) const;

  // libprotobuf's spellings, for code written against onnx.pb.h.
  void Clear() { clear(); }
  void CopyFrom(const Message& source) { copy_from(source); }
  void MergeFrom(const Message& source) { merge_from(source); }

 protected:
  Message() = default;
  ~Message() = default;
};

}  // namespace onnxwire
