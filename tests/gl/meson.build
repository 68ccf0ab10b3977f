if not gst_gl_dep.found()
  subdir_done()
endif

gl_test_deps = [element_test_dep, core_dep, gst_gl_dep, gl_headers_dep]
twins_lib = static_library('test-twins', 'twins.c', dependencies: gl_test_deps)

# Mesa's llvmpipe, headless: as the oldest GL and GLES that are promised, and
# as the first of each whose compute shaders are used.
gl_setups = {
  'gl33': ['opengl3', 'MESA_GL_VERSION_OVERRIDE', '3.3', 'fragment'],
  'gles30': ['gles2', 'MESA_GLES_VERSION_OVERRIDE', '3.0', 'fragment'],
  'gl43': ['opengl3', 'MESA_GL_VERSION_OVERRIDE', '4.3', 'compute'],
  'gles31': ['gles2', 'MESA_GLES_VERSION_OVERRIDE', '3.1', 'compute'],
}

foreach name : ['buffers', 'effects', 'shaders']
  program = executable('test-' + name, name + '.c',
    link_with: twins_lib,
    dependencies: gl_test_deps)
  foreach setup_name, setup : gl_setups
    env = element_test_env
    env.set('GST_POSTFX_PATH', meson.current_source_dir() / 'installed')
    env.set('GST_REGISTRY', meson.current_build_dir() / 'registry.bin')
    env.set('LIBGL_ALWAYS_SOFTWARE', '1')
    env.set('MESA_SHADER_CACHE_DIR', meson.current_build_dir() / 'cache')
    env.set('GST_GL_PLATFORM', 'egl')
    env.set('GST_GL_WINDOW', 'egl-device')
    env.set('GST_GL_API', setup[0])
    env.set(setup[1], setup[2])
    env.set('POSTFX_GL_SHADERS', setup[3])
    test('@0@-@1@'.format(setup_name, name), program,
      env: env,
      depends: [postfx_plugin, glpostfx_plugin],
      protocol: 'tap',
      suite: 'gl',
      timeout: 300)
  endforeach
endforeach
