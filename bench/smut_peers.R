#!/usr/bin/env Rscript
# CPU seconds for one test on one thread: mediant, from its start to its exit and reading its files,
# against GSMUT's fast mode and mgcv::bam or coxme on data in memory.
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/smut_peers.R --library DIR [--limit SECONDS]
#   --library  an R library that has SMUT and coxme
#   --large    a folder with the cases cont_large, bin_large, ...; simulated if not given
source("validation/smut_common.R")
options <- read_options(library = "", limit = 60, large = "", only = ".")
.libPaths(c(options$library, .libPaths()))
for (package in c("SMUT", "mgcv", "coxme")) loadNamespace(package)

gsmut <- function(g, d, type) {
  outcome <- if (type == "survival") cbind(d$time, d$status) else d$outcome
  SMUT::GSMUT(g, d$mediator, outcome, cbind(d$x1, d$x2), type, approxi = TRUE)
}

# One fit and a Wald test, without SKAT: less work than the test that mediant makes.
other_route <- function(g, d, type) {
  d$g <- scale(g, scale = FALSE)
  if (type == "survival") {
    return(coxme::coxme(survival::Surv(time, status) ~ x1 + x2 + mediator + (g | 1), d))
  }
  family <- switch(type, continuous = gaussian(), binary = binomial(), count = mgcv::nb())
  mgcv::bam(outcome ~ x1 + x2 + mediator + g, family, d, paraPen = list(g = list(diag(ncol(g)))),
            method = "fREML")
}

# In a child process, which can be stopped inside compiled code. A stopped run gives a lower bound.
time_peer <- function(peer, ...) {
  start <- proc.time()
  job <- parallel::mcparallel(sum(system.time(peer(...))[1:2]), silent = TRUE)
  seconds <- parallel::mccollect(job, wait = FALSE, timeout = options$limit)[[1]]
  if (is.numeric(seconds)) return(list(seconds = seconds, bound = ""))
  if (!is.null(seconds)) stop(seconds)
  tools::pskill(job$pid, tools::SIGKILL)
  suppressWarnings(parallel::mccollect(job))
  Sys.sleep(0.5)
  list(seconds = sum((proc.time() - start)[4:5]), bound = ">")
}

large <- options$large
if (large == "") {
  large <- tempdir()
  set.seed(1)
  locus <- draw_locus(genotype_pool(options$mediant), 5000, 500, c(90, 30, 30), 0.2)
  for (name in names(outcome_types)) {
    outcome <- draw_outcome(outcome_types[[name]], linear_predictor(locus, 0.05, 0.1))
    write_case(file.path(large, paste0(name, "_large")), locus, outcome)
  }
}

cat("case\tmediant\tgsmut\tratio\tother\tratio\n")
folders <- c(Sys.glob("tests/data/smut/*_paper*"), Sys.glob(file.path(large, "*_large")))
for (folder in grep(options$only, folders, value = TRUE)) {
  type <- outcome_types[[sub("_.*", "", basename(folder))]]
  ours <- median(replicate(5, attr(run_smut(options$mediant, case_arguments(folder, type)), "cpu")))
  g <- as.matrix(read.delim(file.path(folder, "genotypes.tsv.gz"))[-1]) + 0
  d <- read.delim(file.path(folder, "samples.tsv"))
  compare <- function(peer) {
    time <- time_peer(peer, g, d, type)
    paste0(time$bound, c(sprintf("%.1f", time$seconds), sprintf("%.0f", time$seconds / ours)))
  }
  cat(basename(folder), sprintf("%.3f", ours), if (nrow(g) > 1000) c("", "") else compare(gsmut),
      compare(other_route), sep = "\t")
  cat("\n")
}
