# The cluster of `make test-trino`, and what writes its lake. .ci/tools installs it.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - minio-server
  - pyarrow
  - pyiceberg
  - sqlalchemy
  - trino-server=434
