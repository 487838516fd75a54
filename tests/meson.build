catch = dependency('catch2-with-main', version: '>=3', required: false, include_type: 'system')
catch_args = ['-DONNXWIRE_CATCH2_V3']
if not catch.found()
  catch = dependency('catch2', version: '>=2.13', include_type: 'system')
  catch_args = []
endif

# Optimising Catch2's macros takes far longer than it saves.
unoptimised = ['optimization=0']
test_headers = include_directories('.')

test_support = declare_dependency(
  compile_args: catch_args,
  include_directories: test_headers,
  dependencies: [catch, onnxwire_static_dep, threads],
  link_whole: static_library(
    'test_support',
    'support/main.cpp',
    'support/meaning.cpp',
    'support/random_edits.cpp',
    'support/random_model.cpp',
    'support/random_wire.cpp',
    'support/scratch.cpp',
    cpp_args: catch_args,
    include_directories: [test_headers, public_headers],
    dependencies: catch,
    override_options: unoptimised,
  ),
)

unit_sources = []
foreach layer : layers
  subdir(layer)
endforeach
subdir('failure')
unit_sources += platform_unit_sources  # Last, for the sake of unity builds.

unit = executable(
  'unit',
  unit_sources,
  cpp_args: [
    get_option('exceptions') ? [] : '-DONNXWIRE_BUILT_WITHOUT_EXCEPTIONS',
    # It makes objects of the library's private classes, which have no RTTI to check.
    cpp.get_supported_arguments('-fno-sanitize=vptr'),
  ],
  include_directories: private_headers,
  dependencies: test_support,
  override_options: unoptimised + ['unity=on'],  # Most of a file's time goes into its headers.
)
test('unit', unit, timeout: 600)
subdir('pb')

if host_machine.system() == 'linux' and not meson.is_cross_build()
  subdir('cli')
endif
if host_machine.system() == 'darwin' and meson.is_cross_build()
  # It cannot run here. These are the first bytes of a Mach-O program for 64-bit ARM.
  is_program = 'import sys; assert open(sys.argv[1], "rb").read(8).hex() == "cffaedfe0c000001"'
  test('built_for_macos', find_program('python3'), args: ['-c', is_program, onnxwire_cli.full_path()])
endif
if reference != ''
  subdir('reference')
endif
if get_option('libonnx')
  subdir('onnx')
endif
subdir('packaging')
subdir('python')
