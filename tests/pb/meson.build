# The stand-in for onnx.pb.h. Its include path must reach no other test.
test(
  'stand_in',
  executable(
    'stand_in',
    'files_test.cpp',
    'semantics_test.cpp',
    cpp_args: get_option('exceptions') ? [] : '-DONNXWIRE_BUILT_WITHOUT_EXCEPTIONS',
    dependencies: [onnxwire_pb_dep, test_support],
    override_options: unoptimised,
  ),
  timeout: 300,
)

if can_fail_malloc
  test(
    'stand_in_out_of_memory',
    executable(
      'stand_in_out_of_memory',
      '../failure/failing_malloc.cpp',
      'out_of_memory.cpp',
      dependencies: [onnxwire_pb_dep, test_support],
      override_options: unoptimised + ['unity=off'],
    ),
    timeout: 300,
  )
endif

dialects = {
  '11': ['onnx', []],
  '14': ['onnx', ['-DONNXWIRE_PB_PROTO3']],
  '17': ['onnx_torch', []],
  '20': ['mine', ['-DONNXWIRE_PB_PROTO3']],
}
foreach standard, dialect : dialects
  package = dialect[0]
  defines = dialect[1] + [f'-DONNX_NAMESPACE=@package@', f'-DEXPECTED_PACKAGE="@package@"']
  test(
    'stand_in_cpp' + standard,
    executable(
      'stand_in_cpp' + standard,
      'dialects.cpp',
      cpp_args: defines,
      dependencies: onnxwire_pb_dep,
      override_options: unoptimised + ['cpp_std=c++' + standard],
    ),
  )
endforeach
