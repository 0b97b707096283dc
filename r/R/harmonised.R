# Summary statistics in any accepted shape become designs. A design is one fit's data:
#   variants                   a data frame of variant, effect_allele and other_allele
#   beta, se                   matrices of variants by exposures, the mediators after the exposure
#   beta_outcome, se_outcome   vectors
#   outcome                    its name

effect_fields <- c("beta", "se", "beta_outcome", "se_outcome")

subset_design <- function(design, rows, columns = TRUE) {
  design$variants <- design$variants[rows, , drop = FALSE]
  for (name in c("beta", "se")) design[[name]] <- design[[name]][rows, columns, drop = FALSE]
  for (name in c("beta_outcome", "se_outcome")) design[[name]] <- design[[name]][rows]
  design
}

# Leaves out the variants that lack an effect.
checked_design <- function(design) {
  label <- sprintf("%s on %s", colnames(design$beta)[1], design$outcome)
  ids <- design$variants$variant
  if (anyDuplicated(ids)) fail("%s: more than one row for %s", label, some_of(ids[duplicated(ids)]))
  se <- as_numbers(cbind(design$se, design$se_outcome), "standard errors")
  beta <- as_numbers(cbind(design$beta, design$beta_outcome), "effects")
  if (any(se <= 0, na.rm = TRUE)) fail("%s: standard errors must be above 0", label)
  known <- stats::complete.cases(beta, se)
  if (!all(known)) {
    warn("%s: %d of %d variants lack an effect or its standard error, and are left out: %s", label,
         sum(!known), length(known), some_of(ids[!known]))
  }
  subset_design(design, known)
}

# The design of a mediator's link: the exposure's effects, with the mediator's as the outcome's.
link_design <- function(design, column) {
  design$outcome <- colnames(design$beta)[column]
  design$beta_outcome <- design$beta[, column]
  design$se_outcome <- design$se[, column]
  subset_design(design, seq_along(design$beta_outcome), 1)
}

# TwoSampleMR's names, where they differ from mediant's by more than a dot for an underscore.
two_sample_names <- c(SNP = "variant", effect_allele_exposure = "effect_allele",
                      other_allele_exposure = "other_allele")

# Whether effects are as `mediant` writes them, all in standard deviations.
is_standardised <- function(data) is.data.frame(data) && "beta_exposure" %in% names(data)

# A frame from TwoSampleMR::harmonise_data(), or mediant's table of instruments, with mediant's
# column names and each exposure and outcome under a name of its own.
as_rows <- function(data) {
  if (!is.data.frame(data)) fail("`data` must be a data frame of harmonised effects")
  rows <- as.data.frame(data)
  names(rows) <- chartr(".", "_", names(rows))
  renamed <- names(rows) %in% names(two_sample_names)
  names(rows)[renamed] <- two_sample_names[names(rows)[renamed]]
  ids <- c(which(names(rows) == "variant"), grep("^(snp|rsid)$", names(rows), ignore.case = TRUE))
  names(rows)[utils::head(ids, 1)] <- "variant"
  effects <- c("beta_exposure", "se_exposure", "beta_outcome", "se_outcome")
  absent <- setdiff(effects, names(rows))
  if (length(absent)) fail("`data` lacks %s", toString(chartr("_", ".", absent)))
  as_numbers(rows[effects], "data")
  if ("mr_keep" %in% names(rows)) rows <- rows[as.logical(rows$mr_keep) %in% TRUE, ]
  if (nrow(rows) == 0) fail("`data` has no rows to use")
  for (name in c("variant", "effect_allele", "other_allele")) {
    rows[[name]] <- if (name %in% names(rows)) as.character(rows[[name]]) else NA_character_
  }
  for (role in c("exposure", "outcome")) rows[[role]] <- trait_names(rows, role)
  if (all(is.na(rows$variant))) {
    rows$variant <- stats::ave(rows$variant, rows$exposure, rows$outcome, FUN = seq_along)
  }
  check_harmonised(rows)
  rows
}

check_harmonised <- function(rows) {
  if (is.null(rows[["effect_allele_outcome"]])) return()
  opposite <- which(toupper(rows$effect_allele_outcome) == toupper(rows$other_allele))
  if (length(opposite)) {
    fail("`data` is not harmonised: the outcome's effect allele is the exposure's other one for %s",
         some_of(rows$variant[opposite]))
  }
}

# Two studies may share a name, and then their IDs tell them apart.
trait_names <- function(rows, role) {
  id <- rows[[paste0("id_", role)]]
  name <- as.character(if (role %in% names(rows)) rows[[role]] else id)[seq_len(nrow(rows))]
  name[is.na(name)] <- role
  if (is.null(id)) return(name)
  shared <- name[!duplicated(data.frame(name, id))]
  ifelse(name %in% shared[duplicated(shared)], paste0(name, " (", id, ")"), name)
}

