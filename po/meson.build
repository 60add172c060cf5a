i18n.gettext('assay', preset: 'glib')
