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

subdir('src')
install_subdir('include', install_dir: get_option('includedir'), strip_directory: true)

with_lua = get_option('lua') != 'none'
if with_lua
  subdir('lua')
endif

if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  if not get_option('fuzz')
    subdir('examples')
  endif
endif
