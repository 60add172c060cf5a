subdir('common')
subdir('model')
subdir('cli')
if adwaita_dep.found()
  subdir('window')
endif
