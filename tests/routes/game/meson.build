# A game that has its own Lua, and takes Tickwood as a subproject.
project('game', 'c')

cc = meson.get_compiler('c')
own_lua = declare_dependency(
  include_directories: 'own-lua',
  dependencies: [
    cc.find_library('own-lua', dirs: meson.current_source_dir() / 'own-lua', static: true),
    cc.find_library('m'),
    cc.find_library('dl'),
  ],
)
meson.override_dependency('lua5.4', own_lua)

executable('plain', 'plain.c', dependencies: dependency('tickwood'))
executable('host', 'host.c', dependencies: [dependency('tickwood-lua5.4'), own_lua])
