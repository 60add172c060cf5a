compute_sources += files()
