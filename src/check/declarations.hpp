// Checking the types that a graph declares for its inputs, outputs and other values.
#pragma once

#include "check/values.hpp"
#include "graph/findings.hpp"
#include "onnxwire/document.hpp"

namespace onnxwire::detail {

class DeclarationChecker {
 public:
  /// A model of a newer IR version may have element types that we lack.
  DeclarationChecker(const GraphIndex& index, CheckStates& states, Findings& findings,
                     bool newer_model)
      : index_(index), states_(states), findings_(findings), newer_model_(newer_model) {}

  /// For a graph whose nodes have been checked. `refused` is the severity of what ONNX Runtime
  /// refuses.
  void check(const GraphScope& scope, const Place& place, Severity refused);

 private:
  void check_input(const ValueInfoProto& input, const Place& place, const CheckedValue& state,
                   const GraphScope& scope, Severity refused);
  void check_other(std::string_view role, const ValueInfoProto& value, const Place& place,
                   CheckedValue* state, const GraphScope& scope, Severity refused);
  const TypeProto& type_of_initializer(const Message& initializer);
  const TypeProto* known_type(CheckedValue& state);

  const GraphIndex& index_;
  CheckStates& states_;
  Findings& findings_;
  bool newer_model_;
  Document<GraphProto> initializer_types_;
};

}  // namespace onnxwire::detail