# Splits a frame by some columns, in the order in which their values first appear.
split_by <- function(rows, columns) {
  key <- do.call(paste, c(unname(rows[columns]), sep = "\r"))
  unname(split(rows, factor(key, unique(key))))
}

# One exposure's rows for one outcome.
pair_design <- function(rows) {
  column <- function(values) matrix(values, dimnames = list(NULL, rows$exposure[1]))
  list(variants = rows[c("variant", "effect_allele", "other_allele")], outcome = rows$outcome[1],
       beta = column(rows$beta_exposure), se = column(rows$se_exposure),
       beta_outcome = rows$beta_outcome, se_outcome = rows$se_outcome)
}

# 1 where two descriptions of a variant count the same allele, -1 where they count opposite ones.
allele_signs <- function(variants, effect_allele, other_allele, source) {
  ours <- lapply(variants[c("effect_allele", "other_allele")], toupper)
  theirs <- lapply(list(effect_allele, other_allele), toupper)
  agrees <- function(a, b) !(ours[[1]] != a | ours[[2]] != b) %in% TRUE
  same <- agrees(theirs[[1]], theirs[[2]])
  foreign <- !same & !agrees(theirs[[2]], theirs[[1]])
  if (any(foreign)) fail("%s has other alleles for %s", source, some_of(variants$variant[foreign]))
  ifelse(same, 1, -1)
}

# Several exposures' rows for one outcome, side by side, at the variants of any of them.
joint_design <- function(rows, exposures) {
  designs <- lapply(exposures, function(name) pair_design(rows[rows$exposure == name, ]))
  for (own in designs) suppressWarnings(checked_design(own))
  design <- pair_design(rows[!duplicated(rows$variant), ])
  design$beta <- design$se <- matrix(NA_real_, nrow(design$beta), length(exposures),
                                     dimnames = list(NULL, exposures))
  for (j in seq_along(designs)) {
    own <- designs[[j]]
    at <- match(own$variants$variant, design$variants$variant)
    design$se[at, j] <- own$se
    design$beta[at, j] <- own$beta * allele_signs(
      design$variants[at, ], own$variants$effect_allele, own$variants$other_allele, exposures[j]
    )
  }
  design
}

# The list from TwoSampleMR::mv_harmonise_data(), or any with its four sets of effects.
matrix_design <- function(data) {
  check_columns(data, c("exposure_beta", "exposure_se", "outcome_beta", "outcome_se"), "data")
  beta <- as_numbers(data$exposure_beta, "exposure_beta")
  se <- as_numbers(data$exposure_se, "exposure_se")
  if (any(dim(se) != dim(beta), lengths(data[c("outcome_beta", "outcome_se")]) != nrow(beta))) {
    fail("the effects and standard errors in `data` differ in size")
  }
  by_variant <- lapply(data[c("exposure_se", "outcome_beta", "outcome_se")], as.matrix)
  orders <- c(lapply(by_variant, rownames), list(colnames(se)))
  own <- c(rep(list(rownames(beta)), 3), list(colnames(beta)))
  if (any(unlist(Map(contradicts, own, lapply(orders, list))))) {
    fail("the effects and standard errors in `data` are named in different orders")
  }
  ids <- colnames(beta)
  if (is.null(ids)) ids <- c("exposure", paste0("mediator", seq_len(ncol(beta)))[-ncol(beta)])
  titles <- as.character(data$expname$exposure[match(ids, data$expname$id.exposure)])
  colnames(beta) <- if (length(titles) && !anyNA(titles) && !anyDuplicated(titles)) titles else ids
  variant <- if (is.null(rownames(beta))) as.character(seq_len(nrow(beta))) else rownames(beta)
  list(variants = data.frame(variant, effect_allele = NA, other_allele = NA), ids = ids,
       outcome = c(as.character(data$outname$outcome), "outcome")[1], beta = beta, se = se,
       beta_outcome = as.vector(data$outcome_beta), se_outcome = as.vector(data$outcome_se))
}

# One fit's rows of mediant's table of instruments, whose mediator columns are lists.
listed_design <- function(rows) {
  design <- pair_design(rows)
  mediators <- strsplit(rows$mediator[1], ",", fixed = TRUE)[[1]]
  for (name in c("beta", "se")) {
    values <- unlist(strsplit(as.character(rows[[paste0(name, "_mediator")]]), ",", fixed = TRUE))
    design[[name]] <- cbind(design[[name]], matrix(as.numeric(values), nrow(rows), byrow = TRUE,
                                                   dimnames = list(NULL, mediators)))
  }
  design
}

# A row for each variant of a design, as in mediant's table of instruments.
design_rows <- function(design, fit) {
  count <- nrow(design$beta)
  c(list(exposure = rep(colnames(design$beta)[1], count), outcome = rep(design$outcome, count),
         fit = rep(fit, count)),
    design$variants, list(beta_exposure = design$beta[, 1], se_exposure = design$se[, 1]),
    design[c("beta_outcome", "se_outcome")])
}
