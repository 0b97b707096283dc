locus <- example_locus
own <- subset(locus$harmonised, exposure == locus$exposure & pval.exposure < 1e-6)
mediate <- function(data, ld = locus$ld) {
  mvmr_mediation(data, locus$exposure, ld, locus$panel_size)$mediation
}

# The rows counted from their other alleles.
flipped <- function(data, rows) {
  for (role in c("exposure", "outcome")) {
    columns <- paste0(c("beta.", "effect_allele.", "other_allele."), role)
    data[rows, columns] <- cbind(-data[rows, columns[1]], data[rows, columns[3:2]])
  }
  data
}

test_that("independent instruments on any scale give the weighted regression through the origin", {
  set.seed(1)
  d <- data.frame(beta.exposure = runif(20, 0.1, 0.3), se.exposure = 0.01,
                  se.outcome = runif(20, 0.01, 0.05))
  for (spread in c(0.5, 2)) {
    d$beta.outcome <- 0.4 * d$beta.exposure + rnorm(20, sd = spread * d$se.outcome)
    naive <- summary(stats::lm(beta.outcome ~ 0 + beta.exposure, d, weights = se.outcome^-2))
    expect_close(ivw(d)$mr[c("beta", "se", "q")],
                 c(naive$coefficients[1], naive$coefficients[2] / min(naive$sigma, 1),
                   19 * naive$sigma^2), 1e-9)
  }
})

test_that("variants are matched by rsid too, and contradicting alleles or names are refused", {
  rows <- locus$harmonised[order(locus$harmonised$beta.exposure), ]
  renamed <- stats::setNames(rows, sub("^SNP$", "rsid", names(rows)))
  expect_identical(mediate(renamed), mediate(rows))
  expect_refusal(ivw(transform(own, effect_allele.outcome = other_allele.exposure)), "harmonised")
  beta <- matrix(1:8 / 10, 4, dimnames = list(letters[1:4], c("x", "m")))
  expect_refusal(mvmr_mediation(list(exposure_beta = beta, exposure_se = beta,
                                     outcome_beta = beta[4:1, 1], outcome_se = beta[, 1]), "x"),
                 "different orders")
})

test_that("LD is shrunk, and follows the order and the alleles of the data", {
  fit <- ivw(own, locus$ld, locus$panel_size)$mr
  names <- with(own, paste(SNP, effect_allele.exposure, other_allele.exposure, sep = "_"))
  shrinkage <- 2 / sqrt(locus$panel_size)
  d <- (1 - shrinkage) * locus$ld[names, names] + shrinkage * diag(nrow(own))
  weighted <- solve(d * tcrossprod(own$se.outcome), own$beta.exposure)
  expect_equal(fit$beta, sum(weighted * own$beta.outcome) / sum(weighted * own$beta.exposure))
  turned <- flipped(own, 1:5)[rev(seq_len(nrow(own))), ]
  expect_equal(ivw(turned, locus$ld, locus$panel_size)$mr, fit)
  expect_equal(ivw(own, unname(d), Inf)$mr, fit)
})

test_that("each pair of a harmonised frame is fitted on the rows to keep", {
  other <- transform(own, id.outcome = "second", beta.outcome = 2 * beta.outcome)
  spoilt <- transform(own[1, ], SNP = "rs0", beta.outcome = 9, mr_keep = FALSE)
  rows <- ivw(rbind(own, other, spoilt))$mr
  expect_equal(rows$beta, ivw(own)$mr$beta * 1:2)
  expect_match(rows$outcome[2], "(second)", fixed = TRUE)
  own$beta.outcome[1] <- NA
  expect_warning(fit <- ivw(own), own$SNP[1], class = "mediant_warning")
  expect_equal(fit$mr, ivw(own[-1, ])$mr)
})

test_that("mediation is the same from a frame, with any alleles, and from matrices", {
  data <- locus$harmonised
  expected <- mediate(data)
  expect_identical(expected$status, "ok")
  expect_equal(mediate(flipped(data, seq(2, nrow(data), 4))), expected)

  first <- data[data$exposure == locus$exposure, ]
  wide <- function(x) matrix(x, nrow(first), dimnames = list(first$SNP, unique(data$exposure)))
  matrices <- list(exposure_beta = wide(data$beta.exposure)[, 3:1],
                   exposure_se = wide(data$se.exposure)[, 3:1], outcome_beta = first$beta.outcome,
                   outcome_se = first$se.outcome, outname = data.frame(outcome = data$outcome[1]))
  expect_equal(mediate(matrices, `dimnames<-`(locus$ld, list(first$SNP, first$SNP))), expected)
  expect_refusal(mediate(matrices), "names alleles")

  naive <- with(matrices, stats::lm(outcome_beta ~ 0 + exposure_beta, weights = outcome_se^-2))
  expect_equal(mediate(matrices, NULL)$beta_direct, unname(stats::coef(naive)[3]))
})

