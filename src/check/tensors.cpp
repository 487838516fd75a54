#include "check/tensors.hpp"

#include <algorithm>

#include "base/sha1.hpp"
#include "message/slots.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/sparse_tensor_view.hpp"
#include "os/paging.hpp"
#include "tensor/data_source.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

std::string sha1_of(const Bytes& file) {
  Sha1 sha1;
  os::Evictor evictor;
  for (std::size_t done = 0; done < file.size(); done += os::Evictor::stride) {
    const std::string_view piece = file.view().substr(done, os::Evictor::stride);
    sha1.add(piece);
    evictor.done_with(piece, Access::owner_of(file));
  }
  return sha1.finish();
}

/// A field that has data, but is not where the elements are read from.
const FieldDescriptor* unread_data_field(const TensorView& view) {
  const FieldDescriptor* source = typed_field_of(element_type(view.data_type()));
  for (const FieldDescriptor& field : TensorProto::descriptor().fields) {
    const bool raw = field.name == "raw_data";
    if (!raw && !field.packed && field.name != "string_data") continue;
    const bool is_read = raw ? view.storage() == TensorStorage::raw_data
                             : view.storage() == TensorStorage::typed_field && &field == source;
    const bool has_data =
        raw ? !view.tensor().raw_data().empty() : is_present(view.tensor(), field);
    if (has_data && !is_read) return &field;
  }
  return nullptr;
}

}  // namespace

bool TensorChecker::check(const TensorProto& tensor, const Place& place) {
  const bool newer_type = newer_model_ && tensor.data_type() > enum_max<TensorProto::DataType>();
  if (newer_type || tensor.has_segment()) {
    const char* why = newer_type ? "its data_type is newer than this release" : "it is a segment";
    findings_.warning(place, {tensor_error(tensor, {why, ", so its data is not checked"}).cause()});
    return false;
  }
  if (is_external(tensor) && !check_external(tensor, place)) return false;

  const Result<TensorView> view = view_tensor(tensor);
  if (!view) {
    findings_.error(place, {view.error().cause()});
    return false;
  }
  if (const FieldDescriptor* unread = unread_data_field(*view)) {
    findings_.warning(
        place,
        {tensor_error(tensor, {"it also has ", unread->name, ", which is ignored"}).cause()});
  }
  if (is_external(tensor) && options_.verify_checksums) verify_checksum(tensor, place);
  return true;
}

void TensorChecker::check(const SparseTensorProto& tensor, const Place& place) {
  const bool has_values = check(tensor.values(), place.in("values"));
  const bool has_indices = !tensor.has_indices() || check(tensor.indices(), place.in("indices"));
  if (!has_values || !has_indices) return;
  const Result<SparseTensorView> view = view_sparse_tensor(tensor);
  if (!view) {
    findings_.error(place, {view.error().cause()});
  } else if (!std::is_sorted(view->positions().begin(), view->positions().end())) {
    findings_.warning(place.in("indices"), {"the sparse indices are not in ascending order"});
  }
}

/// True if the data file is to be opened.
bool TensorChecker::check_external(const TensorProto& tensor, const Place& place) {
  for_each_in(place, "external_data", tensor.external_data(),
              [&](const StringStringEntryProto& entry, const Place& here) {
                const std::string_view key = entry.key();
                if (key == "location" || key == "offset" || key == "length" || key == "checksum")
                  return;
                findings_.warning(here, {"the key ", quoted_name(key),
                                         " is unknown, and ONNX Runtime refuses it"});
              });
  if (!options_.skip_data_files) return true;
  if (const Result<ExternalData> data = external_data_of(tensor); !data) {
    findings_.error(place, {data.error().cause()});
  } else if (const auto location = normalize_location(data->location); !location) {
    findings_.error(place,
                    {data_file_error(tensor, data->location, location.error().cause()).cause()});
  }
  return false;
}

/// For a tensor whose data has been found.
void TensorChecker::verify_checksum(const TensorProto& tensor, const Place& place) {
  const ExternalData data = *external_data_of(tensor);
  if (data.checksum.empty()) return;
  const Bytes file = *DataSource::of(tensor)->open(*normalize_location(data.location));
  std::string& actual = checksums_[file.data()];
  if (actual.empty()) actual = sha1_of(file);
  const auto same_digit = [](char lower, char c) {
    return c == lower || (lower >= 'a' && c == lower - 'a' + 'A');
  };
  if (!std::equal(actual.begin(), actual.end(), data.checksum.begin(), data.checksum.end(),
                  same_digit)) {
    const std::string cause =
        concat({"its SHA-1 is ", actual, ", but the checksum says ", quoted_name(data.checksum)});
    findings_.error(place, {data_file_error(tensor, data.location, cause).cause()});
  }
}

}  // namespace onnxwire::detail
