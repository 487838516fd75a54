#include "data/hidden_data.hpp"

#include "message/slots.hpp"
#include "message/sources.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::detail {

Privacy privacy_of(const Message& message) {
  if (is_default_instance(message)) return {};
  Privacy privacy = {.document_size = arena_of(message).content_size()};
  add_privacy_of(files_kept_by(message), privacy);
  return privacy;
}

void add_privacy_of(const std::vector<const Shared*>& owners, Privacy& privacy) {
  for (const Shared* owner : owners) {
    if (owner != nullptr) owner->add_to(privacy);
  }
}

Result<void> refuse_hidden_file(const Privacy& privacy) {
  if (privacy.hidden_file.empty()) return {};
  return failure(ErrorCode::external_data,
                 {"the data file '", escape_for_terminal(privacy.hidden_file),
                  "' is hidden by a name that starts with a dot, so its bytes are not copied",
                  Advice::allow_folder});
}

Result<void> refuse_inline_hidden_data(const Message& message) {
  if (is_default_instance(message)) return {};
  const Arena& arena = arena_of(message);
  Privacy privacy = {.document_size = arena.content_size(), .lists_files = false};
  for (const Arena::Kept* kept = arena.kept_files(); kept != nullptr && privacy.hidden_file.empty();
       kept = kept->next) {
    kept->shared->add_to(privacy);
  }
  if (privacy.hidden_file.empty()) return {};
  return walk<TensorProto>(message, [&](const TensorProto& tensor) {
    return is_external(tensor) ? Result<void>() : refuse_hidden_file(privacy);
  });
}

}  // namespace onnxwire::detail
