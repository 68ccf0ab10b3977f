gst_check_dep = dependency('gstreamer-check-1.0')

# For any test that runs elements: give it `element_test_dep`, and
# `env: element_test_env, depends: postfx_plugin`.
element_test_deps = [gst_dep, gst_video_dep, gst_controller_dep, gst_check_dep,
  pixbuf_dep, math_dep]
element_test_dep = declare_dependency(
  link_with: static_library('test-support',
    'support/chain.c', 'support/flush.c', 'support/frame.c',
    'support/reference.c', 'support/scratch.c',
    dependencies: element_test_deps),
  include_directories: include_directories('.'),
  dependencies: element_test_deps)

element_test_env = environment({
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
  'GST_POSTFX_PATH': '',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'XDG_DATA_HOME': meson.current_build_dir() / 'data',
})

under_tsan = get_option('b_sanitize') == 'thread'
tsan_sources = under_tsan ? files('support/tsan.c') : []

foreach name, suites : {
  'accuracy': [],
  'buffers': [],
  'cases': [],
  'fusion': [],
  'installed': ['uninstrumented'],
  'live': [],
  'sampling': [],
  'sdr': [],
  'seeds': [],
  'shader': [],
  'soak': ['soak'],
  'stack': [],
  'texture': [],
}
  test('elements-' + name,
    executable('test-' + name, name + '.c', tsan_sources,
      dependencies: element_test_dep,
      export_dynamic: under_tsan),
    env: element_test_env,
    depends: postfx_plugin,
    protocol: 'tap',
    suite: ['elements'] + suites,
    timeout: 120)
endforeach
