if get_option('c')
  unit_sources += files('c_fields_test.cpp', 'c_models_test.cpp', 'c_tensors_test.cpp')
endif

if is_variable('import_model')
  test(
    'c_importer',
    find_program('python3'),
    args: files('test_importer.py'),
    depends: [import_model, onnxwire_cli],
    env: {
      'ONNXWIRE_COMMAND': onnxwire_cli.full_path(),
      'ONNXWIRE_IMPORTER': import_model.full_path(),
    },
    timeout: 120,
  )
endif
