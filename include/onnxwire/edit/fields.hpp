// Small edits of one message.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/mutable_repeated.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// Replaces the attribute of that name where it stands, or adds it at the end.
ONNXWIRE_API void set_attribute(NodeProto& node, const AttributeProto& attribute);
ONNXWIRE_API void set_attribute(NodeProto& node, std::string_view name,
                                const AttributeArgument& value);

namespace detail {
ONNXWIRE_API void set_entry(MutableRepeated<StringStringEntryProto>& entries, std::string_view key,
                            std::string_view value);
}  // namespace detail

/// Sets one key of `metadata_props`, in a model, graph, function, node, tensor or value.
template <class M>
requires requires(M& message) { message.mutable_metadata_props(); }
void set_metadata(M& message, std::string_view key, std::string_view value) {
  detail::set_entry(*message.mutable_metadata_props(), key, value);
}
template <class M>
void set_metadata(Document<M>& document, std::string_view key, std::string_view value) {
  set_metadata(*document, key, value);
}

/// Sorts a repeated field in place, keeping equal elements in their order. No message is copied,
/// and references to them stay valid.
///
///     sort_repeated(*graph.mutable_initializer(),
///                   [](const auto& a, const auto& b) { return a.name() < b.name(); });
template <class T, class Less = std::less<>>
void sort_repeated(MutableRepeated<T>& field, Less less = {}) {
  std::vector<std::size_t> sources(field.size());
  std::iota(sources.begin(), sources.end(), std::size_t{0});
  const MutableRepeated<T>& elements = field;
  std::stable_sort(sources.begin(), sources.end(),
                   [&](std::size_t a, std::size_t b) { return less(elements[a], elements[b]); });
  for (std::size_t start = 0; start < sources.size(); ++start) {
    std::size_t place = start;
    while (sources[place] != start) {
      field.swap_elements(place, sources[place]);
      place = std::exchange(sources[place], place);
    }
    sources[place] = place;
  }
}

}  // namespace onnxwire
