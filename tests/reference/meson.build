# Comparisons with onnx, libprotobuf and ONNX Runtime.
reference_env = {
  'ONNXWIRE_BUILD': meson.project_build_root(),
  'ONNXWIRE_REFERENCE': reference,
  'PYTHONDONTWRITEBYTECODE': '1',
}
reference_python = find_program(reference / 'onnx/bin/python')

codec_test = executable(
  'codec',
  'codec_test.cpp',
  'libprotobuf.cpp',
  dependencies: [test_support, libonnx_proto],
  override_options: unoptimised + ['unity=off'],  # The two libraries have the same names.
)
test('codec', codec_test, suite: 'reference', timeout: 600)

dlpack_test = executable(
  'dlpack',
  'dlpack_test.cpp',
  cpp_args: '-isystem' + reference / 'bindings/include',
  dependencies: test_support,
  override_options: unoptimised,
)
test('dlpack', dlpack_test, suite: 'reference')

corpus_driver = executable('corpus_driver', 'corpus_driver.cpp', dependencies: onnxwire_dep)

# Each is a unittest script, with the programs that it runs.
reference_scripts = {
  'check': [onnxwire_cli],
  'conversions': [corpus_driver],
  'corpus': [corpus_driver],
  'edits': [onnxwire_cli],
  'formats': [onnxwire_cli],
  'onnx_syntax': [onnxwire_cli],
  'protoc': [onnxwire_protoc],
  'repack': [onnxwire_cli],
  'schema': [corpus_driver],
  'storage': [onnxwire_cli],
  'text': [onnxwire_cli],
}

helpers_driver = executable(
  'helpers_driver',
  'helpers_driver.cpp',
  dependencies: onnxwire_dep,
  override_options: unoptimised,
)
reference_scripts += {
  'helpers': [helpers_driver],
  'examples': [
    examples['build_convnet'],
    examples['edit_model'],
    examples['onnxruntime_zero_copy'],
    onnxwire_cli,
  ],
}

shapes_driver = executable(
  'shapes_driver',
  'shapes_driver.cpp',
  dependencies: onnxwire_dep,
  override_options: unoptimised,
)
reference_scripts += {
  'runtime_operators': [shapes_driver],
  'signatures': [shapes_driver],
  'shapes': [shapes_driver, onnxwire_cli],
}

subdir('drop_in')

# One source against each kind of class, all in one program.
transcript_builds = {
  'protobuf': [libonnx_proto, []],
  'stand_in': [onnxwire_pb_dep, ['-DONNX_NAMESPACE=onnx']],
  'stand_in_proto3': [onnxwire_pb_dep, ['-DONNX_NAMESPACE=onnx3', '-DONNXWIRE_PB_PROTO3']],
}
transcripts = []
foreach name, build : transcript_builds
  transcripts += static_library(
    'transcript_' + name,
    'transcript.cpp',
    cpp_args: build[1],
    include_directories: test_headers,
    dependencies: build[0],
    override_options: unoptimised,
  )
endforeach
reference_scripts += {'no_clash': transcripts + onnxwire_pb_static}

# The stand-in's own tests of meaning run here on libprotobuf, so what they expect is what it does.
test(
  'stand_in_beside_protobuf',
  executable(
    'stand_in_beside_protobuf',
    'stand_in_test.cpp',
    '../pb/semantics_test.cpp',
    cpp_args: '-DNDEBUG',
    link_with: transcripts,
    link_args: '-labsl_status',
    dependencies: [test_support, libonnx_proto],
    override_options: unoptimised,
  ),
  suite: 'reference',
  timeout: 600,
)

# These need onnx and ONNX Runtime in one Python. The second takes every model, and is slow.
foreach suite, share : {'reference': '8', 'passes': '1'}
  test(
    'passes_' + share,
    find_program(reference / 'tools/bin/python'),
    args: files('test_passes.py'),
    depends: onnxwire_cli,
    env: reference_env + {'ONNXWIRE_EVERY': share},
    suite: suite,
    timeout: 1800,
  )
endforeach

foreach name, programs : reference_scripts
  test(
    name,
    reference_python,
    args: files('test_' + name + '.py'),
    depends: programs,
    env: reference_env,
    suite: 'reference',
    timeout: 600,
  )
endforeach
