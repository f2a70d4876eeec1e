# The outside world of the integration tests and benchmarks. .ci/tools installs it.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - boto3
  - duckdb-engine
  - duckdb-extension-httpfs
  - fastavro
  - jupysql
  - jupyter_kernel_test
  - jupyterlab
  - minio-server
  - mypy
  - nbclient
  - numpy
  - papermill
  - psutil
  - pyarrow
  - pyiceberg
  - python-duckdb
  - ruff
  - sqlalchemy
  - websocket-client
