//go:build integration

package integration

import "testing"

func TestKernelConformsToTheProtocol(t *testing.T) { newUser(t).python("kernel_conformance.py") }

func TestNotebooksRunUnderPythonTools(t *testing.T) { newUser(t).python("notebook_runners.py") }

func TestHybridAnalysisOnMinIOMatchesDuckDB(t *testing.T) {
	u := newUser(t)
	store := u.startMinIO()
	u.python("hybrid_analysis.py", store.url, store.accessKey, store.secretKey)
}
