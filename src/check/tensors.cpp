#include "check/tensors.hpp"

#include <algorithm>

#include "base/sha1.hpp"
#include "check/checkpoints.hpp"
#include "message/slots.hpp"
#include "onnxwire/external_data.hpp"
#include "os/paging.hpp"
#include "tensor/external_data.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

std::string sha1_of(const Bytes& file) {
  Sha1 sha1;
  os::read_in_pieces(file.view(), Access::owner_of(file), [&](std::string_view piece) {
    sha1.add(piece);
    return true;
  });
  return sha1.finish();
}

/// A field that has data, but is not where the elements are read from.
const FieldDescriptor* unread_data_field(const TensorProto& tensor) {
  const bool reads_raw = tensor.has_raw_data() && tensor.data_type() != TensorProto::STRING;
  const FieldDescriptor* typed = typed_field_of(element_type(tensor.data_type()));
  for (const FieldDescriptor& field : TensorProto::descriptor().fields) {
    const bool raw = field.name == "raw_data";
    if (!raw && !field.packed && field.name != "string_data") continue;
    const bool is_read = !is_external(tensor) && (reads_raw ? raw : &field == typed);
    const bool has_data = raw ? !tensor.raw_data().empty() : is_present(tensor, field);
    if (has_data && !is_read) return &field;
  }
  return nullptr;
}

/// Under `prepacked_N`, ONNX Runtime notes where it keeps a kernel's own layout of the weight.
bool is_known_key(std::string_view key) {
  return key == "location" || key == "offset" || key == "length" || key == "checksum" ||
         key.starts_with("prepacked");
}

}  // namespace

bool TensorChecker::check(const TensorProto& tensor, const Place& place, Severity strict) {
  const bool is_sound = check_dense(tensor, place, strict);
  if (RawReader::skip(tensor) >= RawReader::large_weight) has_seen_large_weight_ = true;
  return is_sound;
}

bool TensorChecker::check_dense(const TensorProto& tensor, const Place& place, Severity strict) {
  const bool newer_type = newer_model_ && tensor.data_type() > enum_max<TensorProto::DataType>();
  if (newer_type || tensor.has_segment()) {
    const char* why = newer_type ? "its data_type is newer than this release" : "it is a segment";
    findings_.warning(place, {tensor_error(tensor, {why, ", so its data is not checked"})});
    return false;
  }
  if (!(is_external(tensor) ? check_external(tensor, place) : check_data(tensor, place))) {
    return false;
  }
  if (const FieldDescriptor* unread = unread_data_field(tensor)) {
    const bool raw_strings =
        tensor.data_type() == TensorProto::STRING && unread->name == "raw_data";
    const Error fault = tensor_error(
        tensor, {is_external(tensor) ? "it is external, but also has " : "it also has ",
                 unread->name, raw_strings ? ", which cannot hold strings" : ", which is ignored"});
    findings_.add(raw_strings ? Severity::error : strict, place, {fault});
  }
  return true;
}

bool TensorChecker::check(const SparseTensorProto& tensor, const Place& place, Severity strict) {
  const bool has_values = check(tensor.values(), place.in("values"), strict);
  const bool has_indices =
      !tensor.has_indices() || check(tensor.indices(), place.in("indices"), strict);
  if (!has_values || !has_indices) return false;
  expect_inline(is_external(tensor.values()) ? tensor.values() : tensor.indices(), place);
  if (options_.skip_data_files && (is_external(tensor.values()) || is_external(tensor.indices()))) {
    return true;
  }
  const Result<SparseLayout> layout = sparse_layout_of(tensor);
  if (!layout) findings_.error(place, {layout.error()});
  if (!layout || (layout->indices && !check_indices(tensor, *layout, place, strict))) return false;
  if (layout->element_count == 0 || tensor.dims().empty()) {
    const Error fault =
        sparse_error(tensor.values(), {"its shape must have dimensions, and none of size 0"});
    findings_.add(strict, place, {fault});
  }
  return true;
}

void TensorChecker::expect_inline(const TensorProto& tensor, const Place& place) {
  if (!is_external(tensor)) return;
  findings_.add_once({"inline"}, Severity::warning, place,
                     {"ONNX Runtime reads only dense initializers and constants from a data file"});
}

