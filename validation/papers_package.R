#!/usr/bin/env Rscript
# The R package's test for continuous outcomes on dense binary data, beside the linear mixed model
# that `simulate smut --methods continuous` fits. The studies are a quarter of the paper's size,
# since the package inverts an n x n matrix in each of up to 100 iterations.
# Usage: Rscript validation/papers_package.R --library DIR [--replicates N] [--mediant PATH]
#   --library  an R library that has SMUT
source("validation/smut_common.R")
options <- read_options(library = "", replicates = 40L)
.libPaths(c(options$library, .libPaths()))
set.seed(1)
pool <- genotype_pool(options$mediant)
folder <- file.path(tempdir(), "case")

p_values <- replicate(options$replicates, {
  locus <- draw_locus(pool, 250, 225, c(75, 25, 25), 0.6)
  outcome <- draw_outcome("binary", linear_predictor(locus, 0.2))
  write_case(folder, locus, outcome)
  c(package = SMUT::Testing_coefficient_of_mediator(locus$g, locus$samples$mediator,
                                                    outcome$outcome),
    mediant = run_smut(options$mediant, case_arguments(folder, "continuous"))$p_theta)
})
cat("Rejected at 5%, of", options$replicates, "\n")
print(rowSums(p_values < 0.05))
