<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="assay">
  <schema id="org.assay.Assay" path="/org/assay/Assay/">
    <key name="colour-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Whether the window is light or dark</summary>
    </key>
    <key name="device" type="s">
      <choices>
        <choice value="auto"/>
        <choice value="cpu"/>
        <choice value="gpu"/>
        <choice value="hybrid"/>
      </choices>
      <default>"auto"</default>
      <summary>The device that a new window starts with</summary>
    </key>
    <key name="threads" type="u">
      <range min="0" max="1024"/>
      <default>0</default>
      <summary>The CPU threads that a new window starts with, or 0 for all</summary>
    </key>
    <key name="show-timings" type="b">
      <default>true</default>
      <summary>Whether timings stand on the figure</summary>
    </key>
    <key name="repeat-automatically" type="b">
      <default>true</default>
      <summary>Whether a quick run repeats by itself when an option changes</summary>
    </key>
    <key name="memory-budget" type="u">
      <range min="16" max="1048576"/>
      <default>1024</default>
      <summary>The memory for the results of earlier runs, in MiB</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>The URIs of the files and projects that were opened last</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(0, 0)</default>
      <summary>The width and height of the last window, or zeros</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the last window was maximised</summary>
    </key>
    <key name="show-results" type="b">
      <default>true</default>
      <summary>Whether the results stand beside the figure</summary>
    </key>
  </schema>
</schemalist>
