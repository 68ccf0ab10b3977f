rig_lib = static_library('rig', 'rig.c', dependencies: cpu_dep)

foreach name : ['arithmetic', 'reads']
  program = executable(name, name + '.c',
    link_with: rig_lib, dependencies: [cpu_dep, formula_dep])
  test(name, program, protocol: 'tap', suite: 'compiler', timeout: 600)
  test(name + '-portable', program, env: {'ORC_CODE': 'emulate'},
    protocol: 'tap', suite: 'compiler', timeout: 600)
endforeach
