# micromamba create -f environment.yml && micromamba activate calboost
name: calboost
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.13
  - filelock>=3.14
  - jinja2>=3.1
  - liac-arff>=2.5
  - markupsafe>=2.1
  - matplotlib-base>=3.10
  - numba>=0.62
  - numpy>=2.2
  - pandas>=3.0
  - pyarrow>=18
  - pydantic>=2.11
  - python-calamine>=0.5
  - pyyaml>=6
  - requests>=2.33
  - ruamel.yaml>=0.18
  - scikit-learn>=1.8
  - scipy>=1.14
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - urllib3>=2.6.3
  - pip
  - pip:
      - clevercsv>=0.8.3
      - snakemake[reports]>=9.27,<10
      - --editable .
