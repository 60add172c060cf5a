subdir('common')
subdir('model')
subdir('cli')
subdir('mpi')
if adwaita_dep.found()
  subdir('window')
endif
subdir('r')
