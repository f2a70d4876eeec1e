// Package integration tests the built binary against real programs: MinIO, Jupyter and its
// clients, DuckDB, PyArrow and Chromium.
//
// Run it with "make test-integration", which fetches them. The tests are behind the build
// tag "integration". They use loopback only, and one that lacks a tool fails; none skips.
package integration
