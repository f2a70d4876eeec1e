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
  - nbclient
  - numpy
  - papermill
  - psutil
  - pyarrow
  - pyiceberg
  - python-duckdb
  - sqlalchemy
  - websocket-client
