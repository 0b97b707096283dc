# How time and memory grow with each dimension of a study of summary statistics.
#
#   Rscript bench/growth.R [--mb 20] [--runs 9] [--jobs tenfold,traits,threads,locus] [--keep DIR]
#
# Each study is simulated, with chromosomes of --mb megabases; --keep leaves them in DIR for the
# next run. Times are CPU seconds on one thread, but wall seconds where threads are compared, which
# needs two idle cores. It fails if a ratio is above its limit.
source("bench/common.R")
options <- read_options(mb = 20, runs = 9, jobs = "tenfold,traits,threads,locus", keep = tempdir())
mediant <- normalizePath(options$mediant)
dir.create(options$keep, showWarnings = FALSE)
setwd(options$keep)

usual <- c(chromosomes = 1, density = 2800, "probes-per-mb" = 60, "genes-per-mb" = 7, panel = 3781,
           traits = 1)

# The folder of a study that differs from the usual one in `changes`.
study <- function(changes = NULL) {
  sizes <- c(replace(usual, names(changes), changes), mb = options$mb)
  folder <- paste(sizes, collapse = "_")
  if (!file.exists(file.path(folder, "study.log"))) {
    run_mediant(mediant, "simulate", "study", "--cohort", 0, "--out", folder,
                rbind(paste0("--", names(sizes)), sizes))
  }
  folder
}

analyses <- c(
  "trait screen" = "mr --exposure @mqtl --outcome @trait1.ma",
  "DNAm-transcript screen" = "mr --exposure @mqtl --outcome @eqtl",
  mediation = "mediate --exposure @mqtl --mediator @eqtl --outcome @trait1.ma"
)

command <- function(analysis, folder, threads = 1) {
  arguments <- gsub("@", paste0(folder, "/"), paste(analysis, "--bfile @panel"))
  paste(mediant, arguments, "--out", paste0(folder, "/timed", threads), "--threads", threads)
}

# One row for each analysis. `before` and `after` make its two commands, which take turns, since a
# shared machine's speed drifts.
compare <- function(change, limit, before, after, chosen = analyses, clock = "cpu") {
  do.call(rbind, lapply(names(chosen), function(analysis) {
    commands <- c(before(chosen[[analysis]]), after(chosen[[analysis]]))
    turns <- replicate(options$runs, sapply(commands, measure, USE.NAMES = FALSE))
    spent <- apply(turns, 1:2, stats::median)
    data.frame(change, analysis, before_s = spent[clock, 1], after_s = spent[clock, 2],
               ratio = spent[clock, 2] / spent[clock, 1], limit,
               before_mb = spent["mb", 1], after_mb = spent["mb", 2])
  }))
}
on <- function(folder, threads = 1) function(analysis) command(analysis, folder, threads)
genome <- function() study(c(chromosomes = 10))

jobs <- list(
  tenfold = function() {
    do.call(rbind, lapply(setdiff(names(usual), "traits"), function(size) {
      compare(paste("10 x", size), 12, on(study()), on(study(10 * usual[size])))
    }))
  },
  traits = function() {
    folder <- study(c(traits = 20))
    compare("20 traits", 5, on(folder),
            function(analysis) command(sub("trait1.ma", "trait*.ma", analysis), folder),
            analyses[-2])
  },
  threads = function() {
    compare("2 threads", 1 / 1.8, on(genome()), on(genome(), 2), clock = "wall")
  },
  # The text files of all chromosomes must still be passed over.
  locus = function() {
    measure(command(analyses[["mediation"]], genome()))
    writeLines(read_tsv(file.path(genome(), "timed1.mediation.tsv"))$exposure[1], "probe")
    compare("one probe of 10 chromosomes", 0.2, on(genome()),
            function(analysis) command(paste(analysis, "--extract-exposure probe"), genome()))
  }
)
table <- do.call(rbind, lapply(jobs[strsplit(options$jobs, ",")[[1]]], function(job) job()))
print(table, digits = 3, row.names = FALSE, width = 200)
quit(status = any(table$ratio > table$limit))
