#!/usr/bin/env Rscript
# Bias, error and coverage of the proportions, and the level and power of the linkage tests, with
# the published results beside the new. Writes OUT/summary_calibration.tsv.
# Usage: Rscript validation/summary_calibration.R [--mediant PATH] [--out DIR] [--effort 1]
#                                                 [--seed 6007] [--only PATTERN] [--studies DIR]
#   --effort   multiplies the replicates
#   --only     runs the settings whose "topic, setting" matches
#   --studies  adds a setting for the studies in DIR's folders, from any generator that writes the
#              files of `mediant simulate study` with a true proportion of 0.35
source("validation/common.R")
options <- read_options(out = "build/validation", effort = 1, seed = 6007, only = ".", studies = "")
truth <- 0.35
result <- file.path(tempdir(), "result")
results <- NULL

analyse <- function(...) run_mediant(options$mediant, ..., "--no-report", "--out", result)
table_of <- function(name) read.delim(paste0(result, ".", name, ".tsv"))

# `draw` returns the row of one independent study, and `summarise` turns them all into rows.
calibrate <- function(topic, setting, studies, draw, summarise) {
  if (!grepl(options$only, paste(topic, setting, sep = ", "))) return()
  drawn <- do.call(rbind, lapply(studies, draw))
  results <<- rbind(results, cbind(topic, setting, summarise(drawn)))
}

name_of <- function(setting) if (is.null(setting)) "defaults" else paste(setting, collapse = " ")

seeds <- function(count) options$seed + seq_len(max(2, round(count * options$effort)))

# Each of these gives an estimate and its Monte Carlo error.
average <- function(x) c(mean(x, na.rm = TRUE), sd(x, na.rm = TRUE) / sqrt(sum(!is.na(x))))
root_mean_square <- function(x) {
  squares <- average(x^2)
  c(sqrt(squares[1]), squares[2] / 2 / sqrt(squares[1]))
}
rate <- function(hits, trials) {
  share <- sum(hits) / sum(trials)
  c(share, average(hits - share * trials)[2] / mean(trials))
}

compare <- function(measure, target, published, new) {
  values <- signif(c(published, new), 4)
  data.frame(measure, target, published = values[1], published_se = values[2], new = values[3],
             new_se = values[4])
}

pooled_errors <- function(d) {
  bias <- average(d$mp - truth)
  error <- root_mean_square(d$mp - truth)
  rbind(compare("bias", sprintf("within %.3f", max(0.01, abs(bias[1]) / 2)), bias,
                average(d$mp_corrected - truth)),
        compare("RMSE", sprintf("<= %.3f", error[1]), error,
                root_mean_square(d$mp_corrected - truth)),
        compare("coverage, pooled", 0.95, average(abs(d$mp - truth) < 1.96 * d$se_mp),
                average(d$mp_corrected_lower < truth & truth < d$mp_corrected_upper)))
}

pair_coverage <- function(proportion, indirect) {
  rbind(compare("coverage, one pair's proportion", "0.93 to 0.97", c(NA, NA), proportion),
        compare("coverage, one pair's indirect effect", "0.93 to 0.97", c(NA, NA), indirect))
}

# 1. Sadler's model: 500 pairs with independent instruments.
for (setting in list(NULL, c("--n-mediator", 3000), c("--n-mediator", 1000),
                     c("--h2-mediator", 0.003), c("--h2-mediator", 0.001),
                     c("--h2-exposure", 0.01))) {
  calibrate("Proportion without LD", name_of(setting),
            seeds(100), function(seed) {
              analyse("simulate", "mediation", setting, "--seed", seed)
              table_of("simulation")
            }, function(d) {
              rbind(pooled_errors(d),
                    pair_coverage(average(d$coverage_mp), average(d$coverage_indirect)))
            })
}

