test_that("a formula gives the stored results", {
  skip_if_not_installed("survival")
  columns <- c("theta", "se_theta", "loglik", "p_theta", "p_beta")
  for (name in setdiff(case_names(), "bin_missing")) {
    case <- read_case(name)
    type <- if (case$expected$type == "count") "count"
    row <- smut_test(case$formula, case$d, case$g, "mediator", type)$smut
    expect_identical(row$type, case$expected$type)
    expect_close(row[columns], case$expected[columns], 5e-3, name)
  }
})

test_that("samples are matched by row name, and each test has its own complete ones", {
  case <- read_case("cont_small_alt")
  d <- case$d
  expected <- smut_test(outcome ~ x1 + x2, d[-(1:2), ], case$g[-(1:2), ], "mediator")$smut
  rownames(case$g) <- rownames(d) <- paste0("s", 1:150)
  d$gappy <- replace(d$mediator, 2, NA)
  d$x2 <- factor(d$x2, labels = c("female", "male"))
  d <- data.frame(d[c("outcome", "x1", "x2", "mediator", "gappy")], site = "one", none = NA)
  rows <- smut_test(outcome ~ ., d, case$g[150:2, ], c("mediator", "gappy", "none"))$smut
  expect_identical(rows$n, c(149L, 148L, 0L))
  expect_identical(rows$status[3], "too_few_samples")
  expect_close(rows[2, c("theta", "p_iut", "p_iut_corrected")],
               expected[c("theta", "p_iut", "p_iut_corrected")], 1e-6)
})

test_that("an order that contradicts the samples' IDs is refused", {
  case <- read_case("cont_small_alt")
  test <- function(d, g, mediator = "mediator") smut_test(outcome ~ x1, d, g, mediator)$smut$p_iut
  expected <- test(case$d, case$g)
  rownames(case$g) <- ids <- 1000L + 1:150
  numbered <- data.frame(case$d, row.names = ids)
  expect_identical(test(numbered, case$g), expected)
  expect_close(test(numbered[150:2, ], case$g), test(numbered[-1, ], case$g[-1, ]), 1e-6)
  expect_refusal(test(numbered[150:1, ], case$g), "another order")
  expect_refusal(test(data.frame(numbered, eid = rev(ids))[-1, ], case$g), "or row names")
  expect_refusal(test(data.frame(case$d, eid = rev(ids) + 0), case$g), "another order")
  expect_refusal(test(case$d, case$g, stats::setNames(case$d$mediator, rev(ids))), "another order")
})

test_that("columns that would quietly change the model are refused", {
  case <- read_case("cont_small_alt")
  d <- transform(case$d, age = replace(round(10 * x1), 1, "unknown"), id = paste0("s", 1:150),
                 plink = rep(c(1, 2, -9), 50), arm = factor(c("case", "control")))
  test <- function(formula, ...) smut_test(formula, d, case$g, "mediator", ...)$smut
  expect_refusal(test(outcome ~ age), "unknown")
  expect_refusal(test(outcome ~ id), "an ID")
  expect_refusal(test(plink ~ 1), "NA where missing")
  expect_refusal(test(outcome ~ survival::strata(x2)), "not supported")
  expect_warning(test(arm ~ 1), "'control'")
  expect_identical(test(outcome ~ 1, sets = list(mediator = 1, mediator = 2:3)),
                   test(outcome ~ 1, sets = list(mediator = 1:3)))
})

test_that("sets give each mediator its own variants", {
  case <- read_case("cont_small_alt")
  m <- cbind(a = case$d$mediator, b = case$d$mediator)
  rows <- smut_test(outcome ~ x1, case$d, case$g, m,
                    sets = list(b = 11:40, a = colnames(case$g)[1:10]))$smut
  alone <- function(set) smut_test(outcome ~ x1, case$d, case$g[, set], "mediator")$smut$p_iut
  expect_equal(rows$p_iut, c(alone(1:10), alone(11:40)))
  expect_equal(rows$fdr, stats::p.adjust(rows$p_iut, "BH"))
})

test_that("a p-value too small for a double keeps its logarithm", {
  set.seed(1)
  g <- matrix(rbinom(6000, 2, 0.3), 3000)
  d <- data.frame(m = 5 * g[, 1] + rnorm(3000), y = rnorm(3000))
  fit <- smut_test(y ~ 1, d, g, "m")
  expect_lt(fit$smut$log10_p_beta, -400)
  expect_output(print(fit), "e-[4-9][0-9][0-9]")
})

test_that("mistakes are named", {
  case <- read_case("bin_small_alt")
  test <- function(formula, mediator = "mediator", ..., g = case$g) {
    smut_test(formula, case$d, g, mediator, ...)
  }
  expect_refusal(test(outcome ~ mediator + x1), "must not be in `formula`")
  expect_refusal(test(outcome ~ age), "'age' not found")
  expect_refusal(test(outcome ~ x1 + strata(x2)), "strata")
  expect_refusal(test(outcome ~ x1 + (1 | x2)), "random effects")
  expect_refusal(test(ifelse(outcome, "case", "control") ~ 1), "make it a factor")
  expect_refusal(test(outcome ~ 1, "gene"), "lacks 'gene'")
  expect_refusal(test(outcome ~ 1, g = case$g[-1, ]), "149 rows")
  expect_refusal(test(outcome ~ 1, g = case$g + 1), "it has 3")
  expect_refusal(test(outcome ~ 1, sets = list(mediator = "rs0")), "no column rs0")
  expect_refusal(test(outcome ~ 1, skat_weights = c(0, 1)), "skat_weights")
  expect_refusal(test(outcome ~ 1, joint = list(a = "gene")), "gene")
})

test_that("one long call to the core can be interrupted", {
  skip_on_os("windows")
  set.seed(1)
  g <- matrix(rbinom(600 * 300, 2, 0.3), 600)
  d <- data.frame(y = rbinom(600, 1, 0.5))
  mediators <- matrix(rnorm(600 * 2000), 600) # a minute's work
  system(sprintf("(sleep 1; kill -INT %d)", Sys.getpid()), wait = FALSE)
  seconds <- system.time(
    ending <- tryCatch(smut_test(y ~ 1, d, g, mediators), interrupt = function(e) "interrupted")
  )
  expect_identical(ending, "interrupted")
  expect_lt(seconds[["user.self"]], 5)
})
