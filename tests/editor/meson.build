if not with_debugger or not jansson.found()
  subdir_done()
endif

foreach name : ['disk', 'files', 'game', 'tryout']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'editor',
    timeout: 120,
  )
endforeach

test(
  'document',
  node,
  args: files('document_test.js'),
  env: lua_env,
  depends: lua_targets,
  suite: 'editor',
  timeout: 120,
)
