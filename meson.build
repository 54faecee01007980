project(
  'tickwood',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
# A fused multiply-add rounds differently, and a run must be the same on every machine.
add_project_arguments(cc.get_supported_arguments('-ffp-contract=off'), language: 'c')

# As a subproject it only makes libraries for the game to link, and installs nothing.
standalone = not meson.is_subproject()
# A subproject takes the game's build type, which is `debug` unless the game says otherwise.
if not standalone and get_option('optimize')
  add_project_arguments(cc.first_supported_argument('-O3', '/O2'), language: 'c')
endif

subdir('src')
meson.override_dependency('tickwood', tickwood_dep)
if standalone
  install_subdir('include', install_dir: get_option('includedir'), strip_directory: true)
  pkgconfig = import('pkgconfig')
  pkgconfig.generate(engine, description: 'A behaviour tree runtime for games', libraries: libm)
endif

luajit = get_option('lua') == 'luajit'
with_lua = get_option('lua') != 'none'
if with_lua
  # A game that has its own Lua overrides one of these names. Its version is then the game's, so
  # the check is left to compat.h.
  lua_dep = dependency(
    luajit ? ['luajit'] : ['lua5.4', 'lua-5.4', 'lua54', 'lua'],
    version: standalone and not luajit ? ['>=5.4', '<5.5'] : [],
    required: false,
  )
  with_lua = lua_dep.found()
  assert(
    with_lua or not standalone,
    'no headers for @0@. Install them (on Debian, @1@), or choose another -Dlua: lua5.4, luajit or none'.format(
      get_option('lua'),
      luajit ? 'libluajit-5.1-dev' : 'liblua5.4-dev',
    ),
  )
endif
if with_lua
  subdir('lua')
endif

if get_option('tests') and standalone
  subdir('tests')
  if not get_option('fuzz')
    subdir('examples')
  endif
endif
