// What the C interface lends, read through DLPack's own header.
#include <dlpack/dlpack.h>

#include <cstring>
#include <map>

#include "c/support.hpp"
#include "onnxwire/helper.hpp"

namespace onnxwire::test {
namespace {

void check_lent(const DLTensor& lent, const TensorProto& tensor, int code) {
  CHECK((lent.device.device_type == kDLCPU && lent.device.device_id == 0));
  CHECK(lent.dtype.code == code);
  CHECK((lent.dtype.bits == element_bits(tensor.data_type()) && lent.dtype.lanes == 1));
  CHECK(std::vector(lent.shape, lent.shape + lent.ndim) == std::vector<std::int64_t>{2, 1, 4});
  CHECK(std::vector(lent.strides, lent.strides + lent.ndim) == std::vector<std::int64_t>{4, 4, 1});
  const std::string bytes = raw_bytes(tensor);
  CHECK(std::memcmp(static_cast<const char*>(lent.data) + lent.byte_offset, bytes.data(),
                    bytes.size()) == 0);
}

TEST_CASE("every numeric type is lent as DLPack describes it") {
  const std::map<std::string_view, int> codes = {
      {"bool", kDLBool},
      {"int", kDLInt},
      {"uint", kDLUInt},
      {"float", kDLFloat},
      {"complex", kDLComplex},
      {"bfloat", kDLBfloat},
      {"float8_e4m3fn", kDLFloat8_e4m3fn},
      {"float8_e4m3fnuz", kDLFloat8_e4m3fnuz},
      {"float8_e5m2", kDLFloat8_e5m2},
      {"float8_e5m2fnuz", kDLFloat8_e5m2fnuz},
      {"float8_e8m0fnu", kDLFloat8_e8m0fnu},
      {"float6_e2m3fn", kDLFloat6_e2m3fn},
      {"float6_e3m2fn", kDLFloat6_e3m2fn},
      {"float4_e2m1fn", kDLFloat4_e2m1fn},
  };
  for (const TensorProto::DataType type : get_all_tensor_dtypes()) {
    if (type == TensorProto::STRING) continue;
    std::string_view name = tensor_dtype_to_np_dtype(type);
    INFO(name);
    if (!codes.contains(name)) name = name.substr(0, name.find_first_of("123456789"));
    const auto original = must(make_tensor("t", type, {2, 1, 4}, {1, 0, 0, 1, 1, 1, 0, 1}));
    const CDocument tensor(*original);

    auto* plain = result_of<DLManagedTensor*>(onnxwire_tensor_to_dlpack, tensor.root());
    check_lent(plain->dl_tensor, original, codes.at(name));
    plain->deleter(plain);

    auto* versioned =
        result_of<DLManagedTensorVersioned*>(onnxwire_tensor_to_dlpack_versioned, tensor.root());
    check_lent(versioned->dl_tensor, original, codes.at(name));
    CHECK(versioned->version.major == DLPACK_MAJOR_VERSION);
    CHECK((versioned->flags & ~DLPACK_FLAG_BITMASK_IS_COPIED) == DLPACK_FLAG_BITMASK_READ_ONLY);
    versioned->deleter(versioned);
  }
}

}  // namespace
}  // namespace onnxwire::test
