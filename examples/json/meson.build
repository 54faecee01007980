if with_lua and jansson.found()
  test(
    'miner in JSON',
    lua,
    args: [lua_runner, files('../../tests/files/example_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'examples',
  )
endif
