# Simulates samples and records what R makes of them, for test_against_r.py.
# Run from this folder: Rscript reference.R   (needs only R's own boot package)

library(boot)
set.seed(20)

shapes <- list(
  normal = function(n) rnorm(n, 0.4),
  skewed = function(n) rexp(n) - 0.7,
  lognormal = function(n) rlnorm(n) - 1,
  heavy_tailed = function(n) rt(n, 3) + 0.3,
  uniform = function(n) runif(n, -2, 1.5),
  bimodal = function(n) rnorm(n, sample(c(-2, 2), n, replace = TRUE), 0.5),
  outlier = function(n) c(rnorm(n - 1), 9)
)
sizes <- c(2:17, 19, 21, 23, 25, 28, 31, 34, 37, 40, 41, 50, 64, 90, 150)

# The low and high tail areas that an interval leaves out.
tails <- function(level, alternative) {
  (1 - level) * switch(alternative, two.sided = c(0.5, 0.5), greater = 1:0, less = 0:1)
}

root <- function(f, around, width) {
  uniroot(f, around + c(-1, 1) * width, extendInt = "yes", tol = 1e-13)$root
}

t_results <- function(x, null, alternative, level) {
  test <- t.test(x, mu = null, alternative = alternative, conf.level = level)
  t <- unname(test$statistic)
  areas <- tails(level, alternative)
  d_at <- function(below) {
    if (below %in% 0:1) return(if (below == 1) -Inf else Inf)
    root(function(ncp) pt(t, length(x) - 1, ncp) - below, t, 1) / sqrt(length(x))
  }
  c(t = t, t_p = test$p.value, t_low = test$conf.int[1], t_high = test$conf.int[2],
    d_low = d_at(1 - areas[1]), d_high = d_at(areas[2]))
}

sign_results <- function(x, null, alternative, level) {
  test <- binom.test(sum(x > null), sum(x != null), alternative = alternative,
                     conf.level = level)
  n <- length(x)
  ranks <- sapply(tails(level, alternative), function(a) sum(pbinom(0:n, n, 0.5) <= a))
  padded <- c(-Inf, sort(x), Inf)
  c(sign_p = test$p.value, share_low = test$conf.int[1], share_high = test$conf.int[2],
    median = median(x), median_low = padded[1 + ranks[1]],
    median_high = padded[n + 2 - ranks[2]])
}

# The exact distribution of the sum of randomly signed integers, by convolution.
flip_p <- function(units, alternative) {
  chance <- 1
  for (size in abs(units)) {
    chance <- (c(chance, numeric(size)) + c(numeric(size), chance)) / 2
  }
  sums <- 2 * (seq_along(chance) - 1) - sum(abs(units))
  observed <- sum(units)
  sum(chance[switch(alternative, two.sided = abs(sums) >= abs(observed),
                    greater = sums >= observed, less = sums <= observed)])
}

# V and its exact p-value, ties included, and the interval from the Walsh averages.
# Where nothing ties, they must be what wilcox.test gives.
rank_results <- function(x, null, decimals, alternative, level) {
  units <- round((x - null) * 10^decimals)
  untied <- units[units != 0]
  ranks <- rank(abs(untied))
  p <- if (length(untied) <= 100) flip_p(2 * ranks * sign(untied), alternative) else
    wilcox.test(untied, alternative = alternative, exact = FALSE)$p.value
  n <- length(x)
  sums <- outer(x, x, "+")
  walsh <- c(-Inf, sort(sums[!lower.tri(sums)]) / 2, Inf)
  below <- psignrank(0:(length(walsh) - 3), n)
  if (n > 100) below <- pnorm(seq_along(below) - 0.5, n * (n + 1) / 4,
                              sqrt(n * (n + 1) * (2 * n + 1) / 24))
  k <- sapply(tails(level, alternative), function(a) sum(below <= a & a > 0))
  found <- c(v = sum(ranks[untied > 0]), rank_p = p, pseudomedian = median(walsh),
             rank_low = walsh[1 + k[1]], rank_high = walsh[length(walsh) - k[2]])
  if (!anyDuplicated(abs(units)) && all(units != 0) && n > 7) {
    test <- wilcox.test(x, mu = null, alternative = alternative, conf.int = TRUE,
                        conf.level = level, exact = TRUE)
    stopifnot(all.equal(unname(found), unname(c(test$statistic, test$p.value,
                                                test$estimate, test$conf.int))))
  }
  found
}

# The yeses are the values above 0, against a proportion of 0.3. The bounds of
# equivalence are -1 and 0.8.
other_results <- function(x, null, alternative, level) {
  yes <- binom.test(sum(x > 0), length(x), 0.3, alternative, level)
  within <- max(t.test(x, mu = -1, alternative = "greater")$p.value,
                t.test(x, mu = 0.8, alternative = "less")$p.value)
  new <- predict(lm(x ~ 1), data.frame(1), interval = "prediction", level = level)
  c(yes_p = yes$p.value, yes_low = yes$conf.int[1], yes_high = yes$conf.int[2],
    within_p = within, within_low = t.test(x, conf.level = 0.9)$conf.int[1],
    new_low = new[2], new_high = new[3])
}

profile <- function(x, mu) sum(dnorm(x, mu, sqrt(mean((x - mu)^2)), log = TRUE))

