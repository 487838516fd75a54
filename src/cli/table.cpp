#include "table.hpp"

#include <algorithm>

#include "format.hpp"
#include "onnxwire/escape.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {

void print_table(const std::string& title, const Rows& rows) {
  if (rows.empty()) return;
  constexpr std::size_t widest = 40;
  std::vector<std::size_t> widths(rows[0].size() - 1);  // The last column needs none.
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::clamp(count_characters(escape_for_terminal(row[i])), widths[i], widest);
  }
  print(title);
  for (const Row& row : rows) {
    std::string line = title.empty() ? "" : "  ";
    for (std::size_t i = 0; i < widths.size(); ++i)
      line += pad(escape_for_terminal(row[i]), widths[i]) + "  ";
    print(line + escape_for_terminal(row.back()) + "\n");
  }
}

}  // namespace onnxwire::cli
