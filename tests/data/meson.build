unit_sources += files('external_data_test.cpp')
