foreach name : ['closing', 'errors', 'gc', 'host', 'metamethods', 'reentry', 'relay', 'values']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'binding',
  )
endforeach

other_lua = find_program(luajit ? 'lua5.4' : 'luajit', required: false)
if other_lua.found() and host_machine.system() == 'linux'
  test(
    'other Lua',
    other_lua,
    args: [lua_runner, files('other_lua_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'binding',
  )
endif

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
