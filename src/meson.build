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
subdir('helper')
subdir('text')

# Last, so that in a unity build the system's macros reach nothing else.
if host_machine.system() == 'windows'
  sources += files(
    'os/windows/file.cpp',
    'os/windows/mapping.cpp',
    'os/windows/pending_file.cpp',
    'os/windows/system.cpp',
  )
else
  sources += files('os/posix/file.cpp', 'os/posix/mapping.cpp', 'os/posix/pending_file.cpp')
endif

public_headers = include_directories('../include')
private_headers = include_directories('.')
threads = dependency('threads')

# A parent project's standard may be older than ours.
cpp20 = ['cpp_std=c++20']
library_settings = {
  'sources': sources,
  'include_directories': [public_headers, private_headers],
  'dependencies': threads,
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': cpp20 + (get_option('exceptions') ? [] : ['cpp_eh=none', 'cpp_rtti=false']),
}

# The two kinds are compiled apart, as only the shared one may mark its API for export. The static
# one is always defined, because the unit tests reach past the API.
wants_static = get_option('default_library') != 'shared'
wants_shared = get_option('default_library') != 'static'
onnxwire_static = static_library(
  'onnxwire',
  kwargs: library_settings,
  cpp_args: cpp.get_supported_arguments('-ffunction-sections', '-fdata-sections'),
  build_by_default: wants_static,
  install: wants_static,
)
onnxwire_lib = onnxwire_static
if wants_shared
  exports = meson.current_source_dir() / 'package/exports.map'
  onnxwire_lib = shared_library(
    'onnxwire',
    kwargs: library_settings,
    cpp_args: '-DONNXWIRE_BUILDING_SHARED',
    link_args: cpp.get_supported_link_arguments('-Wl,--version-script=' + exports),
    link_depends: exports,
    version: meson.project_version(),
    soversion: abi_version,
    install: true,
  )
endif

onnxwire_dep = declare_dependency(include_directories: public_headers, link_with: onnxwire_lib)
onnxwire_static_dep = declare_dependency(
  include_directories: public_headers,
  link_with: onnxwire_static,
)
meson.override_dependency('onnxwire', onnxwire_dep)

subdir('package')
subdir('cli')

onnxwire_cli = executable(
  'onnxwire',
  cli_sources,
  dependencies: onnxwire_dep,
  override_options: cpp20,
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_rpath: command_rpath,
)
