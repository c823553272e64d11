format: jb-book
root: book/index
parts:
  - caption: Before you start
    chapters:
      - file: book/python-primer
  - caption: Data and probability
    numbered: 1
    chapters:
      - file: book/01-probability
      - file: book/02-normal-model
  - caption: From a sample to a population
    numbered: 1
    chapters:
      - file: book/03-samples
      - file: book/04-z-to-t
      - file: book/05-tests
  - chapters:
      - file: book/review-1
  - caption: Inference at work
    numbered: 1
    chapters:
      - file: book/06-uphill
      - file: book/07-paired
      - file: book/08-assumptions
      - file: book/09-yes-or-no
      - file: book/10-planning
      - file: book/11-your-own-data
  - chapters:
      - file: book/review-2
      - file: book/projects
  - caption: "Further: likelihood and Bayes"
    numbered: 1
    chapters:
      - file: book/12-likelihood
      - file: book/13-likelihood-inference
      - file: book/14-bayes-grid
      - file: book/15-mcmc
      - file: book/16-which-interval
  - chapters:
      - file: book/review-3
  - caption: Reference
    chapters:
      - file: book/reference/practice
      - file: book/reference/formulas
      - file: book/reference/running
      - file: book/reference/saved-work
      - file: book/reference/data
      - file: book/reference/glossary
      - file: book/reference/r-to-python
      - file: book/reference/differences
      - file: book/reference/api
      - file: book/reference/accuracy-and-speed
      - file: book/reference/instructors
      - file: book/reference/bibliography
