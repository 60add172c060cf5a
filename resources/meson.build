if not adwaita_dep.found()
  subdir_done()
endif

# All that the window needs is compiled in; the rest is for the desktop's launcher.
window_resources = gnome.compile_resources('assay-resources', 'assay.gresource.xml', c_name: 'assay')

# The window reads a compiled schema of its own, which a staged install has too. The desktop's copy
# is for the gsettings tool.
window_schemas = custom_target(
  input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@',
    meson.current_source_dir()],
  install: true,
  install_dir: get_option('libdir') / 'assay',
)
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')

install_data('icons/scalable/apps' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')

install_data(app_id + '.mime.xml', rename: app_id + '.xml',
  install_dir: get_option('datadir') / 'mime/packages')

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)

install_data(app_id + '.metainfo.xml', install_dir: get_option('datadir') / 'metainfo')

# The desktop goes by caches of these files.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
    required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
