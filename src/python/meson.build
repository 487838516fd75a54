# The Python package. pip builds it, by pyproject.toml, into a wheel with the command.
python = import('python').find_installation(pure: false)
nanobind_folder = run_command(
  python,
  ['-c', 'import nanobind; print(nanobind.__path__[0])'],
  check: true,
).stdout().strip()
nanobind_headers = declare_dependency(
  # As flags, since Meson refuses an absolute folder within the sources, such as one in .venv.
  compile_args: [
    '-isystem' + nanobind_folder / 'include',
    '-isystem' + nanobind_folder / 'ext/robin_map/include',
    '-DNB_COMPACT_ASSERTIONS',
  ],
  dependencies: python.dependency(include_type: 'system'),
)
nanobind = static_library(
  'nanobind',
  nanobind_folder / 'src/nb_combined.cpp',
  cpp_args: cpp.get_supported_arguments('-fno-strict-aliasing', '-w'),
  dependencies: nanobind_headers,
  gnu_symbol_visibility: 'hidden',
)

python_module = python.extension_module(
  '_core',
  'edits.cpp',
  'errors.cpp',
  'files.cpp',
  'graph_editor.cpp',
  'graphs.cpp',
  'lists.cpp',
  'long_call.cpp',
  'messages.cpp',
  'module.cpp',
  'new_weights.cpp',
  'operators.cpp',
  'owned_file.cpp',
  'place.cpp',
  'private_copy.cpp',
  'read_lease.cpp',
  'schema.cpp',
  'snapshots.cpp',
  'tensors.cpp',
  'tree.cpp',
  'values.cpp',
  dependencies: [onnxwire_static_dep, nanobind_headers, threads],
  link_with: nanobind,
  link_args: cpp.get_supported_link_arguments('-Wl,--gc-sections', '-Wl,--exclude-libs,ALL'),
  override_options: cpp20,
  install: true,
  subdir: 'onnxwire',
)
install_subdir(
  'onnxwire',
  exclude_directories: '__pycache__',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
)
alias_target('wheel', python_module, onnxwire_cli)
