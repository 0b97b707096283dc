# Times mediant and smrivw on the study in the working directory. The caller sets `mediant` and
# `smrivw` to their paths.

ours <- function(arguments, threads = 1, runs = 25, out = "ours") {
  measure(paste(mediant, arguments, "--bfile panel --out", out, "--threads", threads), runs)
}
theirs <- function(arguments) {
  measure(paste(
    smrivw, arguments, "--bfile panel --out theirs --peqtl-smr 1e-6 --pmqtl-smr 1e-6",
    "--pgwas-smr 1e-6 --ld-multi-snp 0.05 --ld-matrix --p-expo-med 0.01 --diff-freq 0.05",
    "--diff-freq-prop 0.4"
  ))
}
convert <- function(arguments) measure(paste(mediant, "convert", arguments))
list_file <- function(names) {
  path <- basename(tempfile("list"))
  writeLines(names, path)
  path
}

# smrivw needs unreported mQTLs filled with zeros for mediation.
fill_mqtl <- function(probes = NULL) {
  if (file.exists("mqtl_filled.besd")) return()
  convert(paste("--in mqtl --to tsv --out reported",
                if (length(probes)) paste("--extract-feature", probes)))
  reported <- data.table::fread("reported.tsv")
  bim <- data.table::fread("panel.bim")
  filled <- lapply(split(reported, by = "feature"), function(own) {
    rest <- bim[abs(bim$V4 - own$feature_position[1]) <= 1e6 & !bim$V2 %in% own$variant]
    rbind(own, data.table::data.table(
      own[1, 1:4], rest$V2, rest$V1, rest$V4, rest$V5, rest$V6, NA, 0, min(own$se), 1, max(own$n)
    ), use.names = FALSE)
  })
  data.table::fwrite(data.table::rbindlist(filled), "filled.tsv", sep = "\t", na = "NA")
  convert("--in filled.tsv --out mqtl_filled")
}

their_trait_screen <- function() {
  theirs("--smr-ivw --smr-wind 1000 --beqtl-summary mqtl --gwas-summary trait1.ma")
}

# The time for some of the probes, and from that the time for all. The first probe with a result
# gives the time of loading: smrivw gives up early on a probe without instruments.
their_transcript_screen <- function(every) {
  probes <- utils::read.table("mqtl.epi")$V2
  cis <- function(chosen) {
    theirs(paste("--beqtl-cis --smr-wind 500 --beqtl-summary mqtl --beqtl-summary eqtl",
                 "--extract-exposure-probe", list_file(chosen)))
  }
  part <- cis(probes[seq(1, length(probes), every)])
  loading <- cis(read_tsv("theirs.msmr")$Expo_ID[1])
  rest <- (every - 1) * (part - loading)[["cpu"]]
  list(part = part, all = replace(part, "cpu", part[["cpu"]] + rest))
}

their_mediation <- function(probes) {
  theirs(paste(
    "--mediation-cis --smr-wind 500 --beqtl-summary mqtl_filled --beqtl-summary eqtl",
    "--gwas-summary trait1.ma --extract-exposure-probe", probes
  ))
}
