project(
  'onnxwire',
  'cpp',
  version: '0.2.0',
  meson_version: '>=1.0.0',
  default_options: [
    'cpp_std=c++20',
    'buildtype=release',
    'default_library=static',
    'unity_size=10',
    'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  cpp.get_supported_arguments('-Wconversion', '-Wshadow', '-Wpedantic'),
  language: 'cpp',
)

subdir('src')

# Only comparisons and benchmarks use these, never the library.
reference = get_option('reference')
if reference != ''
  runtime = reference / 'runtime-cpp'
  onnxruntime = declare_dependency(
    compile_args: '-isystem' + runtime / 'include/onnxruntime/core/session',
    link_args: ['-L' + runtime / 'lib', '-Wl,-rpath,' + runtime / 'lib', '-lonnxruntime'],
  )
  reference_lib = reference / 'onnx/lib'
  libonnx_proto = declare_dependency(
    compile_args: [
      '-isystem' + reference / 'onnx/include',
      '-include' + meson.project_source_root() / 'tests/reference/source_location.hpp',
      '-DONNX_ML',
      '-DONNX_NAMESPACE=onnx',
    ],
    link_args: [
      '-L' + reference_lib,
      '-Wl,-rpath,' + reference_lib,
      '-lonnx_proto',
      '-lprotobuf',
      '-labsl_log_internal_check_op',
      '-labsl_log_internal_message',
      '-labsl_log_internal_nullguard',
      '-labsl_raw_hash_set',
      '-labsl_raw_logging_internal',
    ],
  )
endif

if get_option('tests')
  subdir('docs/examples')
  subdir('tests')
endif
if get_option('fuzz')
  subdir('fuzz')
endif
if get_option('bench')
  subdir('bench')
endif
