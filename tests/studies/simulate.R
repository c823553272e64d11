# Simulates the studies of tests/test_sheets.py, and prints R's analysis of each.
# Run from this directory: Rscript simulate.R

set.seed(5)
save_study <- function(table, name) write.csv(table, name, row.names = FALSE, na = "")

changes <- c(anxiety = -2.2, depression = -1.3, fatigue = -0.9, sleep = 0.3, pain = 0)
survey <- data.frame(id = 1:24)
for (outcome in names(changes)) {
  before <- round(rnorm(24, 12, 3))
  survey[[paste(outcome, "before")]] <- before
  survey[[paste(outcome, "after")]] <- round(before + rnorm(24, changes[outcome], 2))
}
survey[7, "sleep after"] <- NA
save_study(survey, "questionnaire.csv")
results <- t(sapply(names(changes), function(outcome) {
  after <- survey[[paste(outcome, "after")]]
  test <- t.test(after, survey[[paste(outcome, "before")]], paired = TRUE)
  c(test$estimate, test$conf.int, test$statistic, p = test$p.value)
}))
print(cbind(results, holm = p.adjust(results[, "p"])), digits = 4)

readings <- expand.grid(replicate = 1:3, device = c("wrist", "arm"), patient = 1:20)[3:1]
truth <- rnorm(20, 130, 16)[readings$patient]
bias <- rnorm(20, 3, 2)[readings$patient] * (readings$device == "wrist")
pressure <- round(truth + bias + rnorm(120, 0, ifelse(readings$device == "wrist", 6, 4)))
readings[["systolic pressure (mmHg)"]] <- pressure
save_study(readings, "devices.csv")
cells <- readings[c("patient", "device")]
d <- drop(tapply(pressure, cells, mean) %*% c(1, -1))
within <- colMeans(tapply(pressure, cells, var))
sd_single <- sqrt(var(d) + sum(within) * 2 / 3)
print(c(bias = mean(d), t.test(d)$conf.int, limits = mean(d) + c(-1.96, 1.96) * sd_single,
        sd = sd_single, sqrt(within)), digits = 4)

counts <- c(35, 22, 3, 40, 1)
smoking <- data.frame(before = rep(c("yes", "yes", "no", "no", "yes"), counts),
                      after = rep(c("yes", "no", "yes", "no", NA), counts))
save_study(smoking, "smoking.csv")
print(binom.test(3, 25)$p.value) # r/paired.R has the function for Newcombe's interval

save_study(data.frame("HbA1c (%)" = c(5.1, 5.6, 6.2, 5.9, 6.4, 5.2), check.names = FALSE),
           "hba1c.csv")
