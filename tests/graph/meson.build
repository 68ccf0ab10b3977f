formula_dep = declare_dependency(
  link_with: static_library('formula', 'formula.c', dependencies: core_dep),
  include_directories: '.',
  dependencies: core_dep)

test('simplify', executable('simplify', 'simplify.c', dependencies: formula_dep),
  protocol: 'tap', suite: 'compiler', timeout: 300)
