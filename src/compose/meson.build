sources += files(
  'base_matching.cpp',
  'extract.cpp',
  'merge.cpp',
  'merge_parts.cpp',
  'merge_versions.cpp',
  'partial_binding.cpp',
  'set_weights.cpp',
  'weight_names.cpp',
)
