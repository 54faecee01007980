foreach name : ['arithmetic', 'long_run', 'soak', 'starve']
  test(
    name + ' in C',
    executable(name + '_test', name + '_test.c', dependencies: engine_test_dep),
    suite: name == 'long_run' ? ['hardening', 'determinism'] : 'hardening',
    timeout: 120,
  )
endforeach

if with_lua
  failing_allocator = shared_module('allocator', 'allocator.c', name_prefix: '', dependencies: lua_headers)
  foreach name : ['soak', 'starve', 'stress']
    test(
      name + ' in Lua',
      lua,
      args: [lua_runner, files(name + '_test.lua')],
      env: lua_env,
      depends: [lua_targets, failing_allocator],
      suite: 'hardening',
      timeout: 180,
    )
  endforeach
endif
