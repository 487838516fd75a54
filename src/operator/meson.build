sources += files(
  'catalog.cpp',
  'domains.cpp',
  'input_roles.cpp',
  'operators.cpp',
  'table.cpp',
  'types.cpp',
)
