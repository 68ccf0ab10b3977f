effect_tests = [
  'water',
]

foreach name : effect_tests
  test('effects-' + name,
    executable('test-' + name, name + '.c', dependencies: element_test_dep),
    env: element_test_env,
    depends: postfx_plugin,
    protocol: 'tap',
    suite: 'effects',
    timeout: 120)
endforeach
