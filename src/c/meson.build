if get_option('c') or get_option('python')
  sources += files('dlpack.cpp')
endif
if get_option('c')
  sources += files(
    'call.cpp',
    'documents.cpp',
    'fields.cpp',
    'graphs.cpp',
    'reports.cpp',
    'tensors.cpp',
  )
endif
