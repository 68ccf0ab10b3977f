timer_deps = [dependency('gstreamer-check-1.0'), gst_video_dep]
executable('time-bin', 'time-bin.c', 'timing.c', dependencies: timer_deps)
if gst_gl_dep.found()
  executable('time-gl', 'time-gl.c', 'timing.c',
    dependencies: [timer_deps, gst_gl_dep, gl_headers_dep])
endif
