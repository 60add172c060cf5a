# For each program, the arguments by which make-page gets its help.
helps = {'assay-cli': [assay_cli, 'verbs']}
if adwaita_dep.found()
  helps += {'assay': [assay_program]}
endif
if with_mpi
  helps += {'assay-mpi': []}
endif

make_page = find_program('man/make-page')
completions = get_option('datadir') / 'bash-completion/completions'

man_pages = []
foreach name, help : helps
  man_pages += custom_target(
    input: 'man' / name + '.1.in',
    output: name + '.1',
    command: [make_page, meson.project_version(), '@INPUT@', help],
    capture: true,
    depends: plugin_modules,
    depend_files: 'man/help-to-roff.awk',
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  install_data('completion.bash', rename: name, install_dir: completions)
endforeach

install_data('../examples/plugin/Makefile', '../examples/plugin/autocorrelation.c',
  '../examples/plugin/de.po', install_dir: get_option('datadir') / 'doc/assay/examples/plugin')
