# The library's layers. Each uses only those before it.
layers = [
  'base',
  'wire',
  'os',
  'message',
  'decode',
  'encode',
  'data',
  'tensor',
  'load',
  'save',
  'helper',
  'operator',
  'graph',
  'shape',
  'check',
  'diff',
  'pass',
  'compose',
  'format',
  'c',
]
sources = []
foreach layer : layers
  subdir(layer)
endforeach
sources += platform_sources  # Last, so that in a unity build the system's macros reach nothing else.

public_headers = include_directories('../include')
private_headers = include_directories('.')
# The library starts no thread. In WebAssembly, linking to them would make every program need them.
threads = host_machine.system() == 'emscripten' ? [] : dependency('threads')

# A parent project's standard may be older than ours.
cpp20 = ['cpp_std=c++20']
library_options = cpp20 + (get_option('exceptions') ? [] : ['cpp_eh=none'])
# The codec inlines by hand what matters, and -O3 only makes it larger.
library_options += get_option('optimization') == '3' ? ['optimization=2'] : []
library_settings = {
  'sources': sources,
  'dependencies': threads,
  'gnu_symbol_visibility': 'inlineshidden',
  'include_directories': [public_headers, private_headers],
  'override_options': library_options + ['cpp_rtti=false'],
}

# Until 1.0, only releases with the same minor version can stand in for each other.
version_parts = meson.project_version().split('.')
abi_version = version_parts[0] + '.' + version_parts[1]

# The static library is always defined, because the unit tests reach past the API.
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
    cpp_args: '-DONNXWIRE_BUILDING_SHARED',  # Only it may mark the API for export.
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

subdir('pb')  # A library of its own, after all the layers.
subdir('package')
subdir('cli')

onnxwire_cli = executable(
  'onnxwire',
  cli_sources,
  dependencies: onnxwire_dep,
  override_options: cpp20 + ['unity=on'],
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_rpath: command_rpath,
)

if get_option('python')
  subdir('python')
endif
