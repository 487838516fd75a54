# ONNX's own C++ library and tests, unedited from the reference package, on the stand-in. This
# folder is named so that a header which is generated into it is found as onnx/onnx-ml.pb.h.
reference_python = find_program(reference / 'onnx/bin/python')
site_packages = reference / 'onnx/lib/python3.11/site-packages'
onnx_folder = site_packages / 'onnx'

onnx_sources = []
onnx_test_sources = []
foreach path : run_command('find', onnx_folder, '-name', '*.cc', check: true).stdout().strip().split('\n')
  if path.startswith(onnx_folder / 'test/cpp')
    onnx_test_sources += path
  elif not path.startswith(onnx_folder / 'test') and not path.endswith('cpp2py_export.cc')
    onnx_sources += path
  endif
endforeach

onnx_headers = []
foreach name : ['onnx-ml', 'onnx-operators-ml', 'onnx-data']
  onnx_headers += custom_target(
    input: onnx_folder / name + '.proto',
    output: name + '.pb.h',
    command: [onnxwire_protoc, '-I', site_packages, '--cpp_out=@OUTDIR@/..', '@INPUT@'],
  )
endforeach

# The stand-in's own flag, which includes a header first, would turn off the precompiled one.
onnx_settings = {
  'include_directories': test_headers,
  'dependencies': [
    onnxwire_pb_dep.partial_dependency(includes: true, links: true),
    declare_dependency(
      sources: onnx_headers,
      compile_args: ['-isystem' + site_packages, '-DONNX_ML', '-DONNX_NAMESPACE=onnx'],
    ),
    dependency('gtest'),
  ],
}
unedited_settings = onnx_settings + {
  'cpp_args': '-w',
  'override_options': ['cpp_std=c++17', 'unity=off'],
}

libonnx = static_library(
  'onnx',
  onnx_sources,
  cpp_pch: 'pch/library.hpp',
  kwargs: unedited_settings,
)
onnx_tests = executable(
  'onnx_tests',
  onnx_test_sources,
  cpp_pch: 'pch/tests.hpp',
  link_with: libonnx,
  kwargs: unedited_settings,
)
convert_version = executable(
  'convert_version',
  '../../docs/examples/convert_version.cpp',
  link_with: libonnx,
  kwargs: onnx_settings,
)
alias_target('libonnx', onnx_tests, convert_version)

test('onnx_tests', onnx_tests, suite: 'libonnx', timeout: 900)
test(
  'convert_version',
  reference_python,
  args: files('test_convert_version.py'),
  depends: convert_version,
  env: {'CONVERT_VERSION': convert_version.full_path()},
  suite: 'libonnx',
  timeout: 900,
)
