platform_unit_sources = host_machine.system() == 'windows' ? files('windows_test.cpp') : []
unit_sources += files('file_stamp_test.cpp', 'paging_test.cpp')
