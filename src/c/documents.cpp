// Loading, making and saving documents.
#include <string>
#include <utility>

#include "base/shared.hpp"
#include "c/call.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"

struct onnxwire_document {
  onnxwire::Document<onnxwire::Message> owned;
};

namespace onnxwire::c {
namespace {

Result<const Descriptor*> type_named(std::string_view name) {
  for (const Descriptor& type : all_descriptors()) {
    if (type.name == name) return &type;
  }
  return wrong_argument("ONNX has no type of message named '" + escape_for_terminal(name) + "'");
}

/// Unlike `borrow`, this lets buffers share the memory too, for which the caller vouches.
Bytes lent_memory(std::string_view bytes) {
  const detail::Ref<detail::Shared> token(new detail::Shared);
  return detail::Access::share(bytes, token.get());
}

decltype(ExternalDataOptions::resolver) resolver_of(const onnxwire_load_options& options) {
  return [resolve = options.resolver,
          context = options.resolver_context](std::string_view location) -> Result<Bytes> {
    onnxwire_string contents = {};
    if (!resolve(context, std::string(location).c_str(), &contents))
      return Error(ErrorCode::external_data, "the resolver does not have it");
    ONNXWIRE_TRY_VALUE(const std::string_view bytes, view_of(contents));
    return lent_memory(bytes);
  };
}

/// `read(type, options)` gives the document.
template <class Read>
Result<onnxwire_document*> load_with(const onnxwire_load_options* chosen, Read read) {
  ONNXWIRE_TRY_VALUE(const onnxwire_load_options given, options_from(chosen));
  ONNXWIRE_TRY_VALUE(const Descriptor* type,
                     type_named(given.type != nullptr ? given.type : "ModelProto"));
  LoadOptions options;
  if (given.base_folder != nullptr) options.external_data.base_folder = given.base_folder;
  for (auto* folder = given.allowed_folders; folder != nullptr && *folder != nullptr; ++folder)
    options.external_data.allowed_folders.emplace_back(*folder);
  if (given.max_depth != 0) options.max_depth = given.max_depth;
  if (given.max_memory != 0) options.max_memory = given.max_memory;
  options.read_into_memory = given.read_into_memory;
  options.external_data.refuse_links = given.refuse_links;
  if (given.resolver != nullptr) options.external_data.resolver = resolver_of(given);
  ONNXWIRE_TRY_VALUE(Document<Message> && document, read(*type, options));
  return new onnxwire_document{std::move(document)};
}

Result<SaveOptions> save_options_from(const onnxwire_save_options* chosen) {
  constexpr DataPlacement placements[] = {DataPlacement::automatic, DataPlacement::keep_references,
                                          DataPlacement::all_inline, DataPlacement::external};
  ONNXWIRE_TRY_VALUE(const onnxwire_save_options given, options_from(chosen));
  if (given.placement < 0 || given.placement >= std::ssize(placements))
    return wrong_argument("there is no placement " + std::to_string(given.placement));
  SaveOptions options;
  options.placement = placements[given.placement];
  if (given.data_file != nullptr) options.data_file = given.data_file;
  if (given.threshold != 0) options.threshold = given.threshold;
  if (given.shard_size != 0) options.shard_size = given.shard_size;
  if (given.align != 0) options.align = given.align;
  if (given.max_depth != 0) options.max_depth = given.max_depth;
  options.allow_over_2gib = given.allow_over_2gib;
  options.force = given.force;
  options.remove_old_data = given.remove_old_data;
  return options;
}

}  // namespace

extern "C" {

ONNXWIRE_API onnxwire_status onnxwire_load_path(const char* path,
                                                const onnxwire_load_options* options,
                                                onnxwire_document** document,
                                                onnxwire_error* error) {
  const auto read = [&](const Descriptor& type, const LoadOptions& how) {
    return load(type, path, how);
  };
  return give({path}, document, error, [&] { return load_with(options, read); });
}

ONNXWIRE_API onnxwire_status onnxwire_load_descriptor(int descriptor,
                                                      const onnxwire_load_options* options,
                                                      onnxwire_document** document,
                                                      onnxwire_error* error) {
  const auto read = [&](const Descriptor& type, const LoadOptions& how) {
    return load(type, OpenFile{descriptor}, how);
  };
  return give({}, document, error, [&] { return load_with(options, read); });
}

ONNXWIRE_API onnxwire_status onnxwire_load_descriptor_range(int descriptor, uint64_t offset,
                                                            uint64_t size,
                                                            const onnxwire_load_options* options,
                                                            onnxwire_document** document,
                                                            onnxwire_error* error) {
  const auto read = [&](const Descriptor& type, const LoadOptions& how) {
    return load(type, OpenFile{descriptor, offset, size}, how);
  };
  return give({}, document, error, [&] { return load_with(options, read); });
}

ONNXWIRE_API onnxwire_status onnxwire_load_memory(const void* data, size_t size,
                                                  const onnxwire_load_options* options,
                                                  onnxwire_document** document,
                                                  onnxwire_error* error) {
  const auto read = [&](const Descriptor& type,
                        const LoadOptions& how) -> Result<Document<Message>> {
    ONNXWIRE_TRY_VALUE(const std::string_view bytes, view_of(data, size));
    return parse(type, options != nullptr && options->borrow ? lent_memory(bytes) : Bytes(bytes),
                 how);
  };
  return give({}, document, error, [&] { return load_with(options, read); });
}

ONNXWIRE_API onnxwire_status onnxwire_document_new(const char* type, onnxwire_document** document,
                                                   onnxwire_error* error) {
  return give({type}, document, error, [&]() -> Result<onnxwire_document*> {
    ONNXWIRE_TRY_VALUE(const Descriptor* root_type, type_named(type));
    return new onnxwire_document{Document<Message>(*root_type)};
  });
}

ONNXWIRE_API onnxwire_message* onnxwire_document_root(onnxwire_document* document) {
  return document == nullptr ? nullptr : handle_of(document->owned.root());
}

ONNXWIRE_API void onnxwire_document_free(onnxwire_document* document) { delete document; }

ONNXWIRE_API onnxwire_status onnxwire_save(const onnxwire_message* message, const char* path,
                                           const onnxwire_save_options* options,
                                           onnxwire_error* error) {
  return call({message, path}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const SaveOptions& how, save_options_from(options));
    return save(message_of(message), path, how);
  });
}

ONNXWIRE_API onnxwire_status onnxwire_serialize(const onnxwire_message* message,
                                                const onnxwire_save_options* options,
                                                onnxwire_buffer** buffer, onnxwire_error* error) {
  return give({message}, buffer, error, [&]() -> Result<onnxwire_buffer*> {
    ONNXWIRE_TRY_VALUE(const SaveOptions& how, save_options_from(options));
    ONNXWIRE_TRY_VALUE(const Bytes& bytes, serialize(message_of(message), how));
    return new onnxwire_buffer{bytes};
  });
}

}  // extern "C"
}  // namespace onnxwire::c
