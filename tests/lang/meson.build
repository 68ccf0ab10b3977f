fake_host_source = files('fake-host.c')
lang_test_lib = static_library('lang-test', 'check.c', fake_host_source,
  '../fuzz/shader.c',
  dependencies: core_dep)

foreach name : ['hlsl', 'shaderlab', 'faults']
  test('lang-' + name,
    executable('test-' + name, name + '.c',
      link_with: lang_test_lib,
      dependencies: core_dep),
    protocol: 'tap',
    suite: 'lang',
    timeout: 120)
endforeach
