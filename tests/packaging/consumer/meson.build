# The project's standard is older than onnxwire's on purpose.
project('consumer', 'cpp', default_options: ['cpp_std=c++17'])

executable(
  'consumer',
  'main.cpp',
  dependencies: dependency('onnxwire'),
  override_options: ['cpp_std=c++20'],
)

executable(
  'importer',
  '../importer/main.cpp',
  dependencies: dependency('onnxwire-pb'),
  override_options: ['cpp_std=c++11'],
)
