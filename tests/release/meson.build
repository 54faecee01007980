released_c = '0.1.0' / 'c'
released_needs = with_lua ? [embedded_dep, lua_dep] : [tickwood_dep]

test(
  'declarations',
  executable(
    'declarations',
    released_c / 'declarations.c',
    c_args: with_lua ? '-DWITH_LUA' : [],
    dependencies: released_needs,
  ),
  suite: 'release',
)

released_programs = {'smallest': [], 'for_each': []}
if cc.has_header('pthread.h')
  released_programs += {'threads': dependency('threads')}
endif
foreach name, needs : released_programs
  test(
    name + ' in C',
    find_program('../support/check-output'),
    args: [
      files(released_c / 'expected' / name + '.txt'),
      executable(name, released_c / name + '.c', dependencies: [tickwood_dep, needs]),
    ],
    suite: 'release',
  )
endforeach

if not with_lua
  subdir_done()
endif

test(
  'game in C and Lua',
  find_program('../support/check-output'),
  args: [
    files(released_c / 'expected/game.txt'),
    executable('game_loop', released_c / 'game/main.c', dependencies: released_needs),
    files(released_c / 'game/guards.lua'),
  ],
  suite: 'release',
)

foreach name : host_machine.system() == 'windows' ? ['lua'] : ['lua', 'command']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'release',
    timeout: 120,
  )
endforeach

if with_debugger
  test('recording', node, args: files('recording_test.js'), suite: 'release', timeout: 120)
endif
