sources = files(
  'base/name_map.cpp',
  'base/sha1.cpp',
  'wire/packed.cpp',
  'wire/token.cpp',
  'message/copy.cpp',
  'message/decode_common.cpp',
  'message/decoder.cpp',
  'message/encode_common.cpp',
  'message/encode_numbers.cpp',
  'message/encoder.cpp',
  'message/equality.cpp',
  'message/merge_wire.cpp',
  'message/reflection.cpp',
  'message/slots.cpp',
  'tensor/convert.cpp',
  'tensor/raw_reader.cpp',
  'tensor/small_float.cpp',
  'tensor/sparse_tensor_view.cpp',
  'tensor/tensor_copy.cpp',
  'model/check/dependencies.cpp',
  'model/check/graphs.cpp',
  'model/check/model.cpp',
  'model/check/tensors.cpp',
  'model/diff.cpp',
  'model/initializer_index.cpp',
)
subdir('helper')
subdir('text')

# Every program that loads and saves links these, and spends little time in them. An optimised build
# compiles them for size, which halves them.
compact_sources = files(
  'base/bytes.cpp',
  'base/error.cpp',
  'base/escape.cpp',
  'base/strings.cpp',
  'os/memory.cpp',
  'os/paging.cpp',
  'os/pending_file.cpp',
  'message/arena.cpp',
  'message/decode.cpp',
  'message/message.cpp',
  'message/output.cpp',
  'message/schema.cpp',
  'message/storage.cpp',
  'tensor/data_source.cpp',
  'tensor/element_types.cpp',
  'tensor/external_data.cpp',
  'tensor/shape.cpp',
  'tensor/tensor_view.cpp',
  'model/destination.cpp',
  'model/input.cpp',
  'model/load.cpp',
  'model/planned_encoder.cpp',
  'model/recognize.cpp',
  'model/save.cpp',
  'model/save_plan.cpp',
  'model/serialize.cpp',
  'model/streaming.cpp',
  'model/walk.cpp',
)
# Last, so that in a unity build the system's macros reach nothing else.
if host_machine.system() == 'windows'
  compact_sources += files(
    'os/windows/file.cpp',
    'os/windows/mapping.cpp',
    'os/windows/pending_file.cpp',
    'os/windows/system.cpp',
  )
else
  compact_sources += files(
    'os/posix/file.cpp',
    'os/posix/mapping.cpp',
    'os/posix/pending_file.cpp',
  )
endif

public_headers = include_directories('../include')
private_headers = include_directories('.')
threads = dependency('threads')

# A parent project's standard may be older than ours.
cpp20 = ['cpp_std=c++20']
library_options = cpp20 + ['cpp_rtti=false'] + (get_option('exceptions') ? [] : ['cpp_eh=none'])
# The codec inlines by hand what matters, and -O3 only makes it larger.
for_speed = get_option('optimization') == '3' ? ['optimization=2'] : []
for_size = get_option('optimization') in ['2', '3'] ? ['optimization=s'] : []
# For size, g++ turns memcpy into one instruction that some processors are slow at.
keep_memcpy = cpp.get_supported_arguments('-mstringop-strategy=libcall')

# The two kinds are compiled apart, as only the shared one may mark its API for export.
arguments_by_kind = {
  'static': cpp.get_supported_arguments(
    '-ffunction-sections',
    '-fdata-sections',
    '-fno-align-jumps',
    '-fno-plt',
    '-fno-reorder-blocks-and-partition',  # Each cold part would need its own unwind table.
  ),
  'shared': ['-DONNXWIRE_BUILDING_SHARED'],
}
settings_by_kind = {}
foreach kind, arguments : arguments_by_kind
  settings = {
    'cpp_args': arguments,
    'dependencies': threads,
    'gnu_symbol_visibility': 'inlineshidden',
    'include_directories': [public_headers, private_headers],
  }
  compact = static_library(
    'compact_' + kind,
    compact_sources,
    kwargs: settings + {'cpp_args': arguments + keep_memcpy},
    override_options: library_options + for_size,
    pic: kind == 'shared' or get_option('b_staticpic'),
    build_by_default: false,
  )
  settings += {
    'sources': sources,
    'objects': compact.extract_all_objects(recursive: false),
    'override_options': library_options + for_speed,
  }
  settings_by_kind += {kind: settings}
endforeach

# Until 1.0, only releases with the same minor version can stand in for each other.
version_parts = meson.project_version().split('.')
abi_version = version_parts[0] + '.' + version_parts[1]

# The static library is always defined, because the unit tests reach past the API.
wants_static = get_option('default_library') != 'shared'
wants_shared = get_option('default_library') != 'static'
onnxwire_static = static_library(
  'onnxwire',
  kwargs: settings_by_kind['static'],
  build_by_default: wants_static,
  install: wants_static,
)
onnxwire_lib = onnxwire_static
if wants_shared
  exports = meson.current_source_dir() / 'package/exports.map'
  onnxwire_lib = shared_library(
    'onnxwire',
    kwargs: settings_by_kind['shared'],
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
