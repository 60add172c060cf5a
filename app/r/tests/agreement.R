# The same answers as R's own functions.
source("helper/expect.R")
set.seed(1)
same <- function(a, b) isTRUE(all.equal(a, b, tolerance = 1e-10, check.attributes = FALSE))

x <- matrix(rnorm(6000), ncol = 3) + sample(0:3, 2000, replace = TRUE)
start <- x[1:4, ]
theirs <- kmeans(x, start, iter.max = 300, algorithm = "Lloyd")
ours <- assay::cluster(x, init = start, tolerance = 0, device = "cpu")
renumbered <- ours$tables$points$cluster[match(1:4, theirs$cluster)]
expect(
  !anyDuplicated(renumbered),
  all(ours$tables$points$cluster == renumbered[theirs$cluster]),
  same(as.matrix(ours$tables$centres[renumbered, c("V1", "V2", "V3")]), theirs$centers),
  same(ours$values$inertia, theirs$tot.withinss)
)

for (scaled in c(FALSE, TRUE)) {
  theirs <- prcomp(USArrests, scale. = scaled)
  ours <- assay::pca(USArrests, scale = scaled, components = 4)
  components <- paste0("pc", 1:4)
  loadings <- as.matrix(ours$tables$loadings[components])
  signs <- diag(sign(colSums(loadings * theirs$rotation)))
  expect(
    same(ours$tables$components$variance, theirs$sdev^2),
    same(loadings %*% signs, theirs$rotation),
    same(as.matrix(ours$tables$scores[components]) %*% signs, theirs$x)
  )
}

if (requireNamespace("MASS")) {
  for (n in c(40, 41, 101)) {
    line <- data.frame(x = runif(n))
    line$y <- 2 + 3 * line$x + rnorm(n, sd = 0.1) + 5 * (seq_len(n) %% 4 == 0)
    theirs <- MASS::lqs(y ~ x, line, method = "lms", nsamp = "exact")
    ours <- assay::regression(line, x = "x", y = "y", method = "lms")$values
    expect(same(c(ours$intercept, ours$slope), coef(theirs)), same(ours$objective, theirs$crit))

    # Among its lines through two points, MASS may miss the best for trimmed squares.
    theirs <- MASS::lqs(y ~ x, line, method = "lts", nsamp = "exact")
    h <- n %/% 2 + 1
    ours <- assay::regression(line, x = "x", y = "y", method = "lts", h = h)$values
    expect(ours$objective <= theirs$crit * (1 + 1e-10), ours$objective > 0.9 * theirs$crit)
  }
}

ours <- assay::summary(airquality, columns = "Ozone", quantiles = c(0.1, 0.5))$tables
expect(
  same(ours$columns$mean, mean(airquality$Ozone, na.rm = TRUE)),
  same(ours$quantiles$Ozone, quantile(airquality$Ozone, c(0.1, 0.5), na.rm = TRUE))
)

series <- as.vector(Nile)
ours <- assay::recurrence(Nile, dimension = 2, delay = 1, threshold = 80.5, theiler = 0,
                          norm = "euclidean", normalize = "none")
expect(ours$values$recurrence_points == sum(as.matrix(dist(embed(series, 2))) < 80.5))

# Along the equator, a separation is a difference of right ascensions.
sky <- data.frame(ra = runif(200, 10, 20), dec = 0)
randoms <- data.frame(ra = runif(300, 10, 20), dec = 0)
ours <- suppressWarnings(assay::correlation(
  sky, randoms = randoms, min = 1, max = 4, bins = 3, spacing = "linear", sep_units = "deg",
  coord_units = "deg"
))$tables$correlation
count_pairs <- function(separations) tabulate(floor(separations), 3)
expect(
  ours$dd == count_pairs(dist(sky$ra)),
  ours$dr == count_pairs(abs(outer(sky$ra, randoms$ra, "-")))
)

tone <- exp(2i * pi * 125 * (0:1023) / 1000)
ours <- assay::beat(cbind(i = Re(tone), q = Im(tone)), i = "i", q = "q", fs = 1000, window = 64)
expect(nrow(ours$tables$beat) > 1, abs(ours$tables$beat$beat - 125) < 0.5)

grey <- matrix(sample(0:255, 35), 5, 7)
ours <- assay::median_filter(grey)$images[[1]]
for (row in 2:4) {
  for (column in 2:6) expect(ours[row, column] == median(grey[row + -1:1, column + -1:1]))
}
