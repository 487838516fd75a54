# These run the command as a user would. They need Linux, strace, setfacl and Python.
foreach name : [
  'checkpoints',
  'deploying',
  'editing',
  'file_systems',
  'formats',
  'interrupted',
  'private_files',
  'reading',
  'shapes',
  'sharing',
  'syntax_and_drawing',
  'writing',
]
  test(
    'cli_' + name,
    find_program('python3'),
    args: files('test_' + name + '.py'),
    depends: onnxwire_cli,
    env: {
      'ONNXWIRE_COMMAND': onnxwire_cli.full_path(),
      'ONNXWIRE_COMPILE_ARGUMENTS': ' '.join(get_option('cpp_args')),
      'ONNXWIRE_SANITIZERS': get_option('b_sanitize'),
      'PYTHONDONTWRITEBYTECODE': '1',
    },
    timeout: 300,
  )
endforeach
