foreach name : ['texture', 'dds', 'cube', 'lut-image']
  test('assets-' + name,
    executable('test-' + name, name + '.c', 'files.c', dependencies: core_dep),
    protocol: 'tap',
    suite: 'assets')
endforeach
