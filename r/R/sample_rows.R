# Where each row of `data` is in a matrix: by name if both have names for their rows, else in order.
# `ids` are the names that another matrix has given the rows of `data`.
rows_of_samples <- function(matrix, data, name, ids = NULL) {
  own <- rownames(matrix)
  numbers <- numbers_among(own, data)
  if (is.character(attr(data, "row.names")) && length(own)) {
    return(rows_by_name(own, rownames(data), name))
  }
  columns <- Filter(could_be_ids, data)
  if (length(numbers) && length(own) != nrow(data) && !contradicts(numbers, columns, own)) {
    return(rows_by_name(own, numbers, name))
  }
  if (nrow(matrix) != nrow(data)) {
    fail("`%s` has %d rows and `data` has %d; give both a row for each sample, or row names",
         name, nrow(matrix), nrow(data))
  }
  if (contradicts(own, c(list(numbers, ids), columns))) {
    fail(paste("`%s` names its rows (%s) in another order than the samples have. Give `data` those",
               "IDs as row names, in text; or unname() it, if its rows are in order"),
         name, some_of(own))
  }
  seq_len(nrow(data))
}

# Whole numbers as row names may be IDs, or only what sorting or subsetting has left.
numbers_among <- function(own, data) {
  if (.row_names_info(data) > 0 && any(rownames(data) %in% own)) rownames(data)
}

could_be_ids <- function(x) is.atomic(x) && (!is.double(x) || isTRUE(all(unclass(x) %% 1 == 0)))

# Whether some of the `labels` are mostly `known` names, and none of those is `order`.
contradicts <- function(order, labels, known = order) {
  labels <- lapply(labels, function(x) if (is.numeric(x)) sprintf("%.0f", x) else as.character(x))
  are_names <- function(x) {
    length(x) == length(order) && !anyDuplicated(x) && mean(x %in% known) > 0.5
  }
  labels <- if (length(order)) Filter(are_names, labels)
  length(labels) > 0 && !any(vapply(labels, identical, NA, order))
}

rows_by_name <- function(own, wanted, name) {
  repeated <- own[duplicated(own)]
  if (length(repeated)) fail("`%s` has more than one row for %s", name, some_of(repeated))
  place <- match(wanted, own)
  found <- sum(!is.na(place))
  if (found == 0) {
    fail("the row names of `%s` (%s) and of `data` (%s) have nothing in common", name,
         some_of(own), some_of(wanted))
  }
  if (2 * found < min(length(own), length(wanted))) {
    warn("only %d row names of `%s` (%s) are among those of `data` (%s)", found, name, some_of(own),
         some_of(wanted))
  }
  place
}
