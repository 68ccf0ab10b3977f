effect_tests = [
  'bloom',
  'blur',
  'dof',
  'lens',
  'motionblur',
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
    timeout: 300)
endforeach

page_maker = executable('test-page', 'page.c', dependencies: core_dep)
page_path = meson.project_source_root() / 'docs' / 'effects.md'
test('effects-page', page_maker, args: page_path, protocol: 'tap',
  suite: 'effects')
run_target('effects-page', command: [page_maker, page_path, '--write'])
