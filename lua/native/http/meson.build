debugger = get_option('debugger').require(
  host_machine.system() != 'windows',
  error_message: 'the debugger needs POSIX sockets',
)
libevent = dependency('libevent', version: '>=2.1', required: debugger)
node = find_program('node', 'nodejs', required: debugger, native: true)
npm = find_program('npm', required: debugger, native: true)

with_debugger = libevent.found() and node.found() and npm.found()
if with_debugger
  # Fetched now, so that a machine with no network goes without the debugger and builds the rest.
  npm_install = [node, files('../../../web/tools/install.js'), npm.full_path()]
  page_packages = meson.current_build_dir() / 'packages'
  fetched = run_command(npm_install, files('../../../web/package-lock.json'), page_packages, check: false)
  with_debugger = fetched.returncode() == 0
  if not with_debugger
    problem = 'npm could not fetch the packages of the debugger\'s page:\n' + fetched.stderr()
    assert(not debugger.enabled(), problem)
    warning(problem + 'Building without the debugger.')
  endif
endif

if with_debugger
  page = custom_target(
    'page',
    input: '../../../web/tools/bundle.js',
    output: 'page.c',
    depfile: 'page.d',
    depend_files: '../../../web/package-lock.json',
    command: [node, '@INPUT@', page_packages, '@OUTPUT@', '@DEPFILE@'],
  )
  posix = declare_dependency(
    compile_args: '-D_POSIX_C_SOURCE=200809L',
    include_directories: include_directories('.'),
    dependencies: dependency('threads'),
  )
  lua_modules += {
    'name': 'http',
    'sources': [files('disk.c', 'gate.c', 'module.c', 'server.c'), page],
    'dependencies': [libevent, posix],
  }
endif
