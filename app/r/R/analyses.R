# A function for each analysis, made from its plugin's descriptor.

state <- new.env(parent = emptyenv())

`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value

# Underscores take the place of dashes, and one is added to a reserved word or a name in `taken`.
r_names <- function(words, taken = character()) {
  words <- gsub("-", "_", words, fixed = TRUE)
  paste0(words, ifelse(make.names(words) != words | words %in% taken, "_", ""))
}

# What the package defines or calls, which an analysis of the same name would replace.
names_in_use <- function(package) {
  own <- as.list(package)
  called <- lapply(Filter(is.function, own), function(f) {
    setdiff(all.names(body(f)), all.vars(body(f)))
  })
  c(names(own), unlist(called))
}

# Adds the names that R knows it by: `r_name`, `inputs`, and `arguments` for its options.
name_analysis <- function(analysis, name, taken) {
  analysis$name <- name
  analysis$r_name <- r_names(name, taken)
  analysis$inputs <- paste0("data", c("", seq_len(analysis$max_inputs)[-1]))
  analysis$arguments <- r_names(names(analysis$options), c(analysis$inputs, "missing"))
  names(analysis$arguments) <- names(analysis$options)
  analysis
}

read_analyses <- function(package) {
  described <- .Call(c_describe_analyses)
  for (text in described$warnings) warn(text)
  Map(name_analysis, described$analyses, names(described$analyses), list(names_in_use(package)))
}

# A setting as it is typed on the command line, as R code.
as_code <- function(text, option) {
  if (option$type == "flag") return(identical(text, "true"))
  if (is.null(text)) return(NULL)
  items <- strsplit(text, ",", fixed = TRUE)[[1]]
  numbers <- suppressWarnings(as.numeric(items))
  if (length(items) > 0 && !anyNA(numbers)) {
    items <- numbers
  } else if (option$type != "columns") {
    items <- text
  }
  if (length(items) == 1) items else as.call(c(quote(c), as.list(items)))
}

make_formals <- function(analysis) {
  inputs <- formals(function(data) NULL)
  inputs[analysis$inputs[-1]] <- list(NULL)
  defaults <- lapply(analysis$options, function(option) as_code(option$default, option))
  names(defaults) <- analysis$arguments
  c(inputs, defaults, if (analysis$takes == "table") list(missing = NULL))
}

.onLoad <- function(libname, pkgname) {
  package <- asNamespace(pkgname)
  state$analyses <- read_analyses(package)
  for (analysis in state$analyses) {
    body <- call("run_analysis", analysis$name)
    assign(analysis$r_name, as.function(c(make_formals(analysis), body), package), package)
    namespaceExport(package, analysis$r_name)
  }
}

# An analysis must not hide a function of base R, so such a one is reached only as assay::name.
.onAttach <- function(libname, pkgname) {
  attached <- as.environment(paste0("package:", pkgname))
  rm(list = intersect(ls(attached), ls(baseenv())), envir = attached)
}

# The element `name` of each of `items`.
pick <- function(items, name, absent = NA_character_) {
  vapply(items, function(item) item[[name]] %||% absent, absent, USE.NAMES = FALSE)
}

example_call <- function(name, analysis) {
  settings <- analysis$examples[[name]]$options
  settings <- settings[names(settings) %in% names(analysis$options)]
  arguments <- Map(as_code, settings, analysis$options[names(settings)])
  names(arguments) <- analysis$arguments[names(settings)]
  callee <- call("::", quote(assay), as.name(analysis$r_name))
  as.call(c(callee, bquote(assay::example_data(.(name))), arguments))
}

analyses <- function() {
  known <- state$analyses
  data.frame(
    name = pick(known, "r_name"), title = pick(known, "title"), takes = pick(known, "takes"),
    summary = pick(known, "summary")
  )
}

examples <- function() {
  do.call(rbind, lapply(unname(state$analyses), function(analysis) {
    name <- as.character(names(analysis$examples))
    data.frame(
      name = name, analysis = rep(analysis$r_name, length(name)),
      summary = pick(analysis$examples, "summary"),
      call = vapply(lapply(name, example_call, analysis), deparse1, "")
    )
  }))
}

example_data <- function(name) {
  check_name(name)
  made <- .Call(c_describe_example, name)
  if (!is.null(made$error)) fail(made$error$kind, made$error$message)
  if (is.data.frame(made$data)) made$data else join_pages(made$data)
}

devices <- function() {
  described <- .Call(c_describe_devices)
  found <- described$devices
  if (!is.null(described$why_no_gpu)) message(described$why_no_gpu)
  data.frame(
    device = names(found), name = pick(found, "name"), threads = pick(found, "threads", NA_real_),
    memory = pick(found, "memory", NA_real_)
  )
}
