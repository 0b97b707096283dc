#!/usr/bin/env Rscript
# CPU time and peak memory of `simulate mediation`, `linkage` and `smut`, on one thread.
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/simulations.R [--mediant PATH]
source("validation/smut_common.R")
options <- read_options()
out <- file.path(tempdir(), "result")

# `units` is how many pairs or studies the run makes; it is evaluated after the run.
time_simulation <- function(label, units, ...) {
  time <- system.time(run_mediant(options$mediant, "simulate", ..., "--threads", 1, "--out", out))
  seconds <- time[["user.child"]] + time[["sys.child"]]
  cat(sprintf("%-32s %6d in %6.2f s, %8.3f ms each, %4d MB\n", label, units, seconds,
              1000 * seconds / units, peak_megabytes(out)))
}

time_simulation("mediation", 50000, "mediation", "--replicates", 50000)

study <- file.path(tempdir(), "study")
run_mediant(options$mediant, "simulate", "study", "--mb", 10, "--cohort", 0, "--out", study)
time_simulation("linkage", nrow(read.delim(paste0(out, ".linkage.tsv"))), "linkage",
                rbind(c("--bfile", "--exposure", "--mediator"),
                      file.path(study, c("panel", "mqtl", "eqtl"))), "--p-mediator", 0.01)

for (type in c("binary", "count", "survival")) {
  replicates <- if (type == "survival") 100 else 10
  for (method in c("smut", "lasso")) {
    time_simulation(paste("smut, dense", type, method), replicates, "smut", "--type", type,
                    "--scenario", "dense", "--methods", method, "--replicates", replicates)
  }
}
