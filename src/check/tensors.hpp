// Checking tensors against their shapes and data files.
#pragma once

#include <map>
#include <string>

#include "check/sparse_indices.hpp"
#include "graph/findings.hpp"
#include "onnxwire/external_data.hpp"
#include "tensor/sparse_layout.hpp"

namespace onnxwire::detail {

/// Data that cannot be read is an error wherever it is. What only onnx's checker refuses has the
/// severity `strict`, as ONNX Runtime runs that checker on some tensors and not on others.
class TensorChecker {
 public:
  /// A model of a newer IR version may have element types that we lack.
  TensorChecker(Findings& findings, const CheckOptions& options, bool newer_model)
      : findings_(findings), options_(options), newer_model_(newer_model) {}

  /// False if the data is damaged, or of a kind that cannot be checked. The pages around the
  /// tensor are then evicted.
  bool check(const TensorProto& tensor, const Place& place, Severity strict);
  bool check(const SparseTensorProto& tensor, const Place& place, Severity strict);

  /// For a tensor in a place where ONNX Runtime reads no data file.
  void expect_inline(const TensorProto& tensor, const Place& place);

  /// Whether any tensor so far has its data in a safetensors file.
  bool has_seen_checkpoint() const { return has_seen_checkpoint_; }

  /// Whether any was inline and of a page or more.
  bool has_seen_large_weight() const { return has_seen_large_weight_; }

 private:
  bool check_dense(const TensorProto& tensor, const Place& place, Severity strict);
  bool check_indices(const SparseTensorProto& tensor, const SparseLayout& layout,
                     const Place& place, Severity strict);
  bool check_data(const TensorProto& tensor, const Place& place);
  bool check_external(const TensorProto& tensor, const Place& place);
  void check_entries(const TensorProto& tensor, const Place& place);
  void verify_checksum(const TensorProto& tensor, const ExternalData& data,
                       const std::string& location, const Place& place);

  Findings& findings_;
  const CheckOptions& options_;
  bool newer_model_;
  bool has_seen_checkpoint_ = false;
  bool has_seen_large_weight_ = false;
  IndexScanner indices_;
  std::map<const char*, std::string> checksums_;  // By the address of the file's contents.
};

}  // namespace onnxwire::detail
