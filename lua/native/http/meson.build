debugger = get_option('debugger')
libevent = dependency('libevent', version: '>=2.1', required: debugger)

# A release archive has the page ready, and so needs neither npm nor a network.
built_page = '../../../web/built/page.c'
has_built_page = import('fs').exists(built_page)
node = find_program('node', 'nodejs', required: has_built_page ? false : debugger, native: true)
npm = find_program('npm', required: has_built_page ? false : debugger, native: true)
npm_install = node.found() and npm.found() ? [node, files('../../../web/tools/install.js'), npm.full_path()] : []

with_debugger = libevent.found() and (has_built_page or npm_install.length() > 0)
if with_debugger and not has_built_page
  # Fetched now, so that a machine with no network goes without the debugger and builds the rest.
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
  page = has_built_page ? files(built_page) : custom_target(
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
    dependencies: host_machine.system() == 'windows' ? cc.find_library('ws2_32') : dependency('threads'),
  )
  lua_modules += {
    'name': 'http',
    'sources': [files('disk.c', 'gate.c', 'module.c', 'server.c', 'system.c'), page],
    'dependencies': [libevent, posix],
  }
endif
