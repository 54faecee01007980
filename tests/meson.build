cmocka = dependency('cmocka', required: false, disabler: true)

if with_lua
  lua = find_program(lua_names)
  lua_runner = files('support/run.lua')
  source_root = meson.project_source_root()
  lua_env = environment()
  lua_env.set('LUA_PATH', '@0@/lua/?.lua;@0@/lua/?/init.lua;@0@/tests/?.lua;;'.format(source_root))
  lua_env.set('LUA_CPATH', meson.project_build_root() / 'lua' / '?.so')
  lua_env.set('TICKWOOD_SOURCE', source_root)
  lua_env.set('TICKWOOD_BUILD', meson.project_build_root())
  lua_env.set('TICKWOOD_LUA', lua.full_path())
  meson.add_devenv(lua_env)
endif

if get_option('fuzz')
  subdir('fuzz')
  subdir_done()
endif

subdir('engine')
subdir('expr')
subdir('hardening')
subdir('save')
subdir('release')
if with_lua
  subdir('binding')
  subdir('lua')
  subdir('files')
  subdir('tools')
  subdir('debugger')
  subdir('editor')
  subdir('love')
  subdir('compile')
  subdir('bench')
  subdir('routes')
endif
