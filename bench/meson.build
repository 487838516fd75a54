add_languages('c', native: false)

# upb's tables are generated from the reference package's schema.
schema_root = reference / 'onnx/lib/python3.11/site-packages'
upb_sources = custom_target(
  output: ['onnx-ml.upb.h', 'onnx-ml.upb_minitable.h', 'onnx-ml.upb_minitable.c'],
  command: [
    reference / 'onnx/bin/protoc',
    '--proto_path=' + schema_root / 'onnx',
    '--upb_out=@OUTDIR@',
    '--upb_minitable_out=@OUTDIR@',
    'onnx-ml.proto',
  ],
  env: {'PATH': reference / 'onnx/bin'},
)

# Their headers do not pass our warnings.
peers = static_library(
  'peers',
  'with_classes.cpp',
  'with_protobuf.cpp',
  'with_upb.cpp',
  upb_sources,
  c_args: ['-DNDEBUG', '-w'],
  cpp_args: ['-DNDEBUG', '-w'],
  dependencies: libonnx_proto,
)

stand_in = static_library('stand_in', 'with_classes.cpp', dependencies: onnxwire_pb_dep)

executable(
  'bench',
  'awkward.cpp',
  'compare.cpp',
  'convert.cpp',
  'edit.cpp',
  'floor.cpp',
  'formats.cpp',
  'large_files.cpp',
  'main.cpp',
  'measure.cpp',
  'passes.cpp',
  'programs.cpp',
  'python_package.cpp',
  'real_models.cpp',
  'rewrites.cpp',
  'saves.cpp',
  'shapes.cpp',
  'stand_in.cpp',
  'table.cpp',
  'with_onnxwire.cpp',
  'workloads.cpp',
  include_directories: '../tests',
  dependencies: [onnxwire_dep, libonnx_proto],
  link_with: [peers, stand_in],
  link_args: ['-lupb', '-lutf8_range', '-labsl_status'],
)
