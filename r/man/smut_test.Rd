\name{smut_test}
\alias{smut_test}
\title{Multi-SNP mediation tests from individual data}
\description{
Tests whether a mediator carries the effect of a set of variants on a continuous, binary, count or
survival outcome, as \command{mediant smut} does. Mediation needs the variants to affect the mediator
(SKAT) and the mediator to affect the outcome given the variants (a mixed model), so its p-value is the
larger of the two.
}
\usage{
smut_test(formula, data, genotypes, mediator, type = NULL, sets = NULL, joint = FALSE,
          skat_weights = c(1, 1), count_model = "negbin", ties = "efron",
          eqtl_fdr = NULL, maf = 0, max_missing = 0.15, approx = FALSE)
}
\arguments{
\item{formula}{\code{outcome ~ covariates}, or \code{outcome ~ 1}, without the mediator. The outcome
  may be \code{Surv(time, status)}, and the right side may have an \code{offset()}. Covariates enter both
  models, which always have an intercept.}
\item{data}{A data frame with a row for each sample.}
\item{genotypes}{A matrix or data frame of samples by variants, with dosages from 0 to 2 or \code{NA}.}
\item{mediator}{Names of columns of \code{data}, or a vector, or a matrix of samples by mediators. Each
  mediator is tested on its own.}
\item{type}{\code{"continuous"}, \code{"binary"}, \code{"count"} or \code{"survival"}. By default
  survival for \code{Surv}; binary for 0/1, 1/2, a logical or a factor, whose second level is the case;
  and otherwise continuous. Counts must be declared.}
\item{sets}{A list, named by mediator, of the names or numbers of its columns of \code{genotypes}. By
  default each mediator has all of them.}
\item{joint}{\code{TRUE} also tests all the mediators together, and each given the others. A named list
  of mediators' names does so for each of those groups, on the union of their sets.}
\item{skat_weights}{SKAT weighs a variant by the Beta density with these shapes at its minor allele
  frequency. The SMUT package uses \code{c(1, 25)}, which hides common eQTLs.}
\item{count_model}{\code{"negbin"} or \code{"poisson"}.}
\item{ties}{\code{"efron"} or \code{"breslow"}, for tied survival times.}
\item{eqtl_fdr}{If given, only the mediator's eQTLs at this false discovery rate enter the outcome
  model.}
\item{maf}{The least minor allele frequency.}
\item{max_missing}{A variant is dropped if this share of its calls or more is missing. Other missing
  calls get the variant's mean.}
\item{approx}{Use the paper's approximate derivatives, for comparison with it.}
}
\details{
Rows of \code{genotypes}, and of a matrix of mediators, are matched to those of \code{data} by name if
both have row names, and otherwise by order. It is an error if that order contradicts IDs that stand
elsewhere, as in a column of \code{data} or in row names that are integers. Each test uses the samples that have its mediator, the
outcome and every covariate.
}
\value{
A \link[=mediant-result]{result} whose table \code{smut} has a row for each mediator:
\item{status}{\code{ok}, or why there is no result: \code{no_variants}, \code{no_eqtl},
  \code{too_few_samples}, \code{constant_mediator}, \code{constant_outcome}, \code{separation} (the
  outcome is predicted perfectly), \code{saturated} (no residual variance is left) or
  \code{not_converged}.}
\item{n, n_snps, n_snps_beta}{Samples, variants in the outcome model, and variants in SKAT.}
\item{p_beta}{SKAT: do the variants affect the mediator?}
\item{theta, se_theta, theta_lower, theta_upper}{The effect of one unit of the mediator, with its 95\%
  interval: a difference, or a log odds, rate or hazard ratio.}
\item{p_theta_corrected, p_iut_corrected}{The test of theta that holds its level when the same variants
  act on mediator and outcome, and the test of mediation from it. These are the ones to report.}
\item{fdr_hdmt, fdr_corrected}{Their false discovery rates, under the composite null and by Benjamini
  and Hochberg. They are equal with fewer than 200 tests.}
\item{p_theta, p_iut, fdr}{The published likelihood-ratio test, the test of mediation from it, and its
  false discovery rate.}
\item{share_mediated, share_lower, share_upper}{For a continuous outcome, the share of the variants'
  effect that the mediator carries, with its 95\% interval.}
\item{lrt, loglik, loglik_null, sigma2, dispersion}{The outcome model: \code{sigma2} is the variance of
  the variants' direct effects.}

With \code{joint}, the table \code{conditional} has those columns for each mediator given the rest of
its \code{group}, and \code{joint} a row for each group.
}
\references{Zhong et al., \emph{Generalized multi-SNP mediation intersection-union test}.}
\seealso{\code{\link{run_mediant}} for a whole genome, on several threads.}
\examples{
set.seed(1)
n <- nrow(Genotype_data)
samples <- data.frame(age = rnorm(n, 50, 10), gene2 = rnorm(n))
samples$gene1 <- rowSums(Genotype_data[, c(20, 90, 150)]) + rnorm(n)
samples$bmi <- 25 + 0.05 * samples$age + 0.6 * samples$gene1 + rnorm(n)
fit <- smut_test(bmi ~ age, samples, Genotype_data, c("gene1", "gene2"))
fit
plot(fit)

if (requireNamespace("survival")) {
  samples$time <- rexp(n, exp(0.5 * samples$gene1))
  samples$died <- rbinom(n, 1, 0.8)
  smut_test(survival::Surv(time, died) ~ age, samples, Genotype_data, "gene1")
}
}