bool TensorChecker::check_indices(const SparseTensorProto& tensor, const SparseLayout& layout,
                                  const Place& place, Severity strict) {
  const auto about_indices = [&](Findings::Words words) {
    return sparse_error(tensor.values(), {"its indices ", concat(words)});
  };
  const IndexSummary* summary = indices_.scan(*layout.indices, layout.indices_per_value);
  if (summary == nullptr) {
    findings_.add_once(
        {"overlap"}, Severity::warning, place,
        {about_indices({"are not checked, as they overlap those of too many others"})});
    return true;
  }
  for (const IndexSummary::Highest& highest : summary->highest) {
    const Result<void> within = check_sparse_index(tensor, layout, highest.at, highest.index);
    if (within) continue;
    findings_.error(place, {within.error()});
    return false;
  }
  const auto report = [&](Findings::Words words) {
    findings_.add(strict, place, {about_indices(words)});
  };
  if (summary->repeats || !summary->ascending) {
    report({summary->repeats ? "name a position twice" : "are not in ascending order"});
  }
  if (const TensorProto::DataType type = layout.indices->data_type(); type != TensorProto::INT64) {
    report({"are ", enum_name(type), ", not INT64"});
  }
  return true;
}

bool TensorChecker::check_data(const TensorProto& tensor, const Place& place) {
  // `check` asks once, for all tensors, whether the model's file has changed.
  const Result<TensorView> view = RawReader::view_unchecked(tensor);
  if (!view) findings_.error(place, {view.error()});
  return view.has_value();
}

/// What is wrong with a file is reported for the first tensor that it fails.
bool TensorChecker::check_external(const TensorProto& tensor, const Place& place) {
  const Result<ExternalData> data = external_data_of(tensor);
  if (!data) {
    findings_.error(place, {data.error()});
    return false;
  }
  check_entries(tensor, place);
  const Result<std::string> location = normalize_location(data->location);
  if (!location) {
    const Advice cure =
        is_absolute_location(data->location) ? Advice::repair_location : Advice::none;
    findings_.add_once({"location ", data->location}, Severity::error, place,
                       {data_file_error(tensor, data->location, location.error()), cure});
    return false;
  }
  if (data->location.find('\\') != std::string_view::npos ||
      data->location.find("..") != std::string_view::npos) {
    const char* cause =
        "other readers may not find a name that has a backslash or two dots in a row";
    findings_.add_once({"spelling ", data->location}, Severity::warning, place,
                       {data_file_error(tensor, data->location, cause)});
  }
  if (options_.skip_data_files) return true;
  if (const Result<TensorView> view = view_tensor(tensor); !view) {
    const bool has_folder = DataSource::of(tensor) != nullptr;
    findings_.add_once({"file ", has_folder ? *location : ""}, Severity::error, place,
                       {view.error()});
    return false;
  }
  has_seen_checkpoint_ = has_seen_checkpoint_ || checkpoint_of(tensor).has_value();
  if (options_.verify_checksums && !data->checksum.empty()) {
    verify_checksum(tensor, *data, *location, place);
  }
  return true;
}

void TensorChecker::check_entries(const TensorProto& tensor, const Place& place) {
  for_each_in(place, "external_data", tensor.external_data(),
              [&](const StringStringEntryProto& entry, const Place& here) {
                const bool known = is_known_key(entry.key());
                if (known && !entry.value().empty()) return;
                findings_.add_once(
                    {"key ", entry.key()}, Severity::warning, here,
                    {"the key ", quoted_name(entry.key()), known ? " has no value" : " is unknown",
                     ", and ONNX Runtime refuses it"});
              });
}

void TensorChecker::verify_checksum(const TensorProto& tensor, const ExternalData& data,
                                    const std::string& location, const Place& place) {
  const auto report = [&](Word cause) {
    findings_.add_once({"checksum ", location}, Severity::error, place,
                       {data_file_error(tensor, data.location, cause)});
  };
  const Result<Bytes> file = DataSource::of(tensor)->open(location);
  if (!file) return report(file.error());
  std::string& actual = checksums_[file->data()];
  if (actual.empty()) actual = sha1_of(*file);
  const auto same_digit = [](char lower, char c) {
    return c == lower || (lower >= 'a' && c == lower - 'a' + 'A');
  };
  if (!std::equal(actual.begin(), actual.end(), data.checksum.begin(), data.checksum.end(),
                  same_digit)) {
    report(
        concat({"its SHA-1 is ", actual, ", but the checksum says ", quoted_name(data.checksum)}));
  }
}

}  // namespace onnxwire::detail
