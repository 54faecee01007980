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
# So do the x87's registers, which 32-bit x86 would otherwise use.
if host_machine.cpu_family() == 'x86' and cc.get_argument_syntax() == 'gcc'
  add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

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
  # By its path, since -ltickwood would find the shared library first.
  pkgconfig.generate(
    name: 'tickwood',
    description: 'A behaviour tree runtime for games',
    libraries: ['${libdir}/libtickwood.a', libm],
  )
  if get_option('shared')
    pkgconfig.generate(
      name: 'tickwood-shared',
      description: 'A behaviour tree runtime for games, as a shared library',
      libraries: ['-L${libdir}', '-ltickwood'],
    )
  endif
  # CMake builds the targets of find_package from source, against the game's own Lua.
  foreach folder : ['cmake', 'include', 'lua', 'src']
    install_subdir(folder, install_dir: get_option('datadir') / 'tickwood')
  endforeach
endif

luajit = get_option('lua') == 'luajit'
with_lua = get_option('lua') != 'none'
if with_lua
  lua_version = luajit ? '5.1' : get_option('lua').substring(3)
  # What systems call this Lua's package and its interpreter.
  lua_names = luajit ? ['luajit'] : [
    'lua' + lua_version,
    'lua-' + lua_version,
    'lua' + lua_version.replace('.', ''),
    'lua',
  ]
  # A game that has its own Lua overrides one of these names. Its version is then the game's, so
  # the check is left to compat.h.
  lua_dep = dependency(
    lua_names,
    version: standalone and not luajit ? ['>=' + lua_version, '<@0@.99'.format(lua_version)] : [],
    required: false,
  )
  with_lua = lua_dep.found()
  assert(
    with_lua or not standalone,
    'no headers for @0@. Install them (on Debian, @1@), add the folder of their .pc file to PKG_CONFIG_PATH, or choose another -Dlua: lua5.1, lua5.3, lua5.4, lua5.5, luajit or none'.format(
      get_option('lua'),
      luajit ? 'libluajit-5.1-dev' : 'liblua@0@-dev'.format(lua_version),
    ),
  )
endif
if with_lua
  subdir('lua')
endif

if standalone
  meson.add_dist_script('packaging/build-page')
endif

if get_option('tests') and standalone
  subdir('tests')
  if not get_option('fuzz')
    subdir('examples')
  endif
endif
