# Reading and harmonising a GWAS, beside data.table::fread merely reading it.
#
#   Rscript bench/readers.R [--rows 10000000] [--layout_rows 1000000] [--jobs fread,layouts]
#
# mediant's time is that of a whole `mediant mr` on one exposure: it also reads a panel with as many
# variants as the GWAS has rows. fread's is the call alone, in a fresh R. Needs gzip and bgzip.
source("bench/common.R")
options <- read_options(rows = 1e7, layout_rows = 1e6, jobs = "fread,layouts")
mediant <- normalizePath(options$mediant)
setwd(tempdir())
set.seed(1)

# Writes a panel of 12 people and one probe's QTLs, and returns effects at all its variants.
make_study <- function(count) {
  alleles <- sample(c("AC", "AG", "CA", "CT", "GA", "GT", "TC", "TG"), count, TRUE)
  d <- data.table::data.table(
    chr = sort(sample(22L, count, TRUE)), id = paste0("rs", sample(1e9, count)),
    ea = substr(alleles, 1, 1), oa = substr(alleles, 2, 2), f = round(runif(count, 0.01, 0.99), 5),
    z = round(rnorm(count), 4), se = signif(runif(count, 0.002, 0.02), 5),
    n = sample(330000:340000, count, TRUE)
  )
  d$pos <- as.integer(stats::ave(sample(500L, count, TRUE), d$chr, FUN = cumsum))
  d$beta <- signif(d$z * d$se, 5)
  d$p <- signif(2 * pnorm(-abs(d$z)), 4)
  write_columns(list(d$chr, d$id, 0L, d$pos, d$ea, d$oa), "panel.bim", count)
  writeLines(paste("F", 1:12, "0 0 0 -9"), "panel.fam")
  calls <- as.raw(sample(c(0x2e, 0xb8, 0xe3, 0x8b), 3 * count, TRUE))
  writeBin(c(as.raw(c(0x6c, 0x1b, 1)), calls), "panel.bed")
  write_columns(with(d[1:50], list(rsid = id, ea = ea, oa = oa, z = 9, n = n, feature = "probe",
    feature_chromosome = 1, feature_position = 100)), "probe.txt", 50)
  d
}

write_columns <- function(columns, path, count, sep = "\t", quote = FALSE) {
  data.table::fwrite(lapply(columns, rep_len, count), path, sep = sep, quote = quote,
                     col.names = !is.null(names(columns)), scipen = 5)
}

# Each layout's columns, as its makers write them.
layouts <- alist(
  ma = list(SNP = id, A1 = ea, A2 = oa, freq = f, b = beta, se = se, p = p, N = n),
  ssf = list(chromosome = chr, base_pair_location = pos, effect_allele = ea, other_allele = oa,
             beta = beta, standard_error = se, effect_allele_frequency = f, p_value = p, rsid = id,
             n = n),
  harmonised_old = list(hm_variant_id = key, hm_rsid = id, hm_chrom = chr, hm_pos = pos,
                        hm_other_allele = oa, hm_effect_allele = ea, hm_beta = beta,
                        hm_odds_ratio = "NA", hm_effect_allele_frequency = f, standard_error = se),
  vcf = list("#CHROM" = chr, POS = pos, ID = id, REF = oa, ALT = ea, QUAL = ".", FILTER = "PASS",
             INFO = ".", FORMAT = "ES:SE:LP:AF:SS", t = paste(beta, se, p, f, n, sep = ":")),
  neale = list(variant = key, minor_allele = ea, minor_AF = f, low_confidence_variant = "false",
               n_complete_samples = n, AC = 2 * n * f, beta = beta, se = se, tstat = z, pval = p),
  finngen = list("#chrom" = chr, pos = pos, ref = oa, alt = ea, rsids = id, nearest_genes = "OR4F5",
                 pval = p, beta = beta, sebeta = se, af_alt = f),
  regenie = list(CHROM = chr, GENPOS = pos, ID = id, ALLELE0 = oa, ALLELE1 = ea, A1FREQ = f, N = n,
                 TEST = "ADD", BETA = beta, SE = se, LOG10P = p),
  ukb_ppp = list(CHROM = chr, GENPOS = pos + 777L, ID = paste0(key, ":imp:v1"), ALLELE0 = oa,
                 ALLELE1 = ea, A1FREQ = f, N = n, TEST = "ADD", BETA = beta, SE = se),
  saige = list(CHR = chr, POS = pos, MarkerID = id, Allele1 = oa, Allele2 = ea, AF_Allele2 = f,
               BETA = beta, SE = se, p.value = p, N_case = n, N_ctrl = n),
  bolt = list(SNP = id, CHR = chr, BP = pos, GENPOS = 0, ALLELE1 = ea, ALLELE0 = oa, A1FREQ = f,
              BETA = beta, SE = se, P_BOLT_LMM_INF = p),
  plink2 = list("#CHROM" = chr, POS = pos, ID = id, REF = oa, ALT = ea, A1 = ea, TEST = "ADD",
                OBS_CT = n, OR = signif(exp(beta), 6), "LOG(OR)_SE" = se, Z_STAT = z, P = p),
  metal = list(MarkerName = paste0(chr, ":", pos), Allele1 = tolower(ea), Allele2 = tolower(oa),
               Freq1 = f, Effect = beta, StdErr = se, "P-value" = p, Direction = "+-"),
  daner = list(CHR = chr, SNP = id, BP = pos, A1 = ea, A2 = oa, FRQ_A_9 = f, FRQ_U_9 = f,
               OR = signif(exp(beta), 6), SE = se, P = p, Nca = n, Nco = n),
  ldsc = list(SNP = id, A1 = ea, A2 = oa, Z = z, N = paste0(n, ".0")),
  p_only = list(SNP = id, A1 = ea, A2 = oa, beta = beta, P = p, N = n),
  hgi = list("#CHR" = chr, POS = pos, REF = oa, ALT = ea, SNP = key, all_inv_var_meta_beta = beta,
             all_inv_var_meta_sebeta = se, all_inv_var_meta_cases = n,
             all_inv_var_meta_controls = n, all_meta_AF = f, rsid = id),
  decode = list(Chrom = paste0("chr", chr), Pos = pos, Name = key, rsids = id, effectAllele = ea,
                otherAllele = oa, Beta = beta, Pval = p, SE = se, N = n, ImpMAF = f),
  godmc = list(cpg = gene, snp = paste0("chr", chr, ":", pos, ":SNP"), beta_a1 = beta, se = se,
               pval = p, samplesize = n, allele1 = ea, allele2 = oa, freq_a1 = f, cistrans = TRUE),
  eqtlgen = list(Pvalue = p, SNP = id, SNPChr = chr, SNPPos = pos, AssessedAllele = ea,
                 OtherAllele = oa, Zscore = z, Gene = gene, GeneChr = chr, GenePos = tss,
                 NrSamples = n),
  gtex = list(gene_id = gene, variant_id = paste0("chr", gsub(":", "_", key), "_b38"),
              tss_distance = pos - tss, maf = f, pval_nominal = p, slope = beta, slope_se = se),
  catalogue = list(molecular_trait_id = gene, chromosome = chr, position = pos, ref = oa, alt = ea,
                   variant = key, beta = beta, se = se, ac = round(2 * n * f), an = 2L * n,
                   rsid = id),
  tensorqtl = list(phenotype_id = gene, variant_id = key, start_distance = pos - tss, af = f,
                   pval_nominal = p, slope = beta, slope_se = se),
  qtltools = list(phe_id = gene, phe_chr = chr, phe_from = tss, var_id = key, var_chr = chr,
                  var_from = pos, nom_pval = p, slope = beta, slope_se = se),
  smr = list(SNP = id, Chr = chr, BP = pos, A1 = ea, A2 = oa, Freq = f, Probe = gene,
             Probe_Chr = chr, Probe_bp = tss, b = beta, SE = se, p = p)
)

