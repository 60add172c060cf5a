# The help page of an analysis, in R's Rd format.

escape_rd <- function(text) gsub("([\\\\%{}])", "\\\\\\1", text)

# In code, braces need nothing.
escape_code <- function(text) gsub("([\\\\%])", "\\\\\\1", text)

rd_block <- function(macro, lines) if (length(lines) > 0) c(paste0("\\", macro, "{"), lines, "}")

# `text` comes from a descriptor, and may be NULL.
rd_prose <- function(text, analysis) {
  marked <- name_arguments(escape_rd(as.character(text)), analysis, mark = "\001")
  gsub("\001([^\001]*)\001", "\\\\code{\\1}", marked)
}

explain_option <- function(option) {
  paste(collapse = " ", c(
    option$help, sprintf("Values: %s.", option$values), sprintf("In %s.", option$unit),
    switch(option$type,
      columns = "Columns are given by name or position.",
      table = "A data frame or a matrix will do in place of a file.",
      image = "An array will do in place of a file.",
      result = "An earlier result will do in place of a file."
    )
  ))
}

rd_arguments <- function(analysis) {
  is_table <- analysis$takes == "table"
  texts <- c(
    if (is_table) "A data frame, a matrix or a vector." else "An image, as an array.",
    rep("A further input of the same kind.", analysis$max_inputs - 1),
    rd_prose(vapply(analysis$options, explain_option, ""), analysis),
    if (is_table) "Values that stand for gaps in the tables, besides \\code{NA}."
  )
  sprintf("\\item{%s}{%s}", names(make_formals(analysis)), texts)
}

rd_usage <- function(analysis) {
  defaults <- vapply(make_formals(analysis)[-1], deparse1, "")
  arguments <- c("data", paste(names(defaults), "=", defaults))
  lines <- split(arguments, cumsum(nchar(arguments) + 2) %/% 60)
  joined <- paste(vapply(lines, paste, "", collapse = ", "), collapse = ",\n  ")
  escape_code(paste0(analysis$r_name, "(", joined, ")"))
}

help_page <- function(analysis) {
  first_example <- lapply(utils::head(names(analysis$examples), 1), example_call, analysis)
  c(
    "\\encoding{UTF-8}",
    sprintf("\\%s{%s}", c("name", "alias"), analysis$r_name),
    rd_block("title", escape_rd(analysis$title)),
    rd_block("description", rd_prose(analysis$purpose %||% analysis$title, analysis)),
    rd_block("usage", rd_usage(analysis)),
    rd_block("arguments", rd_arguments(analysis)),
    rd_block("details", rd_prose(analysis$definition, analysis)),
    rd_block("value", "A list of values, tables and timing: see \\link{assay-package}."),
    rd_block("references", rd_prose(analysis$source, analysis)),
    rd_block("examples", escape_code(unlist(lapply(first_example, deparse))))
  )
}

analysis_help <- function(name) {
  check_name(name)
  index <- match(name, pick(state$analyses, "r_name"))
  if (is.na(index)) fail("usage", "There is no analysis \"", name, "\". analyses() lists them.")
  page <- textConnection(help_page(state$analyses[[index]]), encoding = "UTF-8")
  on.exit(close(page))
  tools::Rd2txt(tools::parse_Rd(page, encoding = "UTF-8"), options = list(underline_titles = FALSE))
  invisible()
}
