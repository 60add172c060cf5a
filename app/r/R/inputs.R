# From what the user gives to what src/from-r.c takes. Doubles are passed on as they are, so that
# nothing copies them.

seconds_per_day <- 86400

# Text is taken as numbers if nothing else is left of it.
mark_gaps <- function(cells, gaps) {
  found <- cells %in% gaps
  if (!any(found)) return(cells)
  cells[found] <- NA
  if (!is.character(cells)) return(cells)
  numbers <- suppressWarnings(as.numeric(cells))
  if (identical(is.na(numbers), is.na(unname(cells)))) numbers else cells
}

# Doubles, POSIXct or strings.
as_cells <- function(x, name, argument) {
  if (inherits(x, "Date")) return(.POSIXct(as.double(x) * seconds_per_day))
  if (inherits(x, "POSIXt")) return(.POSIXct(as.double(x)))
  if (is.factor(x) || is.character(x)) return(as.character(x))
  if (!typeof(x) %in% c("double", "integer", "logical")) {
    fail(
      "input", "Column \"", name, "\" of `", argument, "` is of type ", typeof(x),
      ". Columns must hold numbers, text or times."
    )
  }
  if (is.double(x) && all(oldClass(x) %in% c("ts", "mts", "matrix", "array"))) x else as.double(x)
}

matrix_headers <- function(x) colnames(x) %||% sprintf("V%d", seq_len(ncol(x)))

# A list of blocks, each a vector or a matrix of doubles.
as_blocks <- function(x, name, argument) {
  if (length(dim(x)) > 2 || is.data.frame(x)) {
    fail("input", "`", argument, "` must have only rows and columns.")
  }
  if (!is.matrix(x) || (is.double(x) && (!is.object(x) || inherits(x, "ts")))) {
    return(list(as_cells(x, name, argument)))
  }
  lapply(seq_len(ncol(x)), function(j) as_cells(x[, j], name, argument))
}

as_table <- function(x, argument, gaps = NULL) {
  if (is.data.frame(x)) {
    parts <- as.list(x)
  } else if ((is.atomic(x) && !is.null(x)) || inherits(x, "POSIXlt")) {
    parts <- list(value = x)
  } else {
    fail("input", "`", argument, "` must be a data frame, a matrix or a vector.")
  }
  headers <- Map(function(part, name) {
    if (!is.matrix(part)) return(name)
    if (!is.data.frame(x)) return(matrix_headers(part))
    if (ncol(part) == 1) name else sprintf("%s.%s", name, matrix_headers(part))
  }, parts, names(parts))
  blocks <- do.call(c, c(list(list()), unname(Map(as_blocks, parts, names(parts), argument))))
  if (!is.null(gaps)) blocks <- lapply(blocks, mark_gaps, gaps)
  structure(blocks, headers = as.character(unlist(headers)), class = "assay_table")
}

as_earlier <- function(x, argument) {
  if (!inherits(x, "assay_result")) {
    fail("usage", "`", argument, "` must be the result of an earlier run.")
  }
  singles <- function(items) {
    items <- Filter(function(item) length(item) == 1 && !is.na(item), items)
    lapply(items, function(item) if (is.logical(item)) tolower(item) else item)
  }
  parameters <- singles(x$parameters)
  names(parameters) <- gsub("_", "-", sub("_$", "", names(parameters)), fixed = TRUE)
  list(
    analysis = x$analysis, parameters = parameters, values = singles(x$values),
    tables = lapply(x$tables, as_table, argument)
  )
}

is_run <- function(x) is.numeric(x) && length(x) > 1 && all(diff(x) == 1)

# A range of rows is typed as 2:8, and one in an analysis's own text as 2..8.
find_range_mark <- function(numbers, option) {
  if (option$type == "range" && (is_run(numbers) || length(numbers) == 2)) return(":")
  if (option$type == "text" && option$section == "analysis" && is_run(numbers)) ".."
}

as_setting <- function(value, option, argument) {
  is_plain <- typeof(value) %in% c("logical", "integer", "double", "character")
  if (!is_plain || length(value) == 0 || anyNA(value)) {
    fail("usage", "`", argument, "` must be numbers, text, TRUE or FALSE, and not empty or NA.")
  }
  if (is.logical(value)) return(tolower(value))
  if (is.character(value) || is.factor(value)) return(join_names(value, option))
  mark <- find_range_mark(value, option)
  if (is.null(mark)) return(as.double(value))
  sprintf("%.15g%s%.15g", value[1], mark, value[length(value)])
}

# For an option that may be repeated, c(a = "x") stands for "a=x".
join_names <- function(texts, option) {
  if (!option$repeatable || is.null(names(texts))) return(as.character(texts))
  paste0(names(texts), ifelse(nzchar(names(texts)), "=", ""), texts)
}

takes_object <- function(option, value) {
  option$type %in% c("table", "image", "result") && !(is.character(value) && length(value) == 1)
}

as_option <- function(value, option, argument, coding, gaps) {
  if (!takes_object(option, value)) return(as_setting(value, option, argument))
  switch(option$type,
    table = as_table(value, argument, gaps),
    image = as_pages(value, coding),
    result = as_earlier(value, argument)
  )
}
