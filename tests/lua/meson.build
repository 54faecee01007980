foreach name : [
  'agents',
  'building',
  'composites',
  'decorators',
  'docs',
  'edits',
  'examples',
  'keys',
  'leaves',
  'numbers',
  'pitfalls',
  'properties',
  'replace',
  'rows',
  'time_and_chance',
  'types',
  'worlds',
]
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'lua',
    timeout: 300,
  )
endforeach
