smut_test <- function(formula, data, genotypes, mediator, type = NULL, sets = NULL, joint = FALSE,
                      skat_weights = c(1, 1), count_model = "negbin", ties = "efron",
                      eqtl_fdr = NULL, maf = 0, max_missing = 0.15, approx = FALSE) {
  options <- smut_options(skat_weights, eqtl_fdr, maf, max_missing, approx)
  if (!is.data.frame(data)) fail("`data` must be a data frame with a row for each sample")
  model <- outcome_model(formula, data, if (is.character(mediator)) mediator)
  type <- check_choice(if (is.null(type)) type_of(model$outcome) else type, outcome_types, "type")
  response <- as_response(model$outcome, offset = model$offset, model_of(
    type, check_choice(count_model, c("negbin", "poisson"), "count_model"),
    check_choice(ties, c("efron", "breslow"), "ties")
  ))
  genotypes <- as_numbers(genotypes, "genotypes")
  check_dosages(genotypes, "genotypes")
  place <- rows_of_samples(genotypes, data, "genotypes")
  mediators <- mediator_matrix(mediator, data, rownames(genotypes)[place])
  complete <- is_complete(response, model$covariates) & !is.na(place)
  if (!any(complete)) fail("no sample has genotypes, the outcome and every covariate")

  variants <- variants_of_mediators(sets, colnames(mediators), genotypes)
  test <- function(members, jointly) {
    values <- mediators[, members, drop = FALSE]
    call_core(C_smut_test, smut_arguments(
      genotypes[place, sort(unique(unlist(variants[members]))), drop = FALSE], values,
      model$covariates, response, options, complete & !is.na(rowSums(values)), jointly
    ))
  }
  groups <- joint_groups(joint, colnames(mediators))
  rows <- vector("list", ncol(mediators))
  for (members in sharing_work(mediators, variants)) rows[members] <- test(members, FALSE)
  labels <- list(outcome = model$name, type = type)
  result <- new_result(smut = smut_table(rows, c(list(mediator = colnames(mediators)), labels)))
  if (length(groups)) {
    result[c("conditional", "joint")] <- joint_tables(lapply(groups, test, TRUE), groups, labels)
  }
  result
}

smut_options <- function(skat_weights, eqtl_fdr, maf, max_missing, approx) {
  if (length(skat_weights) != 2) fail("`skat_weights` must be the two shapes of a Beta density")
  for (shape in skat_weights) check_number(shape, "skat_weights", 0, 1e6, above = TRUE)
  if (!is.null(eqtl_fdr)) check_number(eqtl_fdr, "eqtl_fdr", 0, 1, above = TRUE)
  list(skat_weights = skat_weights, eqtl_fdr = eqtl_fdr, maf = check_number(maf, "maf", 0, 0.5),
       max_missing = check_number(max_missing, "max_missing", 0, 1, above = TRUE),
       approx = check_flag(approx, "approx"), corrected = TRUE, few_starts = FALSE,
       hold_variance = FALSE)
}

# The outcome, covariates and offset of a formula, with a row for every sample. A dot stands for the
# columns that are neither the outcome nor a mediator.
outcome_model <- function(formula, data, mediator_columns) {
  if (!inherits(formula, "formula") || length(formula) != 3) {
    fail("`formula` must be of the form outcome ~ covariates, or outcome ~ 1")
  }
  for (name in intersect(mediator_columns, all.vars(formula))) {
    fail("the mediator '%s' must not be in `formula`, which has the outcome and covariates", name)
  }
  terms <- stats::terms(formula, data = data[setdiff(names(data), mediator_columns)])
  functions <- setdiff(all.names(formula[[3]]), all.vars(formula[[3]]))
  for (name in intersect(functions, c("strata", "cluster", "frailty", "tt"))) {
    fail("%s() is not supported", name)
  }
  if ("|" %in% all.names(formula[[3]])) fail("random effects are not supported in `formula`")
  withCallingHandlers(error = function(e) fail("in `formula`: %s", conditionMessage(e)), {
    frame <- stats::model.frame(terms, data, na.action = stats::na.pass, drop.unused.levels = TRUE)
    covariates <- stats::model.matrix(terms, replace(frame, vapply(frame, has_one_level, NA), 0))
  })
  for (name in intersect(names(frame), attr(terms, "term.labels"))) check_text(frame[[name]], name)
  offset <- stats::model.offset(frame)
  outcome <- frame[[1]]
  name <- if (inherits(outcome, "Surv")) all.vars(formula[[2]])[1] else deparse1(formula[[2]])
  list(outcome = outcome, name = name, offset = if (length(offset)) as_numbers(offset, "offset"),
       covariates = as_numbers(covariates[, attr(covariates, "assign") > 0, drop = FALSE],
                               "covariates"))
}

