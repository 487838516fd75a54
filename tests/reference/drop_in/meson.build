# The same importer and exporter, built on each library.
drop_in_programs = []
foreach library, dependency : {'libonnx': libonnx_proto, 'onnxwire': onnxwire_dep}
  foreach program : ['importer', 'exporter']
    drop_in_programs += executable(
      program + '_' + library,
      program + '.cpp',
      cpp_args: '-DUSE_' + library.to_upper(),
      dependencies: dependency,
      override_options: unoptimised,
    )
  endforeach
endforeach

drop_in_programs += executable(
  'side_by_side',
  'side_by_side.cpp',
  dependencies: [libonnx_proto, onnxwire_dep],
  override_options: unoptimised,
)
reference_scripts += {'drop_in': drop_in_programs}
