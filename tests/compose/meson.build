unit_sources += files('models_test.cpp')
