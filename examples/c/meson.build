check_output = find_program('../../tests/support/check-output')

c_examples = {'smallest': [], 'for_each': [], 'sight': [], 'outline': []}
if cc.has_header('pthread.h')
  c_examples += {'threads': dependency('threads')}
endif

foreach name, needs : c_examples
  test(
    name + ' in C',
    check_output,
    args: [
      files('expected' / name + '.txt'),
      executable(name, name + '.c', dependencies: [tickwood_dep, needs]),
    ],
    suite: name == 'threads' ? ['examples', 'threads'] : 'examples',
  )
endforeach

if with_lua
  test(
    'game in C and Lua',
    check_output,
    args: [
      files('expected/game.txt'),
      executable('game_loop', 'game/main.c', dependencies: [embedded_dep, lua_dep]),
      files('game/guards.lua'),
    ],
    suite: 'examples',
  )
endif

if with_lua and with_debugger and jansson.found() and node.found()
  test(
    'debugged game in C',
    node,
    args: [
      files('../../tests/hosts/debugged_test.js'),
      executable('debugged_game', 'debugged/main.c', dependencies: [embedded_dep, lua_dep]),
      files('debugged/sentry.json'),
    ],
    suite: 'examples',
    timeout: 120,
  )
endif
