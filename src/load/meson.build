sources += files(
  'input.cpp',
  'load.cpp',
  'load_stream.cpp',
  'recognize.cpp',
  'safetensors_header.cpp',
  'unchanged.cpp',
)
