//go:build integration && trino

package integration

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	_ "github.com/trinodb/trino-go-client/trino"
)

// cluster is a Trino coordinator and a separate worker, whose catalog "hive" reads a MinIO.
type cluster struct {
	store  minio
	url    string
	worker *os.Process
}

func (u *user) startCluster() cluster {
	u.Helper()
	c := cluster{store: u.startMinIO(), url: "http://" + u.freeAddress()}
	u.python("trino_lake.py", c.store.url, c.store.accessKey, c.store.secretKey)
	u.startNode(c, "coordinator", c.url[len("http://"):], "coordinator=true\nnode-scheduler.include-coordinator=true\nquery.remote-task.max-error-duration=1m")
	c.worker = u.startNode(c, "worker", u.freeAddress(), "coordinator=false")
	u.await("both nodes to join", func() bool {
		nodes, err := c.ask("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'")
		return err == nil && nodes == "2"
	})
	return c
}

// startNode runs the JVM itself, with no launcher between, so that killing it leaves nothing.
func (u *user) startNode(c cluster, name, address, role string) *os.Process {
	u.Helper()
	dir, server := u.TempDir(), filepath.Join(tools, "..", "opt", "trino-server")
	_, port, err := net.SplitHostPort(address)
	u.must(err)
	u.must(os.MkdirAll(filepath.Join(dir, "etc", "catalog"), 0o755))
	u.must(os.Mkdir(filepath.Join(dir, "plugin"), 0o755))
	for _, plugin := range []string{"hive", "tpch"} {
		u.must(os.Symlink(filepath.Join(server, "plugin", plugin), filepath.Join(dir, "plugin", plugin)))
	}
	u.must(os.WriteFile(filepath.Join(dir, "etc", "catalog", "tpch.properties"),
		[]byte("connector.name=tpch\ntpch.column-naming=STANDARD\ntpch.double-type-mapping=DECIMAL\n"), 0o600))
	u.must(os.WriteFile(filepath.Join(dir, "etc", "config.properties"), fmt.Appendf(nil, `%s
node.environment=test
node.id=%s
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%s
http-server.log.enabled=false
discovery.uri=%s
query.max-history=1000
`, role, name, port, c.url), 0o600))
	u.must(os.WriteFile(filepath.Join(dir, "etc", "catalog", "hive.properties"), fmt.Appendf(nil, `connector.name=hive
hive.metastore=file
hive.metastore.catalog.dir=s3://metastore/hive
hive.recursive-directories=true
hive.non-managed-table-writes-enabled=true
hive.security=allow-all
fs.native-s3.enabled=true
s3.endpoint=%s
s3.region=us-east-1
s3.path-style-access=true
s3.aws-access-key=%s
s3.aws-secret-key=%s
`, c.store.url, c.store.accessKey, c.store.secretKey), 0o600))

	log, err := os.Create(filepath.Join(dir, "log"))
	u.must(err)
	command := u.command(tool("java"), "-cp", filepath.Join(server, "lib", "*"), "-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1",
		"-XX:ReservedCodeCacheSize=512M",
		"-XX:+ExitOnOutOfMemoryError", "-Djdk.attach.allowAttachSelf=true", "-Duser.timezone=UTC",
		"-Dconfig=etc/config.properties", "io.trino.server.TrinoServer")
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, slices.Clip(u.env), log, log
	u.must(command.Start())
	u.Cleanup(func() {
		if _, _ = command.Wait(), log.Close(); u.Failed() {
			said, _ := exec.Command("tail", "-n", "20", log.Name()).Output()
			u.Logf("the %s said:\n%s", name, said)
		}
	})
	return command.Process
}

// ask returns the one value that a statement gives on the cluster.
func (c cluster) ask(statement string) (value string, err error) {
	db, err := sql.Open("trino", "http://tests@"+c.url[len("http://"):]+"?request_retry_max_attempts=1")
	if err != nil {
		return "", err
	}
	defer func() { _ = db.Close() }()
	if err = db.QueryRow(statement).Scan(&value); err == sql.ErrNoRows {
		err = nil
	}
	return value, err
}

func (u *user) await(what string, done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(10 * time.Minute); !done(); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			u.Fatalf("gave up waiting for %s", what)
		}
	}
}
