examples = {}
foreach name : ['build_convnet', 'edit_model']
  examples += {
    name: executable(
      name,
      name + '.cpp',
      dependencies: onnxwire_dep,
      override_options: ['optimization=0'],
    ),
  }
endforeach

if reference != ''
  examples += {
    'onnxruntime_zero_copy': executable(
      'onnxruntime_zero_copy',
      'onnxruntime_zero_copy.cpp',
      dependencies: [onnxwire_dep, onnxruntime],
      override_options: ['optimization=0'],
    ),
  }
endif

# tests/reference/test_examples.py checks what they write.
test('build_convnet', examples['build_convnet'], args: 'convnet.onnx', suite: 'examples')
test(
  'edit_model',
  examples['edit_model'],
  args: [files('sample.onnx'), 'edited.onnx'],
  suite: 'examples',
)

if get_option('c') and not meson.is_cross_build()
  add_languages('c', native: false)
  import_model = executable(
    'import_model',
    'import_model.c',
    c_args: ['-Wconversion', '-Wshadow', '-Wpedantic'],
    dependencies: onnxwire_dep,
    override_options: ['c_std=c99', 'optimization=0'],
  )
endif
