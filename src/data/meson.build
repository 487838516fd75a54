sources += files(
  'data_source.cpp',
  'hidden_data.cpp',
  'location.cpp',
  'read_data.cpp',
  'replaced_data.cpp',
  'skim.cpp',
  'skim_text.cpp',
)
