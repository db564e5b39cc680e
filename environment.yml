# The course and its tests. tests/test_packaging.py keeps this in step with pyproject.toml.
name: monte-carlo-companion
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numpy>=2.0
  - scipy>=1.17
  - matplotlib-base>=3.10
  - pillow>=10
  - jupyterlab>=4.4
  - ipython>=8.20
  - ipywidgets>=8.1,<9
  - anywidget>=0.11
  - traitlets>=5.10
  - ipykernel>=6.29,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*  # pyproject.toml says why
  - arviz-stats-core>=0.8
  - pip
  - pip:
      - -e .[test]
