# A plugin that came after the package gets its function, and shows what it is handed.
library(assay)

stopifnot(
  "third_party" %in% analyses()$name,
  identical(formals(third_party)$count, 7),
  any(grepl("100% of this {back}", capture.output(analysis_help("third_party")), fixed = TRUE))
)

# Doubles stay where they are. The plugin tells the address of the last column.
offset <- function(data, vector) {
  on.exit(untracemem(vector))
  third_party(data)$values$address - as.numeric(gsub("[<>]", "", tracemem(vector)))
}
x <- runif(1000)
header <- offset(x, x)
m <- matrix(runif(3000), 1000)
stopifnot(
  length(header) == 1, header > 0, header < 100,
  offset(data.frame(a = "text", x), x) == header,
  offset(m, m) == header + 2000 * 8
)

# Each type of column.
noon <- as.POSIXct("2020-01-02 12:00", tz = "UTC")
given <- data.frame(
  number = c(1.5, NA), whole = c(NA, 2L), truth = c(TRUE, NA), level = factor(c("b", NA)),
  text = c(NA, "NA"), day = as.Date(c("2020-01-02", NA)), time = c(noon, NA)
)
expected <- data.frame(
  number = c(1.5, NA), whole = c(NA, 2), truth = c(1, NA), level = c("b", NA),
  text = c(NA, "NA"), day = noon + c(-12 * 3600, NA), time = noon + c(0, NA)
)
stopifnot(identical(third_party(given)$tables$seen, expected))

# Counts keep their digits.
stopifnot(identical(third_party(1, count = 2^53)$values$count, 2^53))
large <- suppressWarnings(third_party(1, count = "9007199254740993"))
stopifnot(
  identical(attr(large$values$count, "digits"), "9007199254740993"),
  identical(large$parameters$count, "9007199254740993"),
  inherits(tryCatch(third_party(1, count = 2^60), warning = identity), "assay_warning")
)
