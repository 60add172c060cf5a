<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/assay/Assay">
    <file>style.css</file>
    <file>icons/scalable/actions/assay-data-symbolic.svg</file>
    <file>icons/scalable/actions/assay-figures-symbolic.svg</file>
    <file>icons/scalable/actions/assay-help-symbolic.svg</file>
    <file>icons/scalable/actions/assay-tables-symbolic.svg</file>
    <file>icons/scalable/actions/assay-timings-symbolic.svg</file>
    <file>icons/scalable/apps/org.assay.Assay.svg</file>
    <file>ui/column-picker.ui</file>
    <file>ui/help-window.ui</file>
    <file>ui/offers.ui</file>
    <file>ui/option-form.ui</file>
    <file>ui/pages.ui</file>
    <file>ui/progress-strip.ui</file>
    <file>ui/reading-window.ui</file>
    <file>ui/results-panel.ui</file>
    <file>ui/run-bar.ui</file>
    <file>ui/sidebar.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
