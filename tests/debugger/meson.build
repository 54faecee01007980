if not with_debugger or not jansson.found()
  subdir_done()
endif

# These tests talk to the server through LuaSocket, which is on Lua's default path.
debugger_env = lua_env
debugger_env.append('LUA_CPATH', ';', separator: ';')
with_socket = run_command(lua, '-e', 'require "socket"', check: false).returncode() == 0
if not with_socket
  warning('Leaving out the tests of the debugger\'s server, which need LuaSocket.')
endif

foreach name : with_socket ? ['literal', 'server', 'session', 'control', 'breakpoints', 'crowd'] : ['literal']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: debugger_env,
    depends: lua_targets,
    suite: 'debugger',
    timeout: 120,
  )
endforeach

benchmark(
  'debugger',
  lua,
  args: files('bench.lua'),
  env: debugger_env,
  depends: lua_targets,
  suite: 'bench',
  timeout: 600,
)

foreach name : ['recording', 'sigpipe']
  test(
    name,
    node,
    args: files(name + '_test.js'),
    env: lua_env,
    depends: lua_targets,
    suite: 'debugger',
    timeout: 120,
  )
endforeach

chromium = find_program('chromium', 'chromium-browser', required: false)
if chromium.found()
  test_packages = meson.current_build_dir() / 'packages'
  fetched = run_command(npm_install, files('package-lock.json'), test_packages, check: false)
  if fetched.returncode() != 0
    warning('npm could not fetch Playwright, so the browser test will fail:\n' + fetched.stderr())
  endif
  foreach name : ['browser', 'page']
    test(
      name,
      node,
      args: [files(name + '_test.js'), test_packages, chromium.full_path()],
      env: lua_env,
      depends: lua_targets,
      suite: ['debugger', 'browser'],
      is_parallel: false,
      timeout: 600,
    )
  endforeach
endif
