#include "load/safetensors_header.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "base/endian.hpp"
#include "base/json_reader.hpp"
#include "decode/decode.hpp"
#include "load/recognize.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::detail::safetensors {
namespace {

Error damaged(std::initializer_list<Word> words) { return failure(ErrorCode::malformed, words); }

Result<std::string_view> header_text_of(std::string_view file) {
  if (!is_safetensors(file)) {
    const Guess guess = recognize_format(file);
    return (guess ? guess : Guess{"not a safetensors file"}).error(ErrorCode::malformed);
  }
  const auto size = load_little<std::uint64_t>(file.data());
  if (size > file.size() - size_field)
    return Error(ErrorCode::truncated, "it ends inside its header");
  return file.substr(size_field, static_cast<std::size_t>(size));
}

/// The size of an unknown type's elements is unknown, so any range will do for it.
Result<void> require_fitting_size(const HeaderEntry& entry) {
  if (entry.begin > entry.end)
    return damaged({"its data runs backwards, from ", entry.begin, " to ", entry.end});
  if (entry.data_type == TensorProto::UNDEFINED) return {};
  Document<TensorProto> outline;
  outline->set_data_type(entry.data_type);
  outline->mutable_dims()->assign(entry.dims);
  ONNXWIRE_TRY_VALUE(const std::uint64_t size, byte_size(outline));
  if (entry.end - entry.begin == size) return {};
  return damaged({"its shape needs ", size, " bytes, but its data runs from ", entry.begin, " to ",
                  entry.end});
}

/// The format demands it, so that no byte has two meanings or none.
Result<void> require_no_gaps(const Header& header, std::uint64_t data_size) {
  std::vector<const HeaderEntry*> sorted;
  sorted.reserve(header.entries.size());
  for (const HeaderEntry& entry : header.entries) sorted.push_back(&entry);
  std::sort(sorted.begin(), sorted.end(), [](const HeaderEntry* a, const HeaderEntry* b) {
    return std::pair(a->begin, a->end) < std::pair(b->begin, b->end);
  });
  std::uint64_t covered = 0;
  for (const HeaderEntry* entry : sorted) {
    if (entry->begin != covered) {
      return damaged({"the data of ", quoted_name(entry->name), " starts at ", entry->begin,
                      ", but that before it ends at ", covered});
    }
    covered = entry->end;
  }
  if (covered == data_size) return {};
  return failure(covered > data_size ? ErrorCode::truncated : ErrorCode::malformed,
                 {"its header announces ", covered, " bytes of data, but ", data_size, " follow",
                  covered > data_size ? "; copy or download it again" : ""});
}

class HeaderReader {
 public:
  HeaderReader(std::string_view text, std::uint64_t budget) : json_(text), budget_(budget) {
    header_.data_start = size_field + text.size();
  }

  Result<Header> read() && {
    Result<void> outcome = json_.take_object([&](std::string_view key) {
      return key == metadata_key ? read_metadata() : read_entry(key);
    });
    if (outcome) outcome = json_.take_end();
    if (outcome) return std::move(header_);
    return failure(outcome.error().code(), {"in its header, ", outcome.error()})
        .at(size_field + json_.position());
  }

 private:
  Result<void> spend(std::size_t bytes) {
    spent_ += bytes;
    return spent_ <= budget_ ? Result<void>() : memory_limit_error(budget_);
  }

  Result<void> read_metadata() {
    if (json_.take_null()) return {};
    return json_.take_object([&](std::string_view key) -> Result<void> {
      auto& entry = header_.metadata.emplace_back(key, "");
      ONNXWIRE_TRY_VALUE(entry.second, json_.take_string());
      return spend(sizeof entry + entry.first.size() + entry.second.size());
    });
  }

  Result<void> read_entry(std::string_view name) {
    HeaderEntry& entry = header_.entries.emplace_back(HeaderEntry{std::string(name)});
    std::set<std::string, std::less<>> keys;
    Result<void> outcome = json_.take_object([&](std::string_view key) -> Result<void> {
      if (key != "dtype" && key != "shape" && key != "data_offsets") return json_.skip_value();
      if (!keys.emplace(key).second) return damaged({key, " is given twice"});
      if (key == "dtype") return read_dtype(entry);
      return key == "shape" ? read_shape(entry) : read_offsets(entry);
    });
    if (outcome && keys.size() < 3)
      outcome = damaged({"one of dtype, shape and data_offsets is missing"});
    if (outcome) outcome = require_fitting_size(entry);
    if (outcome && !names_.insert(entry.name).second) outcome = damaged({"it is there twice"});
    if (!outcome) return about(quoted_name(entry.name), outcome.error());
    return spend(sizeof entry + 2 * entry.name.size() + entry.dtype.size());
  }

  Result<void> read_dtype(HeaderEntry& entry) {
    ONNXWIRE_TRY_VALUE(entry.dtype, json_.take_string());
    for (const Dtype& dtype : dtypes) {
      if (dtype.name == entry.dtype) entry.data_type = dtype.data_type;
    }
    return {};
  }

  Result<void> read_shape(HeaderEntry& entry) {
    return json_.take_list([&]() -> Result<void> {
      ONNXWIRE_TRY_VALUE(const std::uint64_t size,
                         json_.take_integer(0, std::numeric_limits<std::int64_t>::max()));
      entry.dims.push_back(static_cast<std::int64_t>(size));
      return spend(sizeof size);
    });
  }

  Result<void> read_offsets(HeaderEntry& entry) {
    constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
    if (!json_.take('[')) return json_.expected("'['");
    ONNXWIRE_TRY_VALUE(entry.begin, json_.take_integer(0, most));
    if (!json_.take(',')) return json_.expected("','");
    ONNXWIRE_TRY_VALUE(entry.end, json_.take_integer(0, most));
    return json_.take(']') ? Result<void>() : json_.expected("']'");
  }

  JsonReader json_;
  Header header_;
  std::set<std::string> names_;
  std::uint64_t budget_;
  std::uint64_t spent_ = 0;
};

}  // namespace

Result<Header> read_header(std::string_view file, std::optional<std::uint64_t> max_memory) {
  ONNXWIRE_TRY_VALUE(const std::string_view text, header_text_of(file));
  const std::uint64_t budget = max_memory.value_or(default_memory_budget(text.size()));
  ONNXWIRE_TRY_VALUE(Header header, HeaderReader(text, budget).read());
  ONNXWIRE_TRY(require_no_gaps(header, file.size() - header.data_start));
  return header;
}

}  // namespace onnxwire::detail::safetensors
