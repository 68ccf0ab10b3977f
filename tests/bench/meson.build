gst_check_for_bench = dependency('gstreamer-check-1.0')
executable('time-bin', 'time-bin.c',
  dependencies: [gst_check_for_bench, gst_video_dep])
