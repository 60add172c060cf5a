# Installs the compiled code, and then uses it to write a help page for each analysis that the
# installed Assay has. R builds the help after this.
local({
  compiled <- paste0("assay", SHLIB_EXT)
  folder <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  file.copy(Filter(file.exists, c(compiled, "symbols.rds")), folder, overwrite = TRUE)

  package <- new.env(parent = baseenv())
  for (file in list.files("../R", full.names = TRUE)) sys.source(file, package)
  package$c_describe_analyses <- getNativeSymbolInfo("describe_analyses", dyn.load(compiled))

  unlink(Sys.glob("../man/analysis-*.Rd"))
  for (analysis in package$read_analyses(package)) {
    page <- sprintf("../man/analysis-%s.Rd", analysis$r_name)
    writeLines(enc2utf8(package$help_page(analysis)), page, useBytes = TRUE)
  }
})
