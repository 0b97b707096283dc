# What the benchmarks of summary statistics share.

source("validation/common.R")

# Wall and CPU seconds and peak megabytes, with the shell and GNU time: the median of `runs` runs.
measure_wrapped <- function(command, runs = 1) {
  report <- tempfile()
  once <- function() {
    spent <- system.time(status <- system(paste(
      "exec /usr/bin/time -f %M -o", report, command, ">/dev/null 2>&1"
    )))
    if (status != 0) stop("failed: ", command, call. = FALSE)
    c(wall = spent[["elapsed"]], cpu = spent[["user.child"]] + spent[["sys.child"]],
      mb = scan(report, quiet = TRUE) / 1024)
  }
  system("sync") # or a run waits for the disk to take the study that has just been written
  apply(replicate(runs, once()), 1, stats::median)
}

wrapper_cost <- measure_wrapped("true", 21) * c(1, 1, 0)

# The same of the process alone.
measure <- function(command, runs = 1) measure_wrapped(command, runs) - wrapper_cost

read_tsv <- function(path) utils::read.delim(path, check.names = FALSE)

# Prints a table, and fails if a row has missed its floor.
finish <- function(rows) {
  table <- do.call(rbind, rows)
  print(table, digits = 3, row.names = FALSE, width = 200)
  quit(status = any(table$ratio < table$floor, na.rm = TRUE))
}
