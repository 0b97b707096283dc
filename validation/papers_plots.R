# Draws the tables that validation/papers.R writes.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
method_colours <- c(smut = "#D55E00", approx = "#E69F00", continuous = "#009E73", lasso = "#0072B2")

read_simulation <- function(folder, name) {
  read.delim(file.path(folder, paste0(name, ".simulation.tsv")))
}

draw_estimates <- function(x, y, lower, upper, colour) {
  segments(x, lower, x, upper, col = colour)
  lines(x, y, type = "o", pch = 19, col = colour)
}

# The proportion with its 95% Monte Carlo interval, and another column's values along the top.
draw_bias <- function(table, setting, title, beside, label) {
  x <- seq_len(nrow(table))
  plot(x, table$mp, type = "n", xaxt = "n", ylim = c(0.15, 0.4), xlab = title,
       ylab = "Estimated proportion")
  axis(1, x, sprintf("%g", table[[setting]]), cex.axis = 0.85, gap.axis = 0.1)
  abline(h = table$true_mp[1], lty = 2, col = "grey50")
  margin <- 1.96 * table$mc_se_mp
  draw_estimates(x, table$mp, table$mp - margin, table$mp + margin, method_colours[["smut"]])
  axis(3, x, signif(table[[beside]], 3), col.axis = method_colours[["lasso"]], cex.axis = 0.8)
  mtext(label, 3, 2.2, col = method_colours[["lasso"]], cex = 0.8)
}

draw_sadler <- function(folder) {
  par(mfrow = c(2, 2), mar = c(4.5, 4.5, 4, 1), las = 1)
  panel <- function(letter) read_simulation(folder, paste0("sadler_2", letter))
  thresholds <- panel("b")
  selected <- "Candidates selected, on average"
  strength <- "Conditional F, on average"
  draw_bias(panel("a"), "n_mediator", "a. Mediator sample size", "mean_selected", selected)
  draw_bias(thresholds[thresholds$other_instruments > 0, ], "p_mediator",
            "b. Threshold for selection", "mean_selected", selected)
  draw_bias(panel("c"), "h2_mediator", "c. Direct heritability of the mediators",
            "mean_conditional_f", strength)
  draw_bias(panel("d"), "h2_exposure", "d. Heritability of the exposure", "mean_conditional_f",
            strength)
}

# Each method's power with Wilson's 95% interval, shifted sideways so that none hides another.
draw_power <- function(table, figure) {
  plot(range(table$theta) * 1.05, 0:1, type = "n", xlab = expression(theta),
       ylab = "Share rejected at 5%", cex.main = 1,
       main = bquote(.(figure) * ":" ~ .(table$type[1]) * "," ~ .(table$scenario[1]) * "," ~
                       c[beta] == .(table$c_beta[1])))
  abline(h = 0.05, lty = 2, col = "grey50")
  methods <- unique(table$method)
  for (i in seq_along(methods)) {
    rows <- table[table$method == methods[i], ]
    draw_estimates(rows$theta + (i - 1) * max(table$theta) / 60, rows$power, rows$power_lower,
                   rows$power_upper, method_colours[[methods[i]]])
  }
  if (table$c_beta[1] == 0) {
    legend("topleft", methods, col = method_colours[methods], lty = 1, pch = 19, bty = "n")
  }
}

draw_zhong <- function(folder) {
  table <- rbind(read_simulation(folder, "zhong_1_2"), read_simulation(folder, "zhong_3_4"))
  figure <- 1 + (table$scenario == "dense") + 2 * (table$type == "survival")
  par(mfrow = c(4, length(unique(table$c_beta))), mar = c(4, 4.5, 2.5, 1), las = 1)
  for (rows in split(seq_along(figure), list(table$c_beta, figure))) {
    draw_power(table[rows, ], paste("Fig.", figure[rows[1]]))
  }
}

draw_papers <- function(folder) {
  png(file.path(folder, "sadler.png"), 900, 720, res = 100)
  draw_sadler(folder)
  dev.off()
  png(file.path(folder, "zhong.png"), 1100, 1000, res = 110)
  draw_zhong(folder)
  invisible(dev.off())
}
