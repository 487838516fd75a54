sources += files(
  'file.cpp',
  'file_keys.cpp',
  'file_stamp.cpp',
  'memory.cpp',
  'paging.cpp',
  'path.cpp',
  'pending_file.cpp',
  'privacy.cpp',
  'spool.cpp',
)

if host_machine.system() == 'windows'
  platform_sources = files(
    'windows/descriptor.cpp',
    'windows/file.cpp',
    'windows/folder.cpp',
    'windows/mapping.cpp',
    'windows/pending_file.cpp',
    'windows/scratch_file.cpp',
    'windows/system.cpp',
  )
else
  platform_sources = files(
    'posix/descriptor.cpp',
    'posix/file.cpp',
    'posix/file_watch.cpp',
    'posix/folder.cpp',
    'posix/mapping.cpp',
    'posix/pending_file.cpp',
    'posix/permissions.cpp',
    'posix/scratch_file.cpp',
    'posix/write_in_place.cpp',
  )
endif
