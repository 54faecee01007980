if jansson.found() and expat.found()
  foreach name : ['codecs']
    test(name, lua, args: [lua_runner, files(name + '_test.lua')], env: lua_env, depends: lua_targets, suite: 'files')
  endforeach
endif
