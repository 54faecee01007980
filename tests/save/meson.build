test(
  'saves in C',
  executable('save_test', 'save_test.c', 'game.c', dependencies: engine_test_dep),
  suite: 'save',
  timeout: 120,
)

test(
  'quick load in C',
  executable('quick_load_test', 'quick_load_test.c', dependencies: engine_test_dep),
  suite: 'save',
)

if with_lua
  foreach name : ['properties', 'quick_load', 'reload', 'restore', 'samples', 'world']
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
