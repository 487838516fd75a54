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

# Apart from the rest, which a unity build would otherwise link together with it.
meter = static_library('meter', 'meter.cpp', cpp_args: '-fno-sanitize=all')

stand_in_transcripts = []
foreach namespace, flavour : {'onnx': [], 'onnx3': ['-DONNXWIRE_PB_PROTO3']}
  stand_in_transcripts += static_library(
    'transcript_' + namespace,
    '../tests/reference/transcript.cpp',
    include_directories: fuzz_headers,
    dependencies: onnxwire_pb_dep,
    cpp_args: ['-O0', '-DONNX_NAMESPACE=' + namespace, flavour],
  )
endforeach

# libprotobuf's inline code must match the installed library, which is not instrumented.
reference_parser = declare_dependency(
  dependencies: libonnx_proto,
  link_with: stand_in_transcripts + static_library(
    'reference_parser',
    '../tests/reference/libprotobuf.cpp',
    '../tests/reference/transcript.cpp',
    include_directories: fuzz_headers,
    dependencies: libonnx_proto,
    cpp_args: ['-O0', '-DNDEBUG', '-fno-sanitize=all'],
    override_options: 'unity=off',
  ),
)

# The functions whose calls meter.cpp counts.
metered = ['__asan_memcpy', '__asan_memmove', '__asan_memset', 'memcmp']
metered += '__sanitizer_cov_trace_switch'
foreach size : ['1', '2', '4', '8']
  metered += ['__sanitizer_cov_trace_cmp' + size, '__sanitizer_cov_trace_const_cmp' + size]
endforeach
meter_args = ['-Wl,--wrap=' + ',--wrap='.join(metered)]

# The system calls that faults.cpp can make fail.
faulty = ['rename', 'unlink', 'linkat', 'stat64', 'fsync', 'flock', 'fchmod', 'write', 'pread64']
faulty += ['opendir', 'realpath', 'open64', 'openat64']

random_edits = files(
  'passes_in_runtime.cpp',
  'random_graph.cpp',
  '../tests/support/meaning.cpp',
  '../tests/support/random_edits.cpp',
  '../tests/support/random_model.cpp',
)
extra_sources = {'edits': random_edits, 'load': 'entry.cpp', 'saving': 'faults.cpp'}
extra_dependencies = {'differential': reference_parser, 'edits': onnxruntime}
extra_link_args = {'cost': meter_args, 'saving': '-Wl,--wrap=' + ',--wrap='.join(faulty)}
fuzz_targets = ['load', 'differential', 'external', 'edits', 'cost', 'saving', 'shapes']
fuzz_targets += ['text', 'onnx_syntax', 'json', 'arrays']
foreach name : fuzz_targets
  executable(
    name,
    [name + '.cpp', extra_sources.get(name, [])],
    include_directories: fuzz_headers,
    dependencies: [onnxwire_dep, extra_dependencies.get(name, [])],
    link_with: [fuzz_support, name == 'cost' ? meter : []],
    link_args: ['-fsanitize=fuzzer', extra_link_args.get(name, [])],
  )
endforeach
