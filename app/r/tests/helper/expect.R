# As stopifnot(), but a comparison with something absent fails too.
expect <- function(...) {
  for (i in seq_len(...length())) {
    holds <- ...elt(i)
    if (length(holds) == 0 || !is.logical(holds) || !isTRUE(all(holds))) {
      stop("Not true: ", deparse1(match.call()[[i + 1]]), call. = FALSE)
    }
  }
}
