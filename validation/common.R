# What every script that validates or times mediant shares.

# The defaults, overridden by arguments of the form --name value.
read_options <- function(...) {
  options <- list(mediant = "build/mediant", ...)
  arguments <- matrix(commandArgs(TRUE), 2)
  for (i in seq_len(ncol(arguments))) {
    name <- sub("^--", "", arguments[1, i])
    if (!name %in% names(options)) stop("the options are: ", toString(names(options)))
    options[[name]] <- methods::as(arguments[2, i], class(options[[name]]))
  }
  options
}

write_table <- function(table, path) {
  write.table(table, path, sep = "\t", quote = FALSE, row.names = FALSE)
}

run_mediant <- function(mediant, ...) {
  if (system2(mediant, shQuote(c(..., "--quiet"))) != 0) stop("mediant failed")
}

peak_megabytes <- function(prefix) {
  as.integer(sub(".* with ([0-9]+) MB.*", "\\1", tail(readLines(paste0(prefix, ".log")), 1)))
}
