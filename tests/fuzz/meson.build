# Each NAME.c is a libFuzzer target; `./dev fuzz` runs them. Without the option
# they are only compiled, so that they keep up with the code.
foreach name : [
  'cube',
  'dds',
  'stack',
]
  if get_option('fuzz')
    executable('fuzz-' + name, name + '.c',
      dependencies: core_dep,
      link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, name + '.c', dependencies: core_dep)
  endif
endforeach
