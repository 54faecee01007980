foreach name : ['board', 'code', 'expression', 'hidden_jit', 'properties']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'compile',
    timeout: 240,
  )
endforeach
