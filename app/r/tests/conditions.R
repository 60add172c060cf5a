# Bad input, warnings and interrupts.
source("helper/expect.R")
library(assay)

refuses <- function(code, kind, words) {
  error <- tryCatch(code, assay_error = identity)
  expect(
    inherits(error, paste0("assay_", kind, "_error")),
    grepl(words, conditionMessage(error), fixed = TRUE)
  )
}

refuses(cluster(iris, max_iterations = -1), "usage", "`max_iterations` must be")
refuses(cluster(iris, repeat_ = 0), "usage", "`repeat_` must be")
refuses(cluster(iris, method = "--k"), "usage", "--k")
refuses(cluster(iris, k = NA), "usage", "`k` must be")
refuses(cluster(iris, k = list(1)), "usage", "`k` must be")
refuses(cluster(iris, k = c(2, 5)), "usage", "`k` must be")
refuses(cluster(iris, apply = iris), "usage", "`apply` must be the result")
refuses(cluster(iris, apply = pca(iris)), "input", "`apply` needs a result of cluster")
refuses(cluster(iris, init = "absent"), "input", "`init` must be")
refuses(cluster(iris, device = "gpu:15"), "device", "`device`")
refuses(cluster(iris, columns = "Species"), "input", "`columns`")
refuses(pca(), "usage", "`data` is required")
refuses(pca(iris[0, ]), "input", "empty")
refuses(pca(data.frame()), "input", "empty")
refuses(pca(matrix(0, 3, 0)), "input", "empty")
refuses(pca(list(1, 2)), "input", "`data` must be a data frame")
refuses(pca(array(0, c(2, 2, 2))), "input", "only rows and columns")
refuses(pca(data.frame(z = 1i)), "input", "\"z\" of `data` is of type complex")
refuses(pca(data.frame(z = I(list(1, 2)))), "input", "of type list")
refuses(pca(structure(list(a = 1:3, b = 1), class = "data.frame")), "input", "same length")
refuses(median_filter(iris), "input", "must be an image")
refuses(median_filter(array(0, c(2, 2, 5))), "input", "5 channels")
for (bad in c(NA, -1, 2.5, 65536, Inf)) refuses(median_filter(matrix(bad, 3, 3)), "input", "0 to 1")
refuses(example_data("absent"), "usage", "no example")
refuses(analysis_help("absent"), "usage", "no analysis")
expect(identical(tryCatch(pca(NULL), error = conditionCall), quote(pca(NULL))))

warning_of <- function(code) tryCatch(code, assay_warning = conditionMessage)
infinite <- c(1, 3, Inf)
expect(
  grepl("1 infinite value", warning_of(assay::summary(infinite))),
  suppressWarnings(assay::summary(infinite))$tables$columns$mean == 2,
  infinite[3] == Inf,
  grepl("`fuzziness` has no effect", warning_of(cluster(iris[1:4], k = 2, fuzziness = 3)))
)

# This run would take hours. The signal is sent once its thread is there.
set.seed(3)
long <- rnorm(2e5)
before <- pca(USArrests, device = "cpu")$tables
is_running <- sprintf("grep -qs assay-task /proc/%d/task/*/comm", Sys.getpid())
system(wait = FALSE, sprintf(
  "(while kill -0 %1$d && ! %2$s; do sleep 0.1; done; kill -INT %1$d)", Sys.getpid(), is_running
))
outcome <- tryCatch(
  recurrence(long, dimension = 2, delay = 1, threshold = 0.1, repeat_ = 10000, device = "cpu"),
  interrupt = identity
)
expect(
  inherits(outcome, "interrupt"),
  identical(pca(USArrests, device = "cpu")$tables, before)
)
