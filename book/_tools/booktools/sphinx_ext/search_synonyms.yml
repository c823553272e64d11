# Everyday wordings and names from other software that should find a glossary term's
# lesson. Established names belong in the glossary itself, in italics. Word order, word
# endings, one-letter typos and words such as "what", "is" and "my" need no entry.
standard deviation: [stdev, std, std dev, stddev, st dev, how spread out]
standard error: [sem, stderr, std error, std err]
mean: [average, avg, x bar]
confidence interval: [conf int, confint, how sure, 95% confidence, 95% confidence interval]
t distribution: [t instead of z]
p-value: [pval, prob value]
normal distribution: [bell curve, bell shaped]
Q-Q plot: [is my data normal, check normality, qqnorm, probplot]
outlier: [extreme value, odd value, remove outliers]
paired design: [before and after, pre post, same people twice, within subjects]
effect size: [how big is the effect, how large is the effect]
equivalence test: [prove no effect, show no effect, show no difference, prove the null]
degrees of freedom: [dof, ddof, n minus 1]
transformation: [log transform, take logs]
sample size calculation:
  - sample size
  - how big should my sample be
  - how large should my sample be
  - how many participants
  - how many subjects
  - how many people
  - how many patients
  - how many samples
  - how many observations
  - how much data
  - is my sample big enough
