if not has_cli
  subdir_done()
endif

cli_test_path = '-DPOSTFX_COMMAND="@0@"'.format(postfx_command.full_path())
foreach name, suites : {
  'apply': ['codecs'],
  'camera': ['codecs'],
  'check': [],
  'live': ['codecs'],
}
  test('cli-' + name,
    executable('test-' + name, name + '.c', 'command.c',
      c_args: cli_test_path,
      dependencies: [cli_dep, element_test_dep]),
    env: element_test_env,
    depends: [postfx_plugin, postfx_command],
    protocol: 'tap',
    suite: ['cli'] + suites,
    timeout: 180)
endforeach

test('cli-docs', find_program('docs.py'),
  args: [postfx_command, meson.project_source_root()],
  env: element_test_env,
  depends: postfx_plugin,
  protocol: 'tap',
  suite: ['cli', 'codecs', 'uninstrumented'],
  timeout: 300)
