if with_lua
  foreach name : ['properties', 'reload', 'restore', 'world']
    test(
      name,
      lua,
      args: [lua_runner, files(name + '_test.lua')],
      env: lua_env,
      depends: lua_targets,
      suite: 'save',
      timeout: 120,
    )
  endforeach
endif
