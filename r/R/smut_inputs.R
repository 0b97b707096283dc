# Genotypes and outcomes as the core takes them.

are_dosages <- function(genotypes) {
  min(genotypes, 0, na.rm = TRUE) == 0 && max(genotypes, 2, na.rm = TRUE) == 2
}

check_dosages <- function(genotypes, name) {
  if (!are_dosages(genotypes)) {
    fail("`%s` must hold dosages from 0 to 2, or NA where missing; it has %g", name,
         genotypes[which(genotypes < 0 | genotypes > 2)[1]])
  }
}

# 1 for a case or an event. Text is refused: in alphabetical order "control" would be the case.
code_binary <- function(values, name) {
  if (is.factor(values)) {
    values <- droplevels(values)
    if (nlevels(values) > 2) fail("%s has %d levels, not two", name, nlevels(values))
    if (grepl("^(controls?|unaffected|healthy)$", levels(values)[2], ignore.case = TRUE)) {
      warn("%s has '%s' as its second level, and so as the case; relevel() it", name,
           levels(values)[2])
    }
    return(as.numeric(values) - 1)
  }
  if (is.character(values)) fail("%s is text; make it a factor, with the case as level two", name)
  if (all(values %in% c(0, 1, NA))) return(as.numeric(values))
  if (all(values %in% c(1, 2, NA))) return(as.numeric(values) - 1)
  fail("%s must be 0/1, 1/2, logical or a factor of two levels, with NA where missing", name)
}

code_survival <- function(outcome) {
  if (inherits(outcome, "Surv") && attr(outcome, "type") != "right") {
    fail("only right-censored survival times are supported")
  }
  outcome <- unclass(as_numbers(outcome, "outcome"))
  if (ncol(outcome) != 2) fail("a survival outcome needs two columns: time and status")
  if (any(outcome[, 1] < 0, na.rm = TRUE)) fail("survival times cannot be negative")
  list(values = as.numeric(outcome[, 1]), events = code_binary(outcome[, 2], "the status"))
}

# `model` is "continuous", "binary", a count model or a rule for tied survival times.
as_response <- function(outcome, model, offset = NULL) {
  response <- list(model = model, events = numeric(), offset = as.numeric(offset))
  if (model %in% c("efron", "breslow")) {
    response[c("values", "events")] <- code_survival(outcome)
    return(response)
  }
  if (NCOL(outcome) != 1) fail("the outcome has %d columns, but is not survival", NCOL(outcome))
  if (is.data.frame(outcome)) outcome <- outcome[[1]]
  values <- if (model == "binary") code_binary(outcome, "a binary outcome") else outcome
  response$values <- values <- as.numeric(as_numbers(values, "outcome"))
  if (model %in% c("negbin", "poisson") && any(values < 0 | values %% 1 != 0, na.rm = TRUE)) {
    fail("a count outcome must hold whole numbers from 0 up")
  }
  response
}

outcome_types <- c("continuous", "binary", "count", "survival")

model_of <- function(type, count_model = "negbin", ties = "efron") {
  switch(type, count = count_model, survival = ties, type)
}

# The samples that have their outcome and every covariate.
is_complete <- function(response, covariates) {
  parts <- c(response$values, response$events, response$offset, covariates)
  !is.na(.rowSums(parts, nrow(covariates), length(parts) / max(nrow(covariates), 1)))
}

# The arguments of the core's tests, for the samples at `rows` alone.
smut_arguments <- function(genotypes, mediators, covariates, response, options, rows,
                           jointly = FALSE) {
  if (!all(rows)) {
    genotypes <- genotypes[rows, , drop = FALSE]
    mediators <- mediators[rows, , drop = FALSE]
    covariates <- covariates[rows, , drop = FALSE]
    response[-1] <- lapply(response[-1], function(part) if (length(part)) part[rows] else part)
  }
  list(genotypes = genotypes, mediators = mediators, covariates = covariates, response = response,
       options = options, jointly = jointly)
}
