run_mediant <- function(command, ..., out = tempfile("mediant"), quiet = FALSE,
                        program = getOption("mediant.program", "mediant")) {
  path <- Sys.which(path.expand(program))
  if (!nzchar(path)) {
    fail(paste("the program '%s' was not found. Install mediant (it is separate from this package)",
               "and put it on the PATH, or set options(mediant.program = \"/path/to/mediant\")"),
         program, class = "mediant_program_error")
  }
  scratch <- tempfile("inputs")
  dir.create(scratch)
  on.exit(unlink(scratch, recursive = TRUE))
  out <- path.expand(out)
  words <- c(unlist(strsplit(command, " ", fixed = TRUE)),
             command_words(list(..., out = out, quiet = check_flag(quiet, "quiet")), scratch))
  before <- file.mtime(earlier <- table_files(out))
  run_program(path, words)
  files <- table_files(out)
  kept <- (before[match(files, earlier)] == file.mtime(files)) %in% TRUE
  read_tables(files[!kept], out)
}

read_mediant <- function(prefix) {
  files <- table_files(prefix)
  if (length(files) == 0) fail("no table has a name like %s.*.tsv", prefix)
  read_tables(files, prefix)
}

# Positional arguments go first, where no option can take them for its own.
command_words <- function(arguments, scratch) {
  named <- unlist(strsplit(as.character(arguments[["covar_cols"]]), ",", fixed = TRUE))
  for (name in intersect(c("pheno", "covar"), names(Filter(is.data.frame, arguments)))) {
    covariates <- if (name == "covar") names(arguments[[name]]) else named
    arguments[[name]] <- with_levels_as_text(arguments[[name]], covariates)
  }
  words <- Map(option_words, names(arguments), arguments, file.path(scratch, seq_along(arguments)))
  unlist(words[order(nzchar(names(arguments)))], use.names = FALSE)
}

# A data frame becomes a file in `folder`.
option_words <- function(name, value, folder) {
  if (is.logical(value) && grepl("^case.level$", name)) value <- as.character(value)
  if (is.null(value) || isFALSE(value)) return(NULL)
  if (is.data.frame(value)) {
    value <- write_input(value, sprintf("%s/%s.tsv", folder, sub("^$", "table", name)))
  }
  if (any(!is.atomic(value), anyNA(value), length(value) == 0)) {
    fail("`%s` must be a vector without NA, or a data frame", name)
  }
  text <- if (is.numeric(value)) sprintf("%.15g", value) else path.expand(as.character(value))
  c(if (nzchar(name)) paste0("--", chartr("_.", "--", name)), if (!isTRUE(value)) text)
}

# A factor of sites 1 to 5 would be read as a measurement. IDs and two levels can stay.
with_levels_as_text <- function(table, covariates) {
  table <- droplevels(as.data.frame(table))
  for (name in names(table)[tolower(names(table)) %in% setdiff(tolower(covariates), "fid")]) {
    values <- table[[name]]
    if (nlevels(values) > 2 && anyDuplicated(values, incomparables = NA)) {
      levels(table[[name]]) <- sub("^([-.0-9])", "level_\\1", levels(values))
    }
  }
  table
}

# Whole numbers, such as positions and IDs, are written in full.
write_input <- function(table, path) {
  dir.create(dirname(path))
  settings <- options(scipen = 15)
  on.exit(options(settings))
  utils::write.table(table, path, sep = "\t", row.names = FALSE, qmethod = "double")
  path
}

# The program's notes become messages, and its warnings and errors R's own. An interrupt ends it.
run_program <- function(path, words) {
  errors <- character()
  relay <- function(line, process) {
    if (length(errors) || startsWith(line, "Error: ")) {
      errors <<- c(errors, sub("^Error: ", "", line))
    } else if (startsWith(line, "Warning: ")) {
      warn("%s", sub("^Warning: ", "", line))
    } else {
      message(line)
    }
  }
  ending <- processx::run(path, words, error_on_status = FALSE, stderr_line_callback = relay,
                          encoding = "UTF-8")
  cat(ending$stdout) # as from help = TRUE
  status <- ending$status
  if (identical(status, 0L)) return()
  if (length(errors) == 0) errors <- sprintf("mediant ended with the status %d", status)
  fail("%s", paste(errors, collapse = "\n"),
       class = if (identical(status, 2L)) "mediant_input_error" else "mediant_program_error")
}

# The tables PREFIX.NAME.tsv, or NAME.tsv if the prefix is a folder, by name.
table_files <- function(prefix) {
  by_name <- function(folder, start) {
    files <- list.files(folder, all.files = TRUE)
    rest <- substring(files, nchar(start) + 1)
    ours <- startsWith(files, start) & grepl("^[a-z0-9_]+\\.tsv(\\.gz)?$", rest)
    stats::setNames(file.path(folder, files[ours]), sub("\\..*", "", rest[ours]))
  }
  beside <- by_name(dirname(prefix), paste0(basename(prefix), "."))
  if (length(beside)) beside else by_name(prefix, "")
}

read_tables <- function(files, prefix) {
  structure(do.call(new_result, lapply(files, read_table)), prefix = prefix)
}

# Names that look like numbers, and the allele T, stay text.
text_columns <- paste0("^(exposure|outcome|(top_)?mediators?|variant|lead_(variant|of).*|category|",
                       "group.*|set|by|status|sample|id|IID|.*_(name|allele|set))$")

read_table <- function(path) {
  table <- utils::read.delim(path, colClasses = "character", check.names = FALSE,
                             encoding = "UTF-8")
  for (name in names(table)) {
    text <- table[[name]]
    numbers <- suppressWarnings(as.numeric(text))
    if (grepl(text_columns, name) || any(is.na(numbers) & !is.nan(numbers) & !is.na(text))) {
      table[[name]] <- sub("^'([-=+@].)", "\\1", text) # the guard against spreadsheets' formulas
    } else if (is_p_column(name)) {
      table <- with_p_values(table, name, log_of_text(text), numbers)
    } else {
      table[[name]] <- numbers
    }
  }
  table
}

# The natural logarithm of a number such as 3.1e-412.
log_of_text <- function(text) {
  exponent <- ifelse(grepl("e", text, fixed = TRUE), sub(".*e", "", text), "0")
  log(abs(as.numeric(sub("e.*", "", text)))) + log(10) * as.numeric(exponent)
}
