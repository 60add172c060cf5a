# Every analysis has its function, its help and a working example.
source("helper/expect.R")
library(assay)

for (name in analyses()$name) {
  expect(
    c("data", "device", "seed", "repeat_") %in% names(formals(getExportedValue("assay", name))),
    length(help((name), package = "assay")) == 1,
    any(grepl("gpu_memory", capture.output(analysis_help(name))))
  )
}

first <- examples()[!duplicated(examples()$analysis), ]
expect(nrow(first) >= 8)
for (call in first$call) {
  result <- suppressWarnings(eval(str2lang(call)))
  expect(
    length(result$values) > 0, vapply(result$tables, is.data.frame, NA),
    result$timing$runs$total_s > 0, !grepl("--[a-z]", capture.output(print(result)))
  )
}

expect(
  devices()$device[1] == "cpu",
  identical(formals(cluster)$restarts, 10),
  identical(summary, base::summary)
)
