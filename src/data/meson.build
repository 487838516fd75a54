sources += files(
  'data_source.cpp',
  'hidden_data.cpp',
  'location.cpp',
  'skim.cpp',
  'skim_text.cpp',
)
