// Descriptions of operator sets.
// Both operator_set.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// One version of one operator.
class OperatorProto final : public ONNXWIRE_BASE(OperatorProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(OperatorProto)

  /// What a node calls it by.
  ONNXWIRE_STRING(1, op_type, OpType)  // has_op_type() set_op_type() clear_op_type()

  /// The first version of the set that has the operator in this form.
  ONNXWIRE_NUMBER(2, std::int64_t, since_version, SinceVersion)
  // has_since_version() set_since_version() clear_since_version()

  /// Whether it may still change.
  ONNXWIRE_ENUM(3, OperatorStatus, status, Status)  // has_status() set_status() clear_status()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(10, doc_string, DocString)
  // has_doc_string() set_doc_string() clear_doc_string()
};

/// The operators of one domain at one version.
class OperatorSetProto final : public ONNXWIRE_BASE(OperatorSetProto, 8) {
  ONNXWIRE_MESSAGE(OperatorSetProto)

  /// "ONNXOPSET", which tells this kind of file from others.
  ONNXWIRE_STRING(1, magic, Magic)  // has_magic() set_magic() clear_magic()

  /// The Version of the file format.
  ONNXWIRE_NUMBER(2, std::int64_t, ir_version, IrVersion)
  // has_ir_version() set_ir_version() clear_ir_version()

  /// Marks a format that was not yet released. Normally empty.
  ONNXWIRE_STRING(3, ir_version_prerelease, IrVersionPrerelease)
  // has_ir_version_prerelease() set_ir_version_prerelease() clear_ir_version_prerelease()

  /// What models import it by. Empty for the standard set.
  ONNXWIRE_STRING(4, domain, Domain)  // has_domain() set_domain() clear_domain()

  /// Which version of the domain this describes.
  ONNXWIRE_NUMBER(5, std::int64_t, opset_version, OpsetVersion)
  // has_opset_version() set_opset_version() clear_opset_version()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(6, doc_string, DocString)  // has_doc_string() set_doc_string() clear_doc_string()

  /// Marks a particular build of the format. Normally empty.
  ONNXWIRE_STRING(7, ir_build_metadata, IrBuildMetadata)
  // has_ir_build_metadata() set_ir_build_metadata() clear_ir_build_metadata()

  /// The operators. The field's own name, `operator`, is a keyword of C++.
  ONNXWIRE_CHILDREN(8, OperatorProto, operator_, Operator)
  // operator__size() add_operator_() mutable_operator_() clear_operator_()

  /// The operators that are defined by a body of nodes.
  ONNXWIRE_CHILDREN(9, FunctionProto, functions, Functions)
  // functions_size() add_functions() mutable_functions() clear_functions()
};
