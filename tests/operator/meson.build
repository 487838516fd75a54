unit_sources += files('operators_test.cpp')
