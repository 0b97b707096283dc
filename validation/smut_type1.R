#!/usr/bin/env Rscript
# Type-I error of the theta test when the variants act on the outcome directly.
# Usage: Rscript validation/smut_type1.R [--effects paper|normal] [--replicates 2000] [--seed 1]
source("validation/smut_common.R")
options <- read_options(replicates = 2000, seed = 1, effects = "paper")
set.seed(options$seed)
pool <- genotype_pool(options$mediant)
folder <- file.path(tempdir(), "case")

settings <- list(
  list(name = "sparse", n = 1000, q = 100, causal = c(4, 3, 3)),
  list(name = "dense", n = 1000, q = 100, causal = c(45, 15, 15))
)

# The model's own assumption: every variant has a normal direct effect.
if (options$effects == "normal") {
  settings <- list(list(name = "normal", n = 1000, q = 100, causal = c(7, 0, 93)))
}

# Every replicate has its own direct effects and outcome; `batch` of them share the people, the
# variants and the mediator.
null_p_values <- function(setting, type, batch = 20) {
  locus <- draw_locus(pool, setting$n, setting$q, setting$causal)
  outcomes <- do.call(data.frame, replicate(batch, draw_outcome(type, linear_predictor(locus, 0)),
                                            simplify = FALSE))
  write_case(folder, locus, outcomes)
  arguments <- case_arguments(folder, type)
  for (column in c("outcome", "time", "status")) {
    arguments[arguments == column] <- paste(grep(column, names(outcomes), value = TRUE),
                                            collapse = ",")
  }
  run_smut(options$mediant, arguments)$p_theta
}

cat("effects\tn\tq\ttype\treplicates\tnot_ok\tlevel_0.05\tlevel_0.01\n")
for (setting in settings) {
  for (type in outcome_types) {
    p <- c(replicate(ceiling(options$replicates / 20), null_p_values(setting, type)))
    rates <- sapply(c(0.05, 0.01), function(level) mean(p < level, na.rm = TRUE))
    cat(setting$name, setting$n, setting$q, type, length(p), sum(is.na(p)), sprintf("%.4f", rates),
        sep = "\t")
    cat("\n")
  }
}
