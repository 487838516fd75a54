sources += files(
  'graphs.cpp',
  'model.cpp',
  'tensors.cpp',
)
