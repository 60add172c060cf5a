subdir('common')
subdir('cli')
if adwaita_dep.found()
  subdir('window')
endif
