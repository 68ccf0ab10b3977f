fake_host_source = files('fake-host.c')
lang_test_lib = static_library('lang-test', 'check.c', fake_host_source,
  '../fuzz/shader.c',
  dependencies: core_dep)

foreach name : ['hlsl', 'shaderlab', 'faults']
  test('lang-' + name,
    executable('test-' + name, name + '.c',
      c_args: '-DTUTORIAL="@0@"'.format(
        meson.project_source_root() / 'docs' / 'tutorial.md'),
      link_with: lang_test_lib,
      dependencies: core_dep),
    protocol: 'tap',
    suite: 'lang',
    timeout: 120)
endforeach
