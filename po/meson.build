catalogues = i18n.gettext('assay', preset: 'glib', args: [
  '--flag=assay_fail:3:c-format',
  '--flag=assay_reading_warn:2:c-format',
  '--flag=assay_result_note:2:c-format',
  '--flag=assay_result_warn:2:c-format',
  '--flag=shaping_fail_at:3:c-format',
])[0]
