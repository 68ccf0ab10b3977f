# Each NAME.c is a libFuzzer target; `./dev fuzz` runs them. Without the option
# they are only compiled, so that they keep up with the code.
foreach name : [
  'cube',
  'dds',
  'shader',
  'stack',
]
  sources = [name + '.c', name == 'shader' ? fake_host_source : []]
  if get_option('fuzz')
    executable('fuzz-' + name, sources,
      dependencies: core_dep,
      link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, sources, dependencies: core_dep)
  endif
endforeach