# One stray word makes a column text, and is no reason to make each number a level.
check_text <- function(values, name) {
  if (!is.character(values)) return()
  values <- values[!is.na(values)]
  is_word <- is.na(suppressWarnings(as.numeric(values)))
  if (any(is_word) && mean(is_word) < 0.5 && length(unique(values)) > 10) {
    fail("the covariate '%s' has text (%s) among numbers; make it numeric, or a factor", name,
         some_of(unique(values[is_word])))
  }
  if (length(unique(values)) > max(2, length(values) / 2)) {
    fail("the covariate '%s' is text, and differs in most samples; is it an ID or a number?", name)
  }
}

# Such as sex in a study of women. It has no contrast, and the core leaves out a constant.
has_one_level <- function(x) (is.factor(x) || is.character(x)) && length(setdiff(x, NA)) < 2

# Counts cannot be told from measurements, so they are never guessed. PLINK's -9 for a missing
# status makes no measurement of it.
type_of <- function(outcome) {
  if (inherits(outcome, "Surv")) return("survival")
  two_valued <- !is.numeric(outcome) || all(outcome %in% c(0, 1, -9, NA)) ||
    all(outcome %in% c(1, 2, -9, NA))
  if (two_valued) "binary" else "continuous"
}

mediator_matrix <- function(mediator, data, ids) {
  if (is.character(mediator) && is.null(dim(mediator))) {
    check_columns(data, mediator, "data")
    mediators <- as_numbers(data[mediator], "mediator")
  } else {
    mediators <- as_numbers(mediator, "mediator")
    mediators <- mediators[rows_of_samples(mediators, data, "mediator", ids), , drop = FALSE]
  }
  count <- ncol(mediators)
  if (count == 0) fail("`mediator` is empty")
  if (is.null(colnames(mediators))) {
    colnames(mediators) <- paste0("mediator", if (count > 1) seq_len(count))
  }
  repeated <- colnames(mediators)[duplicated(colnames(mediators))]
  if (length(repeated)) fail("`mediator` has %s more than once", some_of(repeated))
  mediators
}

# For each mediator, its columns of the genotypes.
variants_of_mediators <- function(sets, mediators, genotypes) {
  if (is.null(sets)) return(rep(list(seq_len(ncol(genotypes))), length(mediators)))
  if (!is.list(sets)) fail("`sets` must be a list of variants, named by mediator")
  check_columns(sets, mediators, "sets")
  lapply(mediators, function(mediator) {
    set <- unlist(sets[names(sets) == mediator], use.names = FALSE)
    known <- if (is.numeric(set)) seq_len(ncol(genotypes)) else colnames(genotypes)
    absent <- setdiff(set, known)
    if (length(absent)) fail("`genotypes` has no column %s", some_of(absent))
    unique(match(set, known))
  })
}

# Groups of mediators with the same variants and the same missing samples.
sharing_work <- function(mediators, variants) {
  gaps <- lapply(seq_len(ncol(mediators)), function(j) unname(which(is.na(mediators[, j]))))
  split(seq_along(gaps), paste(match(gaps, gaps), match(variants, unique(variants))))
}

# For each group, the places of its mediators, under their names.
joint_groups <- function(joint, mediators) {
  if (isFALSE(joint)) return(list())
  if (isTRUE(joint)) joint <- list(all = mediators)
  if (!is.list(joint) || is.null(names(joint)) || any(lengths(joint) == 0)) {
    fail("`joint` must be TRUE, FALSE, or a named list of groups of mediators")
  }
  absent <- setdiff(unlist(joint), mediators)
  if (length(absent)) fail("`joint` names %s, which `mediator` lacks", some_of(absent))
  lapply(joint, function(group) {
    stats::setNames(match(unique(group), mediators), unique(group))
  })
}

smut_table <- function(rows, labels) {
  tests <- in_columns(rows)
  from_log_p(data.frame(labels, tests, call_core(C_smut_fdr, tests),
                        interval("theta", tests$theta, tests$se_theta)))
}

# Each group's rows are its mediators' and then its own.
joint_tables <- function(rows, groups, labels) {
  sizes <- unname(lengths(groups))
  members <- list(group = rep(names(groups), sizes),
                  mediator = unlist(lapply(groups, names), use.names = FALSE))
  each <- unlist(lapply(rows, utils::head, -1), FALSE)
  whole <- smut_table(lapply(rows, function(own) own[[length(own)]]),
                      c(list(group = names(groups), n_mediators = sizes), labels))
  of_a_group <- "^(group|outcome|type|status|n|n_snps|n_mediators|lrt)$|p_theta|p_iut|_corr|^share"
  list(smut_table(each, c(members, labels)), whole[grepl(of_a_group, names(whole))])
}
