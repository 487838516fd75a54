// Random sequences of graph edits, for a seeded test and for the fuzzer.
#pragma once

#include <map>
#include <string>

#include "support/random_model.hpp"

namespace onnxwire::test {

struct EditOutcome {
  std::string broken_promise;  ///< With the model that it happened to. Empty if all were kept.
  std::map<std::string, int> done, refused;  ///< By the name of the edit.
};

/// Edits a random model. After each edit it must pass `check` and compute what it should or, if the
/// edit was refused, be as it was.
EditOutcome try_random_edits(const Choose& choose, int count);

}  // namespace onnxwire::test
