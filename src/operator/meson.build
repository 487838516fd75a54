sources += files(
  'catalog.cpp',
  'domains.cpp',
  'input_roles.cpp',
  'operators.cpp',
  'packed_weights.cpp',
  'table.cpp',
  'types.cpp',
)
