<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.assay.Assay</id>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <name>Assay</name>
  <summary>Exact and fast data analysis, on the CPU and the GPU</summary>
  <summary xml:lang="de">Exakte und schnelle Datenanalyse auf CPU und GPU</summary>
  <description>
    <p>
      Assay is a workbench for scientific tables and images. Open a file, pick an analysis, and
      explore the result while the CPU or an NVIDIA GPU computes it. Each device gives the same
      answer.
    </p>
    <p xml:lang="de">
      Assay ist eine Werkbank für wissenschaftliche Tabellen und Bilder. Öffnen Sie eine Datei,
      wählen Sie eine Analyse und erkunden Sie das Ergebnis, während die CPU oder eine NVIDIA-GPU
      es berechnet. Jedes Gerät liefert dieselbe Antwort.
    </p>
    <p>
      It has recurrence analysis, robust regression, beat frequencies, median filters, clustering,
      principal components and correlation functions on the sky.
    </p>
    <p xml:lang="de">
      Es bietet Rekurrenzanalyse, robuste Regression, Schwebungsfrequenzen, Medianfilter,
      Clusteranalyse, Hauptkomponenten und Korrelationsfunktionen am Himmel.
    </p>
  </description>
  <launchable type="desktop-id">org.assay.Assay.desktop</launchable>
  <translation type="gettext">assay</translation>
  <provides>
    <binary>assay</binary>
    <binary>assay-cli</binary>
    <mediatype>application/x-assay-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
