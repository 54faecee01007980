# LÖVE runs LuaJIT, and the game's test also talks to the debugger.
love_test = get_option('love').require(
  luajit and with_debugger and jansson.found(),
  error_message: 'the LÖVE test needs -Dlua=luajit, JSON and the debugger',
)
foreach name : ['love', 'xvfb-run', 'xdotool']
  if not find_program(name, required: love_test).found()
    subdir_done()
  endif
endforeach

# Two xvfb-runs that start together may pick the same display.
love_settings = {'env': lua_env, 'suite': 'love', 'timeout': 300, 'is_parallel': false}
test('stealth game', find_program('run'), depends: lua_targets, kwargs: love_settings)
test('own game', lua, args: [lua_runner, files('manual_test.lua')], kwargs: love_settings)
