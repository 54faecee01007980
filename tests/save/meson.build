if with_lua
  foreach name : ['reload']
    test(
      name,
      lua,
      args: [lua_runner, files(name + '_test.lua')],
      env: lua_env,
      depends: lua_targets,
      suite: 'save',
    )
  endforeach
endif
