# fuzz/run sets the compiler and its instrumentation.
fuzz_headers = include_directories('.', '../tests')

executable(
  'make_seeds',
  'make_seeds.cpp',
  '../tests/support/random_wire.cpp',
  include_directories: fuzz_headers,
  dependencies: onnxwire_dep,
  cpp_args: '-O0',
)

fuzz_support = static_library(
  'fuzz_support',
  'mutator.cpp',
  '../tests/support/scratch.cpp',
  include_directories: fuzz_headers,
  dependencies: onnxwire_dep,
  cpp_args: '-fno-sanitize=all',
)

# libprotobuf's inline code must match the installed library, which is not instrumented.
reference_parser = declare_dependency(
  dependencies: libonnx_proto,
  link_with: static_library(
    'reference_parser',
    '../tests/reference/libprotobuf.cpp',
    include_directories: fuzz_headers,
    dependencies: libonnx_proto,
    cpp_args: ['-O0', '-DNDEBUG', '-fno-sanitize=all'],
  ),
)

foreach name : ['load', 'differential', 'text', 'external', 'edits']
  executable(
    name,
    [name + '.cpp', name == 'load' ? 'entry.cpp' : []],
    include_directories: fuzz_headers,
    dependencies: [onnxwire_dep, name == 'differential' ? reference_parser : []],
    link_with: fuzz_support,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
