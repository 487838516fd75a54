# Uses onnxwire from outside the checkout. These make builds of their own, and so run only when
# asked for, by their suite.
add_test_setup(
  'plain',
  exclude_suites: ['embedding', 'packaging', 'passes', 'pip', 'python', 'tools'],
  is_default: true,
)

packaging_env = {
  'ONNXWIRE_BUILD': meson.project_build_root(),
  'ONNXWIRE_VERSION': meson.project_version(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

# Each test of the second suite builds the whole library once more.
packaging_suites = {
  'packaging': ['headers', 'static', 'manual', 'layers', 'advice', 'protoc', 'other_schemas'],
  'embedding': ['shared', 'single_file', 'fetch_content', 'subproject'],
}
foreach suite, names : packaging_suites
  foreach name : names
    test(
      name,
      find_program('python3'),
      args: files('test_' + name + '.py'),
      depends: [onnxwire_lib, onnxwire_static, onnxwire_cli, onnxwire_pb, onnxwire_protoc],
      env: packaging_env,
      suite: suite,
      timeout: 900,
    )
  endforeach
endforeach
