// Built in each standard of C++, in several namespaces and both flavours, with warnings as errors.
// The declarations come before the headers on purpose.
namespace ONNX_NAMESPACE {
class NodeProto;
class TypeProto_Tensor;
enum TensorProto_DataType : int;
int inputs_of(const NodeProto& node);
}  // namespace ONNX_NAMESPACE

namespace google {
namespace protobuf {
class MessageLite;
template <class Element>
class RepeatedPtrField;
}  // namespace protobuf
}  // namespace google

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <onnx.pb.h>

namespace schema = ONNX_NAMESPACE;

int schema::inputs_of(const NodeProto& node) { return node.input_size(); }

namespace {

template <class Tensor>
constexpr auto tells_presence(int /*preferred*/) -> decltype(Tensor().has_data_type()) {
  return true;
}
template <class Tensor>
constexpr bool tells_presence(long /*fallback*/) {
  return false;
}

#ifdef ONNXWIRE_PB_PROTO3
static_assert(!tells_presence<schema::TensorProto>(0), "proto3 has no has_ for a number");
const char* const expected_bytes = "\x0a\x02\x01\x02";
#else
static_assert(tells_presence<schema::TensorProto>(0), "proto2 has");
const char* const expected_bytes = "\x08\x01\x08\x02\x10";
#endif
static_assert(std::is_nothrow_move_constructible<schema::ModelProto>::value, "vectors move it");

}  // namespace

int main() {
  GOOGLE_PROTOBUF_VERIFY_VERSION;
  schema::TensorProto tensor;
  tensor.add_dims(1);
  tensor.add_dims(2);
  tensor.set_data_type(schema::TensorProto::UNDEFINED);
  const std::string bytes = tensor.SerializeAsString();
  GOOGLE_CHECK_EQ(bytes.substr(0, bytes.find('\0')), expected_bytes);

  google::protobuf::io::ArrayInputStream array(bytes.data(), static_cast<int>(bytes.size()));
  google::protobuf::io::CodedInputStream coded(&array);
  coded.SetTotalBytesLimit(INT_MAX, INT_MAX / 2);
  const std::unique_ptr<google::protobuf::Message> parsed(tensor.New());
  GOOGLE_CHECK(parsed->ParseFromCodedStream(&coded)) << parsed->ParseError();
  GOOGLE_CHECK(google::protobuf::util::MessageDifferencer::Equals(*parsed, tensor));

  tensor.set_raw_data(bytes.data(), bytes.size());
  const schema::TensorProto copy = tensor;
  tensor.set_raw_data({'w'});
  GOOGLE_CHECK(copy.raw_data() == bytes && tensor.raw_data_view().size() == 1);

  std::vector<schema::TensorProto::DataType> types;
  types.push_back(schema::TensorProto::FLOAT);  // This takes the constant's address.
  GOOGLE_CHECK_EQ(schema::TensorProto::DataType_Name(types[0]), "FLOAT");

  schema::TensorShapeProto::Dimension dim;
  dim.set_dim_value(0);
  GOOGLE_CHECK(dim.has_dim_value() && dim.ByteSizeLong() == 2);

  schema::NodeProto node;
  node.add_input("x");
  node.add_input({'y', 'z'});
  node.set_name(std::string("n"));
  GOOGLE_CHECK_EQ(inputs_of(node), 2);
  GOOGLE_CHECK_EQ(node.GetTypeName(), EXPECTED_PACKAGE ".NodeProto");
  google::protobuf::ShutdownProtobufLibrary();
}
