quietly <- function(...) suppressWarnings(run_mediant(..., quiet = TRUE, threads = 1))

test_that("summary statistics give the program's numbers", {
  skip_without_program()
  study <- tempfile()
  quietly("simulate study", mb = 20, genes_per_mb = 3, density = 400, panel = 500, cohort = 0,
          p_mqtl = 1, absent = 0, out = study)
  files <- function(...) file.path(study, c(...))
  run <- quietly("mediate", bfile = files("panel"), exposure = files("mqtl"), min_pairs = 2,
                 mediator = files("eqtl"), outcome = files(sprintf("trait%d.ma", 1:3)))
  expect_identical(read_mediant(attr(run, "prefix")), run)
  ld <- panel_ld(read_panel(files("panel")), unique(run$instruments$variant))
  fitted <- run$mediation[run$mediation$status == "ok", ]
  expect_gt(nrow(fitted), 5)

  expect_close(ivw(run$instruments, ld, 500)$mr[c("beta", "se", "q")],
               run$mediation[c("beta_total", "se_total", "q_total")], 1e-5)
  ours <- mvmr_mediation(run$instruments, NULL, ld, 500, p_total = 1e-6)$mediation
  corrected <- grepl("_corrected|indirect|cov_total|mp_loo", names(ours))
  expect_same_table(ours[!corrected], fitted, 1e-4)
  passed_over <- with(run$mediators, paste(exposure, outcome)[selected == 0])
  whole <- !paste(fitted$exposure, fitted$outcome) %in% passed_over
  expect_gt(sum(whole), 0)
  expect_same_table(ours[whole, ], fitted[whole, ], 1e-4)
  pooled <- pool_mediation(run, min_pairs = 2)
  expect_same_table(pooled$pooled, run$pooled, 1e-5)
  expect_same_table(pooled$comparisons, run$comparisons, 1e-4)
})

test_that("individual data give the program's numbers", {
  skip_without_program()
  set.seed(1)
  for (name in c("cont_small_alt", "bin_missing", "count_small_alt")) {
    case <- read_case(name)
    case$d$second <- case$d$mediator + rnorm(150)
    mediators <- c("mediator", "second")
    run <- quietly("smut", genotypes = data.frame(case$d[1], case$g), pheno = case$d, joint = TRUE,
                   mediator_col = mediators, outcome_col = "outcome", covar_cols = c("x1", "x2"),
                   type = case$expected$type, skat_weights = c(1, 2), maf = 0.02)
    ours <- smut_test(case$formula, case$d, case$g, mediators, case$expected$type, joint = TRUE,
                      skat_weights = c(1, 2), maf = 0.02)
    expect_setequal(names(ours), names(run))
    for (table in names(ours)) expect_same_table(ours[[table]], run[[table]], 1e-5)
  }
})

test_that("a factor of numbers stays a factor, and a logical can name the case", {
  skip_without_program()
  case <- read_case("bin_missing")
  d <- transform(case$d, site = factor(1:5), well = outcome == 0)
  run <- quietly("smut", genotypes = data.frame(d[1], case$g), pheno = d, type = "binary",
                 mediator_col = "mediator", outcome_col = "well", case_level = FALSE,
                 covar_cols = "site")
  expect_close(run$smut$theta, smut_test(outcome ~ site, d, case$g, "mediator")$smut$theta, 1e-5)
})

test_that("the program's notes and errors become conditions, and old tables are not returned", {
  skip_without_program()
  out <- tempfile("it's here")
  writeLines("a\n1", paste0(out, ".stale.tsv"))
  notes <- capture_messages(run <- run_mediant("pool", example_pairs, out = out))
  expect_match(notes, "pairs read", all = FALSE)
  expect_setequal(names(run), c("pooled", "comparisons"))
  expect_refusal(quietly("pool", "absent.tsv"), "absent.tsv")
  expect_refusal(quietly("pool", example_pairs, colour = "red"), "--colour")
})

test_that("an absent program is named", {
  expect_error(run_mediant("mr", program = "no-such-mediant"), "no-such-mediant",
               class = "mediant_program_error")
})

test_that("names stay text, and small p-values keep their size", {
  prefix <- tempfile()
  writeLines(c("exposure\teffect_allele\tgene\tbeta\tp", "007\tT\t'=A1\t-0.5\t3.1e-412",
               "1e3\tT\tF\tNA\t0.5"), paste0(prefix, ".mr.tsv"))
  table <- read_mediant(prefix)$mr
  expect_identical(table[1:4], data.frame(exposure = c("007", "1e3"), effect_allele = "T",
                                          gene = c("=A1", "F"), beta = c(-0.5, NA)))
  expect_equal(table$log10_p, c(log10(3.1) - 412, log10(0.5)))
  expect_refusal(read_mediant(tempfile()), "no table")
})
