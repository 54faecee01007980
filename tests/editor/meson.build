if not with_debugger or not jansson.found()
  subdir_done()
endif

foreach name : ['disk', 'files', 'game', 'tryout']
  test(
    name,
    lua,
    args: [lua_runner, files(name + '_test.lua')],
    env: lua_env,
    depends: lua_targets,
    suite: 'editor',
    timeout: 120,
  )
endforeach

test(
  'document',
  node,
  args: files('document_test.js'),
  env: lua_env,
  depends: lua_targets,
  suite: 'editor',
  timeout: 600,
)

if chromium.found()
  in_browser = {'env': lua_env, 'depends': lua_targets, 'timeout': 1200}
  browser_args = [test_packages, chromium.full_path()]
  test(
    'editor in a browser',
    node,
    args: [files('browser_test.js'), browser_args],
    suite: ['editor', 'browser'],
    kwargs: in_browser,
  )
  benchmark('editor', node, args: [files('bench.js'), browser_args], suite: 'bench', kwargs: in_browser)
endif
