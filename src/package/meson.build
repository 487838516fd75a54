# What an installation holds beside the library. It finds itself by relative paths, so it can move.
install_subdir(meson.project_source_root() / 'include/onnxwire', install_dir: get_option('includedir'))

# For a folder of the installation, the way back to the prefix.
way_up = {}
foreach folder : ['bindir', 'libdir', 'libexecdir']
  steps = ''
  foreach part : get_option(folder).split('/')
    steps += '../'
  endforeach
  way_up += {folder: get_option(folder).startswith('/') ? get_option('prefix') : steps}
endforeach

origin = host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN'
command_rpath = wants_shared ? origin / way_up['bindir'] / get_option('libdir') : ''

# It has protoc's name, so it goes in a folder of its own.
protoc_folder = get_option('libexecdir') / 'onnxwire'
protoc_rpath = origin / '..' / way_up['libexecdir'] / get_option('libdir')
onnxwire_protoc = executable(
  'protoc',
  'protoc/compare.cpp',
  'protoc/main.cpp',
  'protoc/proto_file.cpp',
  'protoc/request.cpp',
  dependencies: onnxwire_dep,
  override_options: cpp20 + ['optimization=0'],  # It runs for milliseconds.
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_dir: protoc_folder,
  install_tag: 'devel',
  install_rpath: wants_shared ? protoc_rpath : '',
)

fs = import('fs')
protoc_file = protoc_folder / fs.name(onnxwire_protoc.full_path())

pkgconfig = import('pkgconfig')
# A C compiler does not link C++'s own library by itself.
cpp_runtime = []
if get_option('c') and cpp.get_argument_syntax() == 'gcc'
  is_libcxx = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') != ''
  cpp_runtime = [is_libcxx ? '-lc++' : '-lstdc++', '-lm']
endif
pkgconfig.generate(
  onnxwire_lib,
  description: 'Reads and writes ONNX models, without protobuf',
  libraries: wants_shared ? [] : cpp_runtime,
  libraries_private: wants_shared ? cpp_runtime : [],
)
pkgconfig.generate(
  onnxwire_pb,
  description: 'Stands in for onnx.pb.h and libprotobuf',
  subdirs: 'onnxwire/pb',
  extra_cflags: pb_args,
  variables: {'protoc': '${prefix}' / protoc_file},
)

cmake_folder = get_option('libdir') / 'cmake/onnxwire'
cmake_values = {
  'version': meson.project_version(),
  'abi_version': abi_version,
  'includedir': way_up['libdir'] / get_option('includedir'),
  'protoc_file': way_up['libdir'] / protoc_file,
  'c_needs': wants_shared ? '' : ' '.join(cpp_runtime),
  'pb_definitions': ';'.join(pb_definitions),
  'pb_needs': wants_shared ? 'Threads::Threads' : 'onnxwire::onnxwire',
}
foreach key, library : {'library_file': onnxwire_lib, 'pb_file': onnxwire_pb}
  file = fs.name(library.full_path())
  if wants_shared and host_machine.system() == 'windows'
    file = cpp.get_argument_syntax() == 'msvc' ? library.name() + '.lib' : 'lib' + library.name() + '.dll.a'
  endif
  cmake_values += {key: file}
endforeach
foreach name : ['onnxwire-config.cmake', 'onnxwire-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: cmake_values,
    install_dir: cmake_folder,
  )
endforeach
install_subdir('protobuf', install_dir: cmake_folder)
