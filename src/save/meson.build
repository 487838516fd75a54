sources += files(
  'destination.cpp',
  'plan.cpp',
  'planned_encoder.cpp',
  'save.cpp',
  'serialize.cpp',
  'streaming.cpp',
)
