# These test the installed package, in the Python that tests/run has prepared.
python_suites = {
  'python': ['safety', 'snapshots', 'onnx_suite', 'helpers', 'files', 'arrays', 'messages', 'graphs', 'graph_editor', 'passes', 'modules', 'package'],
  'tools': ['tools'],
  'pip': ['from_git'],
}
foreach suite, names : python_suites
  # Meson has malloc fill its blocks, so that memory which a tool only reserves would be counted.
  malloc = suite == 'tools' ? {'MALLOC_PERTURB_': '0'} : {}
  foreach name : names
    test(
      'python_' + name,
      find_program('sh'),
      args: ['-c', 'exec "$ONNXWIRE_PYTHON" -B "$0"', files('test_' + name + '.py')],
      env: {'ONNXWIRE_VERSION': meson.project_version()} + malloc,
      suite: suite,
      timeout: 900,
    )
  endforeach
endforeach
