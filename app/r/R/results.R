# From lists with the same names to a data frame with a row for each.
as_rows <- function(records) {
  keys <- unique(unlist(lapply(records, names)))
  list2DF(sapply(keys, simplify = FALSE, function(key) {
    unlist(lapply(records, function(record) record[[key]] %||% NA))
  }))
}

make_timing <- function(timing) {
  timing$workers <- as_rows(do.call(c, Map(function(run, number) {
    lapply(run$workers, function(worker) c(run = number, worker))
  }, timing$runs, seq_along(timing$runs))))
  timing$runs <- as_rows(lapply(timing$runs, function(run) run[names(run) != "workers"]))
  timing
}

# As they would be given again.
make_parameters <- function(parameters, analysis) {
  parameters <- parameters[names(parameters) %in% names(analysis$arguments)]
  names(parameters) <- analysis$arguments[names(parameters)]
  lapply(parameters, function(value) attr(value, "digits") %||% unlist(value))
}

tell_of_rounding <- function(outcome) {
  find <- function(items, prefix) {
    sprintf("%s$%s", prefix, names(Filter(function(x) !is.null(attr(x, "digits")), items)))
  }
  places <- c(
    find(outcome$values, "values"),
    unlist(Map(find, outcome$tables, sprintf("tables$%s", names(outcome$tables))))
  )
  sprintf("%s is rounded above 2^53. Its attribute \"digits\" has the exact counts.", places)
}

make_result <- function(outcome, analysis, coding) {
  result <- list(
    analysis = outcome$analysis, values = outcome$values, tables = outcome$tables,
    images = lapply(outcome$images, restore_image, coding),
    parameters = make_parameters(outcome$parameters, analysis),
    inputs = as_rows(outcome$inputs), timing = make_timing(outcome$timing),
    notes = name_arguments(outcome$notes, analysis),
    warnings = c(name_arguments(outcome$warnings, analysis), tell_of_rounding(outcome))
  )
  structure(result, title = analysis$title, report = outcome$report, class = "assay_result")
}

print_report <- function(report) {
  section <- pick(report, "section", "")
  begins <- nzchar(section) & section != c("", section)[seq_along(section)]
  writeLines(sprintf(
    "%s  %s  %s", ifelse(begins, paste0(section, "\n"), ""), format(pick(report, "label")),
    pick(report, "text")
  ))
}

print_sizes <- function(items, prefix) {
  sizes <- vapply(items, function(item) paste(dim(item) %||% length(item), collapse = " x "), "")
  writeLines(sprintf("%s  %s", format(sprintf("$%s$%s", prefix, names(items))), sizes))
}

print.assay_result <- function(x, ...) {
  run <- x$timing$runs[1, ]
  seconds <- format(run$total_s, digits = 3, scientific = FALSE)
  writeLines(sprintf("%s (%s, %s s)\n", attr(x, "title"), run$device, seconds))
  print_report(attr(x, "report"))
  writeLines("")
  print_sizes(x$tables, "tables")
  print_sizes(x$images, "images")
  for (text in c(x$notes, sprintf("Warning: %s", x$warnings))) writeLines(c("", strwrap(text)))
  invisible(x)
}
