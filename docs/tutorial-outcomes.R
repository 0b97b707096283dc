# Simulates an outcome of each type for the GEUVADIS samples, in which one gene mediates.
# Usage: Rscript tutorial-outcomes.R GENES.bed.gz OUTCOMES.tsv
paths <- commandArgs(TRUE)
genes <- read.delim(paths[1], check.names = FALSE)
expression <- unlist(genes[genes$gene == "ENSG00000172404.4", -(1:6)])
n <- length(expression)

set.seed(1)
eta <- 0.8 * drop(scale(expression))
failure <- rexp(n, exp(eta))
outcomes <- data.frame(
  id = names(expression),
  level = eta + rnorm(n),
  disease = rbinom(n, 1, plogis(2 * eta)),
  visits = rnbinom(n, size = 4, mu = exp(eta)),
  time = pmin(failure, 2),
  died = as.integer(failure < 2)
)
write.table(outcomes, paths[2], sep = "\t", quote = FALSE, row.names = FALSE)
