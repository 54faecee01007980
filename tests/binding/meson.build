foreach name : ['closing', 'errors', 'gc', 'host', 'metamethods', 'locked', 'reentry', 'jumps', 'values']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'binding',
  )
endforeach

foreach name, version : {'lua5.1': '5.1', 'lua5.3': '5.3', 'lua5.4': '5.4', 'luajit': '5.1'}
  other_lua = find_program(name, required: false)
  if version != lua_version and other_lua.found() and host_machine.system() == 'linux'
    test(
      'refused by ' + name,
      other_lua,
      args: [lua_runner, files('other_lua_test.lua')],
      env: lua_env,
      depends: lua_targets,
      suite: 'binding',
    )
  endif
endforeach

test(
  'embed',
  executable(
    'embed_test',
    'embed_test.c',
    binding_sources,
    include_directories: include_directories('../../lua/binding'),
    dependencies: [tickwood_dep, lua_dep, cmocka],
  ),
  env: lua_env,
  suite: 'binding',
  timeout: 120,
)
