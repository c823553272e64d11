# Pairs each sample of samples.csv with a simulated second measurement, and records
# R's estimates, effect sizes and Bayes factors for test_paired_against_r.py.
# Run from this directory after reference.R: Rscript paired.R
# It needs the packages BayesFactor and effectsize.

set.seed(21)
samples <- read.csv("samples.csv")
parse_values <- function(text) as.numeric(strsplit(text, " ")[[1]])
format_values <- function(values) paste(values, collapse = " ")

compute_effect_sizes <- function(x, y, null) {
  # Rounding makes distances that are equal on paper tie in floating point too.
  r <- effectsize::rank_biserial(round(x - null, 8), ci = NULL, verbose = FALSE)
  g <- effectsize::hedges_g(x, mu = null, ci = NULL)
  c(hedges_g = g$Hedges_g, rank_biserial = r$r_rank_biserial, correlation = cor(x, y))
}

compute_bayes_factor <- function(x, null, scale) {
  fit <- suppressMessages(BayesFactor::ttestBF(x, mu = null, rscale = scale))
  c(prior_scale = scale, log_bf10 = fit@bayesFactor$bf)
}

compute_wilson <- function(yes, n, level) {
  suppressWarnings(prop.test(yes, n, conf.level = level, correct = FALSE))$conf.int
}

# Newcombe's method 10, from prop.test's intervals and the correlation of the outcomes.
compute_proportions <- function(a, b, alternative, level) {
  n <- length(a)
  first <- compute_wilson(sum(a), n, level)
  second <- compute_wilson(sum(b), n, level)
  phi <- if (sd(a) > 0 && sd(b) > 0) cor(a, b) else 0
  if (phi > 0) phi <- max(phi - 1 / (2 * (n - 1) * sd(a) * sd(b)), 0)
  combine <- function(u, v) sqrt(u^2 + v^2 - 2 * phi * u * v)
  p <- if (any(a != b)) binom.test(sum(a & !b), sum(a != b), 0.5, alternative)$p.value else 1
  c(wilson_low = first[1], wilson_high = first[2], mcnemar_p = p,
    newcombe_low = mean(a - b) - combine(mean(a) - first[1], second[2] - mean(b)),
    newcombe_high = mean(a - b) + combine(first[2] - mean(a), mean(b) - second[1]))
}

compute_agreement <- function(x, y, level) {
  d <- x - y
  n <- length(d)
  z <- qnorm((1 + level) / 2)
  bias <- t.test(d, conf.level = level)$conf.int
  slope <- confint(lm(d ~ I((x + y) / 2)), level = level)[2, ]
  margin <- qt((1 + level) / 2, n - 1) * sd(d) * sqrt(1 / n + z^2 / (2 * (n - 1)))
  c(bias_low = bias[1], bias_high = bias[2], lower_limit = mean(d) - z * sd(d),
    upper_limit = mean(d) + z * sd(d), limit_margin = margin,
    slope_low = slope[[1]], slope_high = slope[[2]])
}

compute_row <- function(index) {
  row <- samples[index, ]
  x <- parse_values(row$x)
  y <- round(0.7 * x + rnorm(length(x), -0.2, 0.8), 2)
  alternative <- sub("-", ".", row$alternative, fixed = TRUE)
  values <- c(
    compute_effect_sizes(x, y, row$null),
    compute_bayes_factor(x, row$null, sample(c(0.2, sqrt(0.5), 1, 3), 1)),
    compute_proportions(x > 0, y > 0, alternative, row$level),
    compute_agreement(x, y, row$level)
  )
  data.frame(sample_index = index - 1, as.list(signif(values, 10)), y = format_values(y))
}

indices <- which(lengths(lapply(samples$x, parse_values)) >= 3)
paired <- do.call(rbind, lapply(indices, compute_row))
# Each family is the t tests of seven consecutive samples.
family <- (indices - 1) %/% 7
for (method in c("holm", "bonferroni", "fdr")) {
  adjusted <- ave(samples$t_p[indices], family, FUN = function(p) p.adjust(p, method))
  paired[[method]] <- signif(adjusted, 10)
}
write.csv(paired, "paired.csv", row.names = FALSE, quote = FALSE)

# Replicates, by section 5 of Bland and Altman (1999), with one-way ANOVA for the
# within-subject variances.
compute_replicates <- function(n, max_first, max_second) {
  truth <- rnorm(n, 120, 15)
  simulate <- function(max_count, bias, sd) {
    counts <- c(max_count, sample.int(max_count, n - 1, replace = TRUE))
    subject <- rep(seq_len(n), counts)
    value <- round(truth[subject] + rnorm(n, bias, 2)[subject] + rnorm(sum(counts), 0, sd), 1)
    fit <- lm(value ~ factor(subject))
    df <- fit$df.residual
    within <- if (df > 0) anova(fit)["Residuals", "Mean Sq"] else 0
    omitted <- (1 - mean(1 / counts)) * within
    list(counts = counts, value = value, means = tapply(value, subject, mean),
         omitted = omitted, variance = if (df > 0) 2 * omitted^2 / df else 0)
  }
  a <- simulate(max_first, 3, 5)
  b <- simulate(max_second, 0, 3)
  d <- a$means - b$means
  total <- var(d) + a$omitted + b$omitted
  variance_of_total <- 2 * var(d)^2 / (n - 1) + a$variance + b$variance
  z <- qnorm(0.975)
  error <- sqrt(var(d) / n + z^2 * variance_of_total / (4 * total))
  values <- c(lower_limit = mean(d) - z * sqrt(total), upper_limit = mean(d) + z * sqrt(total),
              limit_margin = qt(0.975, n - 1) * error)
  data.frame(as.list(signif(values, 10)),
             first_counts = format_values(a$counts), first = format_values(a$value),
             second_counts = format_values(b$counts), second = format_values(b$value))
}

design <- expand.grid(n = c(3, 8, 30), max_first = c(1, 2, 5), max_second = c(1, 3))
replicates <- do.call(rbind, do.call(Map, c(compute_replicates, design)))
write.csv(replicates, "replicates.csv", row.names = FALSE, quote = FALSE)
