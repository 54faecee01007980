if not (jansson.found() and expat.found())
  subdir_done()
endif

foreach name : ['codecs', 'format', 'dump', 'bad_input', 'btcpp', 'scripts', 'behavior3', 'editor', 'mutations', 'runtimes', 'large']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'files',
    timeout: 300,
  )
endforeach

validator = import('python').find_installation('python3', modules: ['jsonschema'], required: false)
if validator.found()
  test(
    'schema',
    validator,
    args: files('schema_test.py', 'schema_cases.lua'),
    env: lua_env,
    depends: lua_targets,
    suite: 'files',
    timeout: 300,
  )
endif

benchmark(
  'files',
  lua,
  args: files('bench.lua'),
  env: lua_env,
  depends: lua_targets,
  suite: 'files',
  timeout: 600,
)
