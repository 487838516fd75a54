// Tables that set onnxwire beside its peers, and the trials that most of them share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "contenders.hpp"

namespace onnxwire::bench {

/// Gives a figure for one contender, where lower is better.
using Trial = std::function<double(const Contender&)>;

/// A figure for each contender, ours first.
using Figures = std::vector<double>;

Figures compare(const Trial& trial, int rounds = 7);

/// The best peer's figure over ours.
double lead_in(const Figures& figures);

void print_header(const std::string& title);
void print_row(const std::string& label, const Figures& figures);

// Each gives milliseconds, and repeats its work for about `budget` of them.
Trial loading(const std::string& path, double budget = 300);
/// The only load of a new process, as in a runtime.
Trial loading_once(const std::string& path, double budget = 0);
Trial serializing(const std::string& path, double budget = 300);
Trial serializing_after_edits(const std::string& path, double budget = 300);
/// From a buffer that the model may view, with a warm heap.
Trial parsing(const std::string& path, double budget = 300);

}  // namespace onnxwire::bench
