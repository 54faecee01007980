luajit = get_option('lua') == 'luajit'
lua_version = luajit ? '5.1' : '5.4'
lua_dep = luajit ? dependency('luajit') : dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>=5.4', '<5.5'])
# A module takes Lua's functions from the program that loads it.
lua_headers = lua_dep.partial_dependency(compile_args: true, includes: true)
lua_cdir = 'lib' / 'lua' / lua_version
lua_dir = get_option('datadir') / 'lua' / lua_version

# Each folder adds {name, sources, dependencies}, which becomes `tickwood.<name>`.
lua_modules = []
subdir('binding')
subdir('json')
subdir('xml')
subdir('repl')
subdir('http')
subdir('tickwood')

install_subdir('tickwood', install_dir: lua_dir, exclude_files: 'meson.build')
