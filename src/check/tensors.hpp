// Checking tensors against their shapes and data files.
#pragma once

#include <map>
#include <string>

#include "check/findings.hpp"

namespace onnxwire::detail {

class TensorChecker {
 public:
  /// A model of a newer IR version may have element types that we lack.
  TensorChecker(Findings& findings, const CheckOptions& options, bool newer_model)
      : findings_(findings), options_(options), newer_model_(newer_model) {}

  /// True if the tensor's elements can be read.
  bool check(const TensorProto& tensor, const Place& place);
  void check(const SparseTensorProto& tensor, const Place& place);

 private:
  bool check_external(const TensorProto& tensor, const Place& place);
  void verify_checksum(const TensorProto& tensor, const Place& place);

  Findings& findings_;
  const CheckOptions& options_;
  bool newer_model_;
  std::map<const char*, std::string> checksums_;  // By the address of the file's contents.
};

}  // namespace onnxwire::detail
