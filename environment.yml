# For conda and Binder. tests/book/test_project.py holds this to pyproject.toml.
name: one-sample
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # Binder reads only a pin
  # companion
  - arviz-stats>=0.7
  - ipython>=8.18
  - lazy-loader>=0.4
  - matplotlib-base>=3.8
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - platformdirs>=3
  - pooch>=1.8
  - rdata>=0.11
  - scipy>=1.14
  - tqdm>=4.66
  - xlrd>=2.0
  # book
  - hatchling
  - ipykernel
  - jupyter-book>=1.0.4,<2
  - jupytext
  - tinycss2
  # test
  - hypothesis
  - mpmath
  - nbval
  - polars
  - pytest>=8.4
  - pytest-xdist
  - xlwt
  # lab
  - jupyterlab
  - pip
  - pip:
      - chardet>=7.8
      - django-ace
      - quickjs-ng
      - sphinx-exercise
      - sphinx-mathjax-offline
      - text2qti
      - -e .
      - -e ./book/_tools
