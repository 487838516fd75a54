sources += files(
  'catalog.cpp',
  'input_roles.cpp',
  'operators.cpp',
  'table.cpp',
  'types.cpp',
)
