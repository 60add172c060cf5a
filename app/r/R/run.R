# The arguments in `frame` that the caller gave. The others are left to libassay, where a default
# may depend on the rest.
given_arguments <- function(arguments, frame) {
  absent <- vapply(arguments, function(name) eval(call("missing", as.name(name)), frame), NA)
  given <- lapply(arguments[!absent], get, envir = frame)
  names(given) <- arguments[!absent]
  Filter(Negate(is.null), given)
}

# Rows to leave out may also be chosen as R does it, and may be none.
list_rows <- function(rows) {
  if (is.logical(rows)) rows <- which(rows)
  if (length(rows) > 0) rows
}

analyse <- function(analysis, given) {
  if (is.null(given[["data"]])) fail("usage", "`data` is required.")
  given[["exclude_rows"]] <- list_rows(given[["exclude_rows"]])
  gaps <- given[["missing"]]
  inputs <- given[intersect(analysis$inputs, names(given))]
  arguments <- analysis$arguments[analysis$arguments %in% names(given)]
  declared <- analysis$options[names(arguments)]

  is_image <- vapply(names(arguments), function(name) {
    declared[[name]]$type == "image" && takes_object(declared[[name]], given[[arguments[name]]])
  }, NA)
  codings <- find_codings(c(if (analysis$takes == "image") inputs, given[arguments[is_image]]))

  outcome <- .Call(c_run, list(
    analysis = analysis$name,
    inputs = Map(function(x, name) {
      if (analysis$takes == "image") as_pages(x, codings[[name]]) else as_table(x, name, gaps)
    }, inputs, names(inputs)),
    options = Map(function(option, name) {
      as_option(given[[name]], option, name, codings[[name]], gaps)
    }, declared, arguments)
  ))
  if (!is.null(outcome$error)) {
    fail(outcome$error$kind, name_arguments(outcome$error$message, analysis))
  }
  make_result(outcome, analysis, codings[["data"]])
}

# The body of every analysis's function.
run_analysis <- function(name) {
  analysis <- state$analyses[[name]]
  caller <- sys.call(sys.parent())
  given <- given_arguments(names(make_formals(analysis)), parent.frame())
  result <- tryCatch(analyse(analysis, given), assay_error = function(error) {
    error$call <- caller
    stop(error)
  })
  for (text in result$warnings) warn(text, call = caller)
  result
}
