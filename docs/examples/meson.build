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

# tests/reference/test_examples.py checks what they write.
test('build_convnet', examples['build_convnet'], args: 'convnet.onnx', suite: 'examples')
test(
  'edit_model',
  examples['edit_model'],
  args: [files('sample.onnx'), 'edited.onnx'],
  suite: 'examples',
)
