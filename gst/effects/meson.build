core_sources += import('gnome').compile_resources('effects-resource',
  'effects.gresource.xml', c_name: 'pfx_effects')
core_deps += gio_dep
