# What an installation holds beside the library. It finds itself by relative paths, so it can move.
install_subdir(meson.project_source_root() / 'include/onnxwire', install_dir: get_option('includedir'))

import('pkgconfig').generate(
  onnxwire_lib,
  description: 'Reads and writes ONNX models, without protobuf',
)

# For a folder of the installation, the way back to the prefix.
way_up = {}
foreach folder : ['bindir', 'libdir']
  steps = ''
  foreach part : get_option(folder).split('/')
    steps += '../'
  endforeach
  way_up += {folder: get_option(folder).startswith('/') ? get_option('prefix') : steps}
endforeach

origin = host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN'
command_rpath = wants_shared ? origin / way_up['bindir'] / get_option('libdir') : ''

fs = import('fs')
library_file = fs.name(onnxwire_lib.full_path())
if wants_shared and host_machine.system() == 'windows'
  library_file = cpp.get_argument_syntax() == 'msvc' ? 'onnxwire.lib' : 'libonnxwire.dll.a'
endif
foreach name : ['onnxwire-config.cmake', 'onnxwire-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'version': meson.project_version(),
      'abi_version': abi_version,
      'includedir': way_up['libdir'] / get_option('includedir'),
      'library_file': library_file,
    },
    install_dir: get_option('libdir') / 'cmake/onnxwire',
  )
endforeach