test_that("the corrected interval covers the truth with a weakly measured mediator", {
  set.seed(1)
  x <- c(runif(20, 0.1, 0.2), rep(0, 20))
  m <- 0.5 * x + c(rep(0, 20), rnorm(20, sd = 0.05))
  se <- matrix(c(0.005, 0.015), 40, 2, byrow = TRUE, dimnames = list(NULL, c("x", "m")))
  pairs <- do.call(rbind, replicate(200, simplify = FALSE, mvmr_mediation(list(
    exposure_beta = cbind(x, m) + se * rnorm(80), exposure_se = se,
    outcome_beta = 0.2 * x + 0.4 * m + rnorm(40, sd = 0.003), outcome_se = rep(0.003, 40)
  ), "x")$mediation))
  covered <- sum(pairs$mp_corrected_lower < 0.5 & 0.5 < pairs$mp_corrected_upper)
  expect_gt(stats::binom.test(covered, 200, 0.95, "less")$p.value, 0.01)
  pooled <- pool_mediation(pairs[-(1:2)])$pooled[1, ]
  expect_lt(abs(pooled$mp_corrected - 0.5), 3 * pooled$se_mp_corrected)
  expect_lt(pooled$mp, 0.48)
})

test_that("unreported effects on the exposure keep their variants, if they are declared", {
  data <- subset(locus$harmonised, exposure != locus$exposure | pval.exposure < 1e-6)
  expect_warning(dropped <- mediate(data), "lack an effect")
  expect_identical(dropped$n_snps_direct, nrow(own))
  declare <- function(...) {
    mvmr_mediation(data, locus$exposure, locus$ld, locus$panel_size, unreported_limit = 0.028, ...)
  }
  kept <- declare(standardised = TRUE)$mediation
  whole <- mediate(locus$harmonised)
  expect_identical(kept$n_snps_direct, whole$n_snps_direct)
  expect_lt(abs(kept$mp_corrected - whole$mp_corrected), 0.1)
  expect_refusal(declare(), "standardised")
})

test_that("a fit that cannot be made has a status", {
  data <- locus$harmonised
  few <- data[!data$SNP %in% own$SNP[-(1:2)], ]
  expect_identical(mediate(few)$status, "too_few_instruments")
  expect_identical(mediate(data[!data$SNP %in% own$SNP, ])$status, "too_few_instruments")
  twin <- transform(data[data$exposure == data$exposure[nrow(data)], ], exposure = "twin")
  expect_identical(mediate(rbind(data, twin))$status, "collinear_mediators")
})

test_that("pooling is Sadler's equation 6, by set and by group", {
  pairs <- example_pairs[c("outcome", "status", "beta_total", "se_total", "beta_direct")]
  pairs$status[1:3] <- "no_mediator"
  result <- pool_mediation(split(pairs, pairs$outcome), min_pairs = 5)
  for (group in c("all", "trait2")) {
    own <- pairs[pairs$status == "ok" & (pairs$outcome == group | group == "all"), ]
    slope <- stats::coef(summary(stats::lm(beta_direct ~ 0 + beta_total, own)))[1:2] /
      sqrt(1 - sum(own$se_total^2) / sum(own$beta_total^2))
    row <- result$pooled[result$pooled$group == group & result$pooled$set == "detectable", ]
    expect_close(row[c("n_pairs", "mp", "se_mp")], c(nrow(own), 1 - slope[1], slope[2]), 1e-9)
  }
  expect_identical(nrow(result$comparisons), 12L)
  expect_warning(pool_mediation(pairs[1:4, ]), "takes 10 pairs")
})

test_that("mistakes are named", {
  expect_refusal(ivw(own[names(own) != "se.outcome"]), "lacks se.outcome")
  expect_refusal(ivw(rbind(own, own[1, ])), "more than one row")
  expect_refusal(ivw(transform(own, se.outcome = 0)), "above 0")
  expect_refusal(ivw(own, locus$ld), "panel_size")
  expect_refusal(ivw(own, locus$ld[1:3, 1:3], 500), "`ld` lacks")
  expect_refusal(ivw(own, 2 * locus$ld, 500), "correlations")
  expect_refusal(ivw(own, locus$ld^0, Inf), "positive definite")
  expect_refusal(ivw(transform(own, other_allele.exposure = "TT"), locus$ld, 500), "other alleles")
  expect_refusal(mvmr_mediation(locus$harmonised), "`exposure` must name one of")
  expect_refusal(mvmr_mediation(own, locus$exposure), "no mediator")
  expect_refusal(pool_mediation(list(example_pairs, example_pairs)), "there twice")
  expect_refusal(pool_mediation(example_pairs, "tissue"), "lacks 'tissue'")
})

test_that("every result prints, summarises and plots", {
  case <- read_case("cont_small_alt")
  results <- list(
    beta = ivw(own), p_q = ivw(locus$harmonised), mp = pool_mediation(example_pairs),
    mp_corrected = mvmr_mediation(locus$harmonised, locus$exposure),
    p_iut_corrected = smut_test(outcome ~ x2, case$d, case$g, c("mediator", "x1"), joint = TRUE)
  )
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  for (column in names(results)) {
    result <- results[[column]]
    expect_output(print(result), column)
    expect_output(print(summary(result)), column)
    expect_identical(plot(result, main = "A title"), result)
    expect_true(column %in% names(as.data.frame(result)))
  }
})
