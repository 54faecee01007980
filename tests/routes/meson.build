route_tools = {
  'install': ['cmake', 'git', 'npm', 'lua5.4', 'luajit', 'pkg-config'],
  'subproject': ['git', 'lua5.4', 'pkg-config'],
  'rock': ['git', 'lua5.1', 'lua5.4', 'luajit', 'luarocks', 'make', 'pkg-config'],
  'pair': ['git', 'lua5.4', 'luajit', 'c++', 'pkg-config'],
}

foreach route, tools : route_tools
  missing = []
  foreach tool : tools
    missing += find_program(tool, required: false).found() ? [] : tool
  endforeach
  if missing.length() > 0
    warning('Not testing the @0@ route, which needs: @1@'.format(route, ', '.join(missing)))
    continue
  endif
  test(
    route,
    lua,
    args: [lua_runner, files('routes_test.lua'), route + ':'],
    env: lua_env,
    depends: lua_targets,
    suite: 'routes',
    priority: 1,
    timeout: 900,
  )
endforeach

benchmark('routes', lua, args: files('bench.lua'), env: lua_env, depends: lua_targets, suite: 'routes', timeout: 1800)