likelihood_results <- function(x, null, level) {
  deviance <- function(mu) 2 * (profile(x, mean(x)) - profile(x, mu))
  end <- function(side) {
    excess <- function(mu) deviance(mu) - qchisq(level, 1)
    uniroot(excess, mean(x) + c(0, side * 100 * sd(x)), tol = 1e-13)$root
  }
  c(peak = profile(x, mean(x)), ratio_p = pchisq(deviance(null), 1, lower.tail = FALSE),
    profile_low = end(-1), profile_high = end(1))
}

# Random intervals cannot match digit for digit. R's 93.5% and 96.5% intervals
# are recorded instead, and a 95% interval's ends must lie between theirs.
bootstrap_results <- function(x, resamples = 50000) {
  n <- length(x)
  drawn <- matrix(sample(x, n * resamples, replace = TRUE), resamples)
  means <- rowMeans(drawn)
  variances <- rowSums((drawn - means)^2) / (n - 1) / n
  # A tiny jitter puts half of any ties with the sample mean below it, as BCa needs.
  jittered <- means + rnorm(resamples, sd = 1e-10)
  out <- structure(class = "boot", boot_type = "boot", list(
    t0 = c(mean(x), var(x) / n), t = cbind(jittered, pmax(variances, 1e-12)),
    R = resamples, sim = "ordinary", call = quote(boot())
  ))
  found <- boot.ci(out, c(0.935, 0.965), c("stud", "perc", "bca"), L = x - mean(x))
  sapply(c(studentized = "student", percentile = "percent", bca = "bca"), function(type) {
    paste(signif(sort(found[[type]][, 4:5]), 6), collapse = " ")
  })
}

# The prior for the mean is Normal(0, 2). The SD's is 1 / sigma for the grid.
grid_results <- function(x, level) {
  height <- Vectorize(function(mu) {
    dnorm(mu, 0, 2) * exp(profile(x, mu) - profile(x, mean(x)))
  })
  area <- function(f, to) {
    integrate(f, -Inf, mean(x), rel.tol = 1e-9)$value +
      integrate(f, mean(x), to, rel.tol = 1e-9)$value
  }
  total <- area(height, Inf)
  end <- function(p) root(function(to) area(height, to) / total - p, mean(x), sd(x))
  c(grid_mean = area(function(mu) mu * height(mu), Inf) / total,
    grid_low = end((1 - level) / 2), grid_high = end((1 + level) / 2))
}

# For MCMC the SD's prior is half-normal with scale 3; sum over a fine lattice.
joint_results <- function(x) {
  mu <- mean(x) + sd(x) / sqrt(length(x)) * sinh(seq(-7, 7, length.out = 700))
  sigma <- sd(x) * exp(seq(-4, 7, length.out = 900))
  squares <- sapply(mu, function(m) sum((x - m)^2))
  logs <- outer(squares, sigma, function(s, v) -length(x) * log(v) - s / (2 * v^2))
  cells <- outer(dnorm(mu, 0, 2) * cosh(seq(-7, 7, length.out = 700)),
                 dnorm(sigma, 0, 3) * sigma)
  weight <- exp(logs - max(logs)) * cells
  c(joint_mean = weighted.mean(mu, rowSums(weight)),
    joint_sd = weighted.mean(sigma, colSums(weight)))
}

one_sample <- function(shape, n) {
  decimals <- sample(0:2, 1) # fewer decimals, more ties
  repeat {
    x <- round(shapes[[shape]](n), decimals)
    if (sd(x) > 0.1) break
  }
  null <- round(sample(c(0, 0, 0.3, -1), 1), decimals)
  alternative <- sample(c("two.sided", "two.sided", "less", "greater"), 1)
  level <- sample(c(0.8, 0.9, 0.95, 0.99), 1)
  exact <- c(
    t_results(x, null, alternative, level), sign_results(x, null, alternative, level),
    flip_p = flip_p(round((x - null) * 10^decimals), alternative),
    likelihood_results(x, null, level),
    rank_results(x, null, decimals, alternative, level),
    other_results(x, null, alternative, level)
  )
  bayesian <- c(grid_results(x, level), joint_results(x))
  resampled <- if (n >= 6) bootstrap_results(x) else c(studentized = NA, percentile = NA, bca = NA)
  data.frame(shape, null, alternative = sub(".", "-", alternative, fixed = TRUE), level,
             as.list(signif(exact, 10)), as.list(signif(bayesian, 6)),
             as.list(resampled), x = paste(x, collapse = " "))
}

design <- expand.grid(shape = names(shapes), n = sizes, stringsAsFactors = FALSE)
samples <- do.call(rbind, Map(one_sample, design$shape, design$n))
write.csv(samples, "samples.csv", row.names = FALSE, quote = FALSE)

plans <- expand.grid(effect = c(0.3, 1.5, 4), alpha = c(0.05, 0.001),
                     alternative = c("two.sided", "one.sided"), n = c(2, 12, 300),
                     stringsAsFactors = FALSE)
plans$target_power <- c(0.8, 0.95, 0.99)[match(plans$n, unique(plans$n))]
plan <- function(i, ...) {
  power.t.test(delta = plans$effect[i], sd = 3, sig.level = plans$alpha[i], strict = TRUE,
               type = "one.sample", alternative = plans$alternative[i], tol = 1e-10, ...)
}
rows <- seq_len(nrow(plans))
plans$power <- signif(sapply(rows, function(i) plan(i, n = plans$n[i])$power), 10)
plans$required_n <- signif(sapply(rows, function(i) plan(i, power = plans$target_power[i])$n), 10)
write.csv(plans, "plans.csv", row.names = FALSE, quote = FALSE)
