# In a Latin-1 locale with a decimal comma, even where C's numbers follow it.
stopifnot(l10n_info()[["Latin-1"]])
invisible(suppressWarnings(Sys.setlocale("LC_NUMERIC", "de_DE")))
options(OutDec = ",")
locale <- Sys.getlocale()
stopifnot(Sys.localeconv()[["decimal_point"]] == ",")

size <- "Gr\xf6\xdfe"
data <- data.frame(c(0.5, 1.5, 2.5, 9.5))
names(data) <- size
result <- assay::summary(data, columns = size, quantiles = 0.25, where = paste(size, "< 2.75"))
refusal <- tryCatch(assay::summary(data, columns = "H\xf6he"), assay_error = conditionMessage)
stopifnot(
  identical(result$tables$columns$name, size),
  identical(result$tables$columns$mean, 1.5),
  identical(result$tables$quantiles[[size]], 1),
  identical(result$parameters$quantiles, 0.25),
  identical(eval(formals(assay::summary)$quantiles), assay::summary(1:9)$parameters$quantiles),
  grepl("H\u00f6he", refusal),
  grepl("^`columns`: .*Spalte", refusal),
  identical(Sys.getlocale(), locale)
)
