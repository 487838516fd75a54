unit_sources += files('helper_test.cpp')
