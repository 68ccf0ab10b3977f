effect_tests = [
  'film',
  'grade',
  'lut',
  'rules',
  'tonemap',
  'vignette',
  'water',
]

formula_lib = static_library('test-formula', 'formula.c',
  dependencies: element_test_dep)

foreach name : effect_tests
  test('effects-' + name,
    executable('test-' + name, name + '.c', link_with: formula_lib,
      dependencies: [element_test_dep, core_dep]),
    env: element_test_env,
    depends: postfx_plugin,
    protocol: 'tap',
    suite: 'effects',
    timeout: 120)
endforeach
