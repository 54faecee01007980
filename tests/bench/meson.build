guard_in_c = executable('guard', 'guard.c', dependencies: tickwood_dep)
test('guard in C', guard_in_c, args: '--check', suite: 'bench')
benchmark('c', guard_in_c, suite: 'bench', timeout: 600)

test(
  'workloads',
  lua,
  args: [lua_runner, files('workloads_test.lua')],
  env: lua_env,
  depends: lua_targets,
  suite: 'bench',
  timeout: 120,
)

test(
  'operations',
  lua,
  args: [lua_runner, files('operations_test.lua')],
  env: lua_env,
  depends: lua_targets,
  suite: 'bench',
)
benchmark(
  'growth',
  lua,
  args: files('growth.lua'),
  env: lua_env,
  depends: lua_targets,
  suite: 'bench',
  timeout: 600,
)

foreach section : [
  'guard',
  'access',
  'village',
  'memory',
  'scaling',
  'million',
  'compile',
  'spawn',
  'saves',
  'frames',
  'tracing',
  'colony',
]
  benchmark(
    section,
    lua,
    args: [files('bench.lua'), section],
    env: lua_env,
    depends: lua_targets,
    suite: 'bench',
    timeout: 600,
  )
endforeach

benchmark(
  'subtrees',
  lua,
  args: files('subtrees.lua'),
  env: lua_env,
  depends: lua_targets,
  suite: 'bench',
  timeout: 600,
)

benchmark(
  'valley',
  lua,
  args: files('valley.lua'),
  env: lua_env,
  depends: lua_targets,
  suite: 'bench',
  timeout: 600,
)
