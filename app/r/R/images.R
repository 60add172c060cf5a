# An image is an array by row, column, channel and page, of which the last two may be left out.

check_image <- function(x, argument) {
  if (!(is.numeric(x) || is.raw(x)) || !length(dim(x)) %in% 2:4 || length(x) == 0) {
    fail("input", "`", argument, "` must be an image: an array by row, column and channel.")
  }
  if (c(dim(x), 1)[3] > 4) {
    fail("input", "`", argument, "` has ", dim(x)[3], " channels, and an image has 1 to 4.")
  }
}

is_whole <- function(x) all(abs(x - round(x)) < 1e-4)

# How the numbers of an image stand for samples: as levels or as fractions, and of how many bits.
find_coding <- function(x, argument) {
  check_image(x, argument)
  ends <- if (is.raw(x)) c(0, 255) else c(min(x), max(x))
  fractions <- is.double(x) && isTRUE(ends[2] <= 1)
  in_range <- isTRUE(all(ends >= 0, ends <= 65535))
  if (!in_range || (is.double(x) && !fractions && !is_whole(x))) {
    fail(
      "input", "`", argument, "` must hold numbers from 0 to 1, or whole numbers from 0 to 255 ",
      "or 65535, and no NA."
    )
  }
  shallow <- if (fractions) is_whole(x * 255) else ends[2] <= 255
  list(fractions = fractions, depth = if (shallow) 8L else 16L, type = typeof(x), dim = dim(x))
}

# The images of one call get the same depth, so that they can be compared.
find_codings <- function(images) {
  codings <- Map(find_coding, images, names(images))
  depth <- max(8L, pick(codings, "depth", 0L))
  lapply(codings, replace, "depth", depth)
}

as_pages <- function(x, coding) {
  if (is.double(x)) x <- round(if (coding$fractions) x * (2^coding$depth - 1) else x)
  shape <- c(coding$dim, 1L, 1L)[1:4]
  structure(as.integer(x), dim = shape, depth = coding$depth, class = "assay_pages")
}

# One array, unless the pages differ in shape.
join_pages <- function(pages) {
  if (length(pages) == 1) return(pages[[1]])
  if (length(unique(lapply(pages, dim))) > 1) return(pages)
  array(unlist(pages), c(dim(pages[[1]]), length(pages)))
}

# In the type, range and dimensions of the image that was given, if there was one.
restore_image <- function(pages, coding) {
  x <- join_pages(pages)
  if (is.null(coding) || is.list(x)) return(x)
  if (length(x) == prod(coding$dim)) dim(x) <- coding$dim
  if (coding$fractions) return(x / (2^coding$depth - 1))
  if (coding$type != "raw" || coding$depth == 8) storage.mode(x) <- coding$type
  x
}
