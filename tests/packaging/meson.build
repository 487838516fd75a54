# Uses onnxwire from outside the checkout. These make builds of their own, and so run only when
# asked for, with `--suite packaging`.
add_test_setup('plain', exclude_suites: ['packaging', 'passes', 'pip', 'python'], is_default: true)

packaging_env = {
  'ONNXWIRE_BUILD': meson.project_build_root(),
  'ONNXWIRE_VERSION': meson.project_version(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

foreach name : ['shared', 'fetch_content', 'single_file', 'headers', 'subproject', 'static', 'manual', 'layers', 'advice', 'protoc']
  test(
    name,
    find_program('python3'),
    args: files('test_' + name + '.py'),
    depends: [onnxwire_lib, onnxwire_static, onnxwire_cli, onnxwire_pb, onnxwire_protoc],
    env: packaging_env,
    suite: 'packaging',
    timeout: 900,
  )
endforeach
