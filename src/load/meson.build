sources += files(
  'input.cpp',
  'load.cpp',
  'load_stream.cpp',
  'recognize.cpp',
  'unchanged.cpp',
  'safetensors_header.cpp',
)
