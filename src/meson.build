sources = files(
  'base/bytes.cpp',
  'base/error.cpp',
  'base/escape.cpp',
  'base/name_map.cpp',
  'base/sha1.cpp',
  'base/strings.cpp',
  'wire/packed.cpp',
  'wire/token.cpp',
  'os/memory.cpp',
  'os/paging.cpp',
  'os/pending_file.cpp',
  'message/arena.cpp',
  'message/copy.cpp',
  'message/decode.cpp',
  'message/decode_common.cpp',
  'message/decoder.cpp',
  'message/encoder.cpp',
  'message/message.cpp',
  'message/output.cpp',
  'message/reflection.cpp',
  'message/schema.cpp',
  'message/slots.cpp',
  'message/storage.cpp',
  'tensor/convert.cpp',
  'tensor/data_source.cpp',
  'tensor/element_types.cpp',
  'tensor/external_data.cpp',
  'tensor/raw_reader.cpp',
  'tensor/shape.cpp',
  'tensor/small_float.cpp',
  'tensor/sparse_tensor_view.cpp',
  'tensor/tensor_view.cpp',
  'model/check/dependencies.cpp',
  'model/check/graphs.cpp',
  'model/check/model.cpp',
  'model/check/tensors.cpp',
  'model/destination.cpp',
  'model/diff.cpp',
  'model/initializer_index.cpp',
  'model/input.cpp',
  'model/load.cpp',
  'model/planned_encoder.cpp',
  'model/recognize.cpp',
  'model/save.cpp',
  'model/save_plan.cpp',
  'model/serialize.cpp',
  'model/walk.cpp',
)
sources += files('os/posix/file.cpp', 'os/posix/mapping.cpp', 'os/posix/pending_file.cpp')
subdir('helper')
subdir('text')

public_headers = include_directories('../include')
private_headers = include_directories('.')

onnxwire_lib = library(
  'onnxwire',
  sources,
  include_directories: [public_headers, private_headers],
  dependencies: dependency('threads'),
  gnu_symbol_visibility: 'inlineshidden',
)

onnxwire_dep = declare_dependency(include_directories: public_headers, link_with: onnxwire_lib)

subdir('cli')
onnxwire_cli = executable('onnxwire', cli_sources, dependencies: onnxwire_dep, install: true)
