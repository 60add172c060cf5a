<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-assay-project">
    <comment>Assay project</comment>
    <comment xml:lang="de">Assay-Projekt</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.assay.Assay"/>
    <glob pattern="*.assay"/>
  </mime-type>
</mime-info>
