# The stand-in for onnx.pb.h and libprotobuf. It reaches past the main library's API, so its shared
# form holds its own copy of what it needs.
pb_headers = include_directories('../../include/onnxwire/pb')
# It keeps RTTI, as users derive from its streams. The main library's objects have none to check.
pb_build_args = cpp.get_supported_arguments('-fno-sanitize=vptr')
pb_settings = {
  'sources': files(
    'coded_stream.cpp',
    'decoder.cpp',
    'descriptors.cpp',
    'document.cpp',
    'encoder.cpp',
    'equality.cpp',
    'errors.cpp',
    'file_handle.cpp',
    'json.cpp',
    'lists.cpp',
    'memory.cpp',
    'message.cpp',
    'parse.cpp',
    'parse_path.cpp',
    'reflection.cpp',
    'save.cpp',
    'serialize.cpp',
    'sources.cpp',
    'stream_decoder.cpp',
    'teardown.cpp',
    'text.cpp',
    'weight_view.cpp',
    'weights.cpp',
  ),
  'dependencies': threads,
  'include_directories': [public_headers, private_headers],
  'link_with': onnxwire_static,
  'override_options': library_options,
}

onnxwire_pb_static = static_library(
  'onnxwire-pb',
  kwargs: pb_settings,
  cpp_args: pb_build_args + cpp.get_supported_arguments('-ffunction-sections', '-fdata-sections'),
  build_by_default: wants_static,
  install: wants_static,
)
onnxwire_pb = onnxwire_pb_static
if wants_shared
  pb_exports = meson.current_source_dir() / 'exports.map'
  onnxwire_pb = shared_library(
    'onnxwire-pb',
    kwargs: pb_settings,
    cpp_args: pb_build_args,
    link_args: cpp.get_supported_link_arguments('-Wl,--version-script=' + pb_exports),
    link_depends: pb_exports,
    version: meson.project_version(),
    soversion: abi_version,
    install: true,
  )
endif

# onnxwire_pb/forward.h says why these are renamed.
pb_definitions = import('fs').read('../package/protobuf/definitions.txt').split()
pb_args = []
foreach definition : pb_definitions
  pb_args += '-D' + definition
endforeach
onnxwire_pb_dep = declare_dependency(
  compile_args: pb_args,
  include_directories: pb_headers,
  link_with: onnxwire_pb,
)
meson.override_dependency('onnxwire-pb', onnxwire_pb_dep)
