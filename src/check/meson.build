sources += files(
  'attributes.cpp',
  'checkpoints.cpp',
  'declarations.cpp',
  'functions.cpp',
  'graphs.cpp',
  'imports.cpp',
  'model.cpp',
  'nodes.cpp',
  'sparse_indices.cpp',
  'tensors.cpp',
)
