fail <- function(kind, ...) {
  stop(errorCondition(paste0(...), class = c(paste0("assay_", kind, "_error"), "assay_error")))
}

warn <- function(text, call = NULL) {
  warning(warningCondition(text, class = "assay_warning", call = call))
}

check_name <- function(name) {
  if (!is.character(name) || length(name) != 1) fail("usage", "`name` must be one string.")
}

# libassay writes an option as its flag. What stands in quotation marks is the user's own text.
name_arguments <- function(texts, analysis, mark = "`") {
  known <- c(analysis$arguments, missing = "missing")
  quoted <- "[\u201c\u201e][^\u201c\u201d]*[\u201c\u201d]"
  found <- gregexpr(paste0(quoted, "|--[a-z0-9]+(-[a-z0-9]+)*"), texts, perl = TRUE)
  regmatches(texts, found) <- lapply(regmatches(texts, found), function(words) {
    argument <- known[match(words, paste0("--", names(known)))]
    ifelse(is.na(argument), words, paste0(mark, argument, mark))
  })
  texts
}
