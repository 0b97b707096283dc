# Writes expected.tsv: the adapted LASSO on three cases of ../smut, by glmnet, glm and coxph.
# Run it in this folder.

fit_case <- function(case, family, folds = 5) {
  g <- as.matrix(read.delim(file.path("../smut", case, "genotypes.tsv.gz"))[-1])
  g <- g[, apply(g, 2, var) > 0 & !duplicated(t(g))]
  samples <- read.delim(file.path("../smut", case, "samples.tsv"))
  always <- as.matrix(samples[c("x1", "x2", "mediator")])
  n <- nrow(g)
  x <- scale(cbind(g, always)) * sqrt(n / (n - 1))
  y <- if (family == "cox") survival::Surv(samples$time, samples$status) else samples$outcome

  largest <- glmnet::glmnet(x, y, family, standardize = FALSE, nlambda = 5)$lambda[1]
  path <- glmnet::cv.glmnet(x, y, family = family, lambda = largest * 0.8^(0:21), thresh = 1e-14,
                            foldid = (seq_len(n) - 1) %% folds + 1, standardize = FALSE)
  b <- as.vector(path$glmnet.fit$beta[, path$index[1]])
  refitted <- cbind(g[, b[seq_len(ncol(g))] != 0, drop = FALSE], always)
  refit <- if (family == "cox") {
    survival::coxph(y ~ refitted, eps = 1e-11)
  } else {
    glm(y ~ refitted, family, epsilon = 1e-12)
  }
  last <- tail(coef(summary(refit)), 1)
  data.frame(case, largest_penalty = largest, penalty = path$lambda.min, l1_norm = sum(abs(b)),
             mediator = tail(b, 1), selected = ncol(refitted) - 3, theta = last[1],
             p = last[length(last)])
}

expected <- rbind(fit_case("bin_small_alt", "binomial"), fit_case("count_small_alt", "poisson"),
                  fit_case("surv_small_null", "cox"))
write.table(expected, "expected.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
