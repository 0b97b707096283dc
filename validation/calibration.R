#!/usr/bin/env Rscript
# Regenerates the table of docs/validation.md, as OUT/calibration.tsv and OUT/calibration.md.
# Usage: Rscript validation/calibration.R [--mediant PATH] [--out DIR] [--effort 1] [--studies DIR]
#                                         [--parts summary,smut]
#   --studies  as in summary_calibration.R
#   --parts    the parts to run; the others' rows are taken from an earlier run in OUT
source("validation/common.R")
options <- read_options(out = "build/validation", effort = 1, studies = "", parts = "summary,smut")

run_part <- function(part) {
  arguments <- c(sprintf("validation/%s_calibration.R", part), "--mediant", options$mediant,
                 "--out", options$out, "--effort", options$effort,
                 if (part == "summary" && nzchar(options$studies)) c("--studies", options$studies))
  if (system2("Rscript", shQuote(arguments)) != 0) stop(part, " failed")
}
for (part in strsplit(options$parts, ",")[[1]]) run_part(part)

files <- file.path(options$out, c("summary_calibration.tsv", "smut_calibration.tsv"))
rows <- do.call(rbind, lapply(files[file.exists(files)], read.delim,
                              colClasses = c(target = "character")))
rows <- rows[order(match(rows$topic, rows$topic)), ]
write_table(rows, file.path(options$out, "calibration.tsv"))

# To the second digit of a small error, or the first of a large one.
with_error <- function(value, se) {
  digits <- ifelse(is.na(se) | se == 0, 3, pmax(0, -floor(log10(se / 3))))
  text <- sprintf("%.*f", digits, value)
  ifelse(is.na(value), "", ifelse(is.na(se), value, sprintf("%s ± %.*f", text, digits, se)))
}
rows$published <- with_error(rows$published, rows$published_se)
rows$new <- with_error(rows$new, rows$new_se)
rows$target[is.na(rows$target)] <- ""

# The levels of one test share a line.
rows$measure <- sub("^(type-I error) at .*", "\\1", rows$measure)
setting <- paste(rows$topic, rows$setting)
line <- cumsum(!duplicated(paste(setting, rows$measure)))
joined <- function(text) tapply(text, line, paste, collapse = ", ")
first_only <- function(text, key) ifelse(duplicated(key), "", text)[!duplicated(line)]
writeLines(c("| Topic | Setting | Measure | Target | Published | New |",
             "|---|---|---|---|---|---|",
             paste("|", first_only(rows$topic, rows$topic), "|", first_only(rows$setting, setting),
                   "|", first_only(rows$measure, line), "|", joined(rows$target), "|",
                   joined(rows$published), "|", joined(rows$new), "|")),
           file.path(options$out, "calibration.md"))
