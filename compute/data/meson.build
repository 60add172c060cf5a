compute_sources += files('calendar.c', 'column.c', 'names.c', 'output.c', 'output-csv.c', 'table.c')
