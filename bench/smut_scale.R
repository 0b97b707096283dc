#!/usr/bin/env Rscript
# Time and peak memory of one test: from each genotype format, and at 50,000 samples.
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/smut_scale.R [--mediant PATH] [--bcftools PATH]
source("validation/smut_common.R")
options <- read_options(bcftools = "bcftools")
set.seed(1)
pool <- genotype_pool(options$mediant)
folder <- file.path(tempdir(), "case")
dir.create(folder)
path <- function(name) file.path(folder, name)

write_plink <- function(locus) {
  g <- rbind(locus$g, matrix(2L, -nrow(locus$g) %% 4, ncol(locus$g)))
  bytes <- colSums(matrix(c(3L, 2L, 0L)[g + 1L], 4) * c(1L, 4L, 16L, 64L))
  writeBin(as.raw(c(0x6c, 0x1b, 1, bytes)), path("g.bed"))
  writeLines(paste(1, colnames(g), 0, seq_len(ncol(g)), "G", "A"), path("g.bim"))
  writeLines(paste(0, locus$samples$id, 0, 0, 0, -9), path("g.fam"))
}

write_vcf <- function(locus) {
  calls <- apply(locus$g, 2, function(g) paste(c("0/0", "0/1", "1/1")[g + 1L], collapse = "\t"))
  columns <- c("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT")
  writeLines(c("##fileformat=VCFv4.2", "##contig=<ID=1>",
               "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">",
               paste(c(columns, locus$samples$id), collapse = "\t"),
               paste(1, seq_along(calls), names(calls), "A\tG\t.\t.\t.\tGT", calls, sep = "\t")),
             path("g.vcf"))
  system2(options$bcftools, c("view -Oz -o", shQuote(path(c("g.vcf.gz", "g.vcf")))))
  system2(options$bcftools, c("view -Ob -o", shQuote(path(c("g.bcf", "g.vcf")))))
}

report <- function(locus, type, format, repeats, threads = 1) {
  arguments <- case_arguments(folder, type, c(format[1], path(format[2])))
  runs <- replicate(repeats, run_smut(options$mediant, arguments, threads = threads), FALSE)
  measures <- sapply(c("cpu", "wall", "megabytes"), function(x) median(sapply(runs, attr, x)))
  cat(dim(locus$g), type, format[2], threads, runs[[1]]$status, round(measures, 3), sep = "\t")
  cat("\n")
}

cat("n\tq\ttype\tgenotypes\tthreads\tstatus\tcpu_s\twall_s\tpeak_mb\n")
formats <- list(c("--bfile", "g.bed"), c("--vcf", "g.bcf"), c("--vcf", "g.vcf.gz"),
                c("--genotypes", "genotypes.tsv.gz"))
for (size in list(c(150, 40), c(5000, 500))) {
  locus <- draw_locus(pool, size[1], size[2], c(4, 3, 3))
  write_case(folder, locus, draw_outcome("continuous", linear_predictor(locus, 0.05)))
  write_plink(locus)
  write_vcf(locus)
  for (format in formats) report(locus, "continuous", format, 5)
}

locus <- draw_locus(pool, 50000, 500, c(90, 30, 30), 0.2)
write_plink(locus)
for (type in outcome_types) {
  outcome <- draw_outcome(type, linear_predictor(locus, 0.05, 0.1))
  write_table(cbind(locus$samples, outcome), path("samples.tsv"))
  report(locus, type, formats[[1]], 1)
}