ours <- function(path, threads, flags = "") {
  measure(paste(mediant, "mr --bfile panel --exposure probe.txt --diff-freq 1 --out ours --outcome",
                path, "--threads", threads, flags), runs = 3)
}

fread_seconds <- function(path, threads) {
  call <- sprintf("cat(system.time(data.table::fread('%s', nThread = %d))[[3]])", path, threads)
  as.numeric(system2("Rscript", c("-e", shQuote(call)), stdout = TRUE))
}

against_fread <- function() {
  d <- make_study(options$rows)
  write_columns(eval(layouts$ma, d), "gwas.ma", nrow(d))
  rm(d)
  gc()
  system("gzip -k gwas.ma && bgzip -c gwas.ma > bgzip.ma.gz")
  files <- c(plain = "gwas.ma", gzip = "gwas.ma.gz", bgzip = "bgzip.ma.gz")
  cases <- expand.grid(format = names(files), threads = 1:2, stringsAsFactors = FALSE)
  Map(function(format, threads) {
    peer <- fread_seconds(files[[format]], threads)
    own <- ours(files[[format]], threads)
    data.frame(format, threads, fread_s = peer, mediant_s = own[["wall"]], mediant_mb = own[["mb"]],
               ratio = peer / own[["wall"]], floor = 2)
  }, cases$format, cases$threads)
}

each_layout <- function() {
  d <- make_study(options$layout_rows)
  d$key <- paste(d$chr, d$pos, d$oa, d$ea, sep = ":")
  d$tss <- d$pos %/% 1000000L * 1000000L + 1L
  d$gene <- paste0("ENSG", d$chr, "x", d$tss)
  genes <- d[!duplicated(d$gene)]
  write_columns(list(feature = genes$gene, chr = genes$chr, pos = genes$tss), "genes", nrow(genes))
  rows <- lapply(names(layouts), function(layout) {
    is_godmc <- layout == "godmc"
    write_columns(eval(layouts[[layout]], d), "data", nrow(d), if (is_godmc) "," else "\t",
                  is_godmc)
    is_qtl <- "gene" %in% all.vars(layouts[[layout]])
    own <- ours("data", 1, paste("--outcome-n 300000", if (is_qtl) "--outcome-features genes"))
    data.frame(layout, file_mb = file.size("data") / 2^20, cpu_s = own[["cpu"]])
  })
  print(do.call(rbind, rows), digits = 3, row.names = FALSE)
}

if (grepl("layouts", options$jobs)) each_layout()
if (grepl("fread", options$jobs)) finish(against_fread())
