subdir('figure')
