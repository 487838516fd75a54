// Columns of text, for people.
#pragma once

#include <string>
#include <vector>

namespace onnxwire::cli {

/// Cells that are not yet escaped.
using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

template <class... Cells>
Row row_of(const Cells&... cells) {
  return {std::string(cells)...};
}

template <class Items, class MakeRow>
Rows rows_of(const Items& items, MakeRow make_row) {
  Rows rows;
  for (const auto& item : items) rows.push_back(make_row(item));
  return rows;
}

/// The rows have one length, and are indented if there is a title. No rows print nothing.
void print_table(const std::string& title, const Rows& rows);

}  // namespace onnxwire::cli
