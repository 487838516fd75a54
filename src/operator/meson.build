sources += files(
  'catalog.cpp',
  'domains.cpp',
  'input_roles.cpp',
  'operators.cpp',
  'opset_changes.cpp',
  'packed_weights.cpp',
  'table.cpp',
  'types.cpp',
)