# 2. Whole studies of 35 Mb with coalescent LD.
simulate_study <- function(seed, ...) {
  folder <- file.path(tempdir(), "study")
  run_mediant(options$mediant, "simulate", "study", "--mb", 35, "--cohort", 0, "--seed", seed, ...,
              "--out", folder)
  folder
}

inputs <- function(folder, ...) {
  files <- c(bfile = "panel", exposure = "mqtl", ...)
  rbind(paste0("--", names(files)), file.path(folder, files))
}

# Single pairs are judged where the lead is the causal probe, since no other has a true proportion.
mediate_study <- function(folder) {
  analyse("mediate", inputs(folder, mediator = "eqtl"),
          "--outcome", Sys.glob(file.path(folder, "trait*.ma")),
          "--min-pairs", 5, "--panel-resamples", 0, "--no-linkage")
  chains <- read.delim(file.path(folder, "truth_chains.tsv"))
  pairs <- merge(table_of("mediation"), unique(chains[c("probe", "trait", "theta_total")]),
                 by.x = c("exposure", "outcome"), by.y = c("probe", "trait"))
  pairs <- pairs[pairs$status == "ok", ]
  indirect <- truth * pairs$theta_total
  pooled <- table_of("pooled")
  cbind(pooled[pooled$group == "all" & pooled$set == "detectable", ][1, ], pairs = nrow(pairs),
        covered = sum(pairs$mp_corrected_lower <= truth & truth <= pairs$mp_corrected_upper),
        indirect_covered = sum(pairs$indirect_lower <= indirect & indirect <= pairs$indirect_upper))
}

study_errors <- function(d) {
  rbind(pooled_errors(d),
        pair_coverage(rate(d$covered, d$pairs), rate(d$indirect_covered, d$pairs)))
}

for (setting in list(NULL, c("--eqtl-n", 3000), c("--gwas-n", "100000"), c("--panel", 503))) {
  calibrate("Proportion under LD", name_of(setting),
            seeds(200), function(seed) mediate_study(simulate_study(seed, setting)), study_errors)
}

# 3. The DNAm-transcript screen of such studies.
screen_study <- function(folder) {
  analyse("mr", inputs(folder, outcome = "eqtl"), "--no-instruments")
  pairs <- table_of("mr")
  pairs <- pairs[pairs$status == "ok", ]
  links <- read.delim(file.path(folder, "truth_dnam_gene.tsv"))
  linked <- paste(pairs$exposure, pairs$outcome) %in% paste(links$probe, links$gene)
  passes <- cbind(tested = TRUE, plain = pairs$p < 0.01, aware = pairs$p_linkage < 0.01,
                  heidi = pairs$p < 0.01 & (is.na(pairs$p_heidi) | pairs$p_heidi > 0.01))
  data.frame(true = t(colSums(passes & linked)), false = t(colSums(passes & !linked)))
}

linkage_errors <- function(d) {
  plain <- rate(d$false.plain, d$false.tested)
  rbind(compare("unlinked pairs with p_linkage < 0.01", "<= 0.02", plain,
                rate(d$false.aware, d$false.tested)),
        compare("true links kept by p_linkage", ">= 0.8", c(1, NA),
                rate(d$true.aware, d$true.plain)),
        compare("unlinked pairs with P < 0.01 that pass HEIDI at 0.01", NA, plain,
                rate(d$false.heidi, d$false.tested)),
        compare("true links kept by HEIDI", NA, c(1, NA), rate(d$true.heidi, d$true.plain)))
}

calibrate("Linkage", "defaults", seeds(20),
          function(seed) screen_study(simulate_study(seed, "--traits", 1)), linkage_errors)

if (nzchar(options$studies)) {
  folders <- list.dirs(options$studies, recursive = FALSE)
  calibrate("Proportion under LD", basename(options$studies), folders, mediate_study, study_errors)
  calibrate("Linkage", basename(options$studies), folders, screen_study, linkage_errors)
}

dir.create(options$out, showWarnings = FALSE, recursive = TRUE)
write_table(results, file.path(options$out, "summary_calibration.tsv"))
