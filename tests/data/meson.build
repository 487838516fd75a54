unit_sources += files('external_data_test.cpp', 'large_file_test.cpp')
