# The forms that data and options may take.
source("helper/expect.R")
library(assay)
set.seed(2)
column_means <- function(...) assay::summary(...)$tables$columns$mean

expect(
  column_means(c(1L, NA, 3L)) == 2,
  column_means(c(TRUE, FALSE, NA)) == 0.5,
  column_means(ts(c(2, 4))) == 3,
  column_means(ts(cbind(1:3, c(2, 4, 6)))) == c(2, 4),
  column_means(matrix(1:6, 3), columns = 2) == 5,
  column_means(data.frame(a = 1:2, m = I(matrix(3:6, 2))), columns = "m.V2") == 5.5,
  column_means(c(1, 3, -999), missing = -999) == 2,
  column_means(c("1", "3", "none"), missing = "none") == 2,
  column_means(1:5, exclude_rows = 3:5) == 1.5,
  column_means(1:5, exclude_rows = 1:5 < 3) == 4,
  column_means(1:5, exclude_rows = integer()) == 3,
  column_means(1:3, define = c(a = "2 * value", "b=a+1"), columns = "b", where = "a > 2") == 6,
  all.equal(
    column_means(iris, columns = "Petal.Width", group = "Species"),
    as.vector(tapply(iris$Petal.Width, iris$Species, mean))
  )
)

# Ranges, repeats, and a second input.
flowers <- iris[1:4]
expect(
  identical(cluster(flowers, k = 2:4)$tables$scores$k, c(2, 3, 4)),
  recurrence(Nile, rows = 11:60, dimension = 1, delay = 1)$values$vectors == 50,
  nrow(recurrence(Nile, rev(Nile), cross = 1, dimension = 1, delay = 1)$inputs) == 2,
  nrow(pca(flowers, repeat_ = 3, seed = 1e6, device = "cpu")$timing$runs) == 3
)

# A result can be applied to other rows, and made again from its parameters.
fit <- cluster(flowers, k = 3, scale = TRUE)
applied <- cluster(flowers[101:150, ], apply = fit)
axes <- pca(flowers)
expect(
  identical(applied$tables$points$cluster, fit$tables$points$cluster[101:150]),
  all.equal(pca(flowers[1:5, ], apply = axes)$tables$scores, axes$tables$scores[1:5, ]),
  identical(do.call(pca, c(list(flowers), axes$parameters))$tables, axes$tables)
)

# An option may still name a file. A JPEG is read by a module of its own.
logo <- file.path(R.home("doc"), "html", "logo.jpg")
if (file.exists(logo)) {
  expect(median_filter(array(0L, c(76, 100, 3)), reference = logo)$inputs$rows == 76)
}

# Text keeps its letters in any encoding.
size <- "Gr\u00f6\u00dfe"
latin1 <- iconv(size, "UTF-8", "latin1")
table <- structure(data.frame(1:2, c(size, latin1)), names = c(latin1, "kind"))
grouped <- assay::summary(table, columns = size, group = "kind")$tables$columns
expect(identical(grouped$name, size), identical(grouped$group, size))

# An image comes back as it was given. Stripes two rows high pass the filter, and a speck does not.
stripes <- array(rep(c(10L, 10L, 200L, 200L), 18) + rep(0:2, each = 24), c(4, 6, 3))
speckled <- replace(stripes, cbind(1, 3, 2), 255L)
for (form in list(
  identity, function(x) x / 255, function(x) x + 0, function(x) x * 256L,
  function(x) x * 256 / 65535, function(x) array(as.raw(x), dim(x)), function(x) x[, , 2],
  function(x) array(c(x, 255L - x), c(dim(x), 2))
)) {
  result <- suppressWarnings(median_filter(form(speckled), reference = form(stripes)))
  expect(identical(result$images[[1]], form(stripes)), result$inputs$path[2] == "reference")
}
expect(median_filter(stripes)$values[c("height", "width")] == c(4, 6))

# A forked session has none of its parent's threads.
in_parallel <- parallel::mclapply(1:2, function(i) {
  cluster(flowers, k = 3, scale = TRUE, device = "cpu")$values
}, mc.cores = 2)
expect(identical(in_parallel[[2]], fit$values))
