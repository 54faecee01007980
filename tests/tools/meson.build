tools_targets = lua_targets
tools_tests = ['printable', 'history', 'lint', 'explain', 'monitor', 'draw', 'testing', 'complete']

if host_machine.system() != 'windows'
  tools_targets += shared_module(
    'pty',
    'pty.c',
    name_prefix: '',
    c_args: '-D_XOPEN_SOURCE=700',
    include_directories: include_directories('../../lua/binding'),
    dependencies: lua_headers,
  )
  tools_tests += ['command', 'coverage', 'fallbacks', 'new', 'repl', 'live']
endif

foreach name : tools_tests
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: tools_targets,
    suite: 'tools',
    timeout: 120,
  )
endforeach
