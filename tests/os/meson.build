platform_unit_sources = host_machine.system() == 'windows' ? files('windows_test.cpp') : []
