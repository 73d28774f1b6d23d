# The linters, and the Python that the end-to-end tests run on and compare with.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang=22
  - python=3.13
  - ruff
  - mypy
  - pytest
  - numpy
  - scikit-learn
  - selenium
  - pytorch=2.14=cpu*
  - transformers=5
  - pillow
  - font-ttf-noto-cjk
  - pip
  - pip:
    - schemathesis==4.*
