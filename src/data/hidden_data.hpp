// Keeping what a model takes from hidden and private files from getting out.
#pragma once

#include <vector>

#include "onnxwire/message.hpp"
#include "os/privacy.hpp"

namespace onnxwire::detail {

/// Of all that the message's document holds, apart from data that is still external.
Privacy privacy_of(const Message& message);

/// Adds that of `owners`, of which any may be null.
void add_privacy_of(const std::vector<const Shared*>& owners, Privacy& privacy);

/// Fails if `privacy` has a hidden file.
Result<void> refuse_hidden_file(const Privacy& privacy);

/// Fails if the message has inline tensors that could hold data from a hidden file.
Result<void> refuse_inline_hidden_data(const Message& message);

}  // namespace onnxwire::detail
