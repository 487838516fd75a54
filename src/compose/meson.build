sources += files(
  'extract.cpp',
  'merge.cpp',
  'merge_parts.cpp',
  'partial_binding.cpp',
  'set_weights.cpp',
  'weight_names.cpp',
)
