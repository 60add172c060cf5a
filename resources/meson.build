if not adwaita_dep.found()
  subdir_done()
endif

# All that the window needs is compiled in; the rest is for the desktop's launcher.
window_resources = gnome.compile_resources('assay-resources', 'assay.gresource.xml', c_name: 'assay')

window_schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
gnome.post_install(glib_compile_schemas: true)

install_data('icons/scalable/apps' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')

install_data(app_id + '.mime.xml', rename: app_id + '.xml',
  install_dir: get_option('datadir') / 'mime/packages')

i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
