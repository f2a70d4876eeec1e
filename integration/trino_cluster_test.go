//go:build integration && trino

package integration

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "github.com/trinodb/trino-go-client/trino"
)

// cluster is a Trino coordinator and a separate worker, whose catalogs read a MinIO.
type cluster struct {
	store  minio
	url    string
	door   door
	worker *node
}

type node struct {
	*os.Process
	ended chan struct{}
}

func (u *user) startCluster() cluster {
	u.Helper()
	address := u.freeAddress()
	door, files, doorProperties := u.newDoor()
	c := cluster{store: u.startMinIO(), url: "http://" + address, door: door}
	coordinator := u.startNode(c, "coordinator", address, files, doorProperties+
		"coordinator=true\nnode-scheduler.include-coordinator=true\nquery.remote-task.max-error-duration=1m")
	c.worker = u.startNode(c, "worker", u.freeAddress(), nil, "coordinator=false")
	u.python("trino_lake.py", c.store.url, c.store.accessKey, c.store.secretKey)
	u.await("both nodes to join", func() bool {
		select {
		case <-coordinator.ended:
			u.Fatal("the coordinator has ended")
		case <-c.worker.ended:
			u.Fatal("the worker has ended")
		default:
		}
		nodes, err := c.ask("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'")
		return err == nil && nodes == "2"
	})
	return c
}

func portOf(address string) string { return address[strings.LastIndexByte(address, ':')+1:] }

// catalogs returns their files. "berlin" is "hive" as it would be on a JVM in that zone.
func (c cluster) catalogs() map[string]string {
	store := fmt.Sprintf(`fs.native-s3.enabled=true
s3.endpoint=%s
s3.region=us-east-1
s3.path-style-access=true
s3.aws-access-key=%s
s3.aws-secret-key=%s
`, c.store.url, c.store.accessKey, c.store.secretKey)
	hive := store + `connector.name=hive
hive.metastore=file
hive.metastore.catalog.dir=s3://metastore/hive
hive.recursive-directories=true
hive.non-managed-table-writes-enabled=true
hive.security=allow-all
`
	return map[string]string{
		"catalog/hive.properties":    hive,
		"catalog/berlin.properties":  hive + "hive.parquet.time-zone=Europe/Berlin\n",
		"catalog/iceberg.properties": store + "connector.name=iceberg\niceberg.catalog.type=TESTING_FILE_METASTORE\nhive.metastore.catalog.dir=s3://metastore/iceberg\n",
		"catalog/tpch.properties":    "connector.name=tpch\ntpch.column-naming=STANDARD\ntpch.double-type-mapping=DECIMAL\n",
	}
}

// startNode runs the JVM itself, with no launcher between, so that killing it leaves nothing.
func (u *user) startNode(c cluster, name, address string, ownFiles map[string]string, ownProperties string) *node {
	u.Helper()
	dir, server := u.TempDir(), filepath.Join(tools, "..", "opt", "trino-server")
	u.must(os.MkdirAll(filepath.Join(dir, "etc", "catalog"), 0o755))
	u.must(os.Mkdir(filepath.Join(dir, "plugin"), 0o755))
	for _, plugin := range []string{"hive", "iceberg", "password-authenticators", "tpch"} {
		u.must(os.Symlink(filepath.Join(server, "plugin", plugin), filepath.Join(dir, "plugin", plugin)))
	}
	files := c.catalogs()
	maps.Copy(files, ownFiles)
	files["config.properties"] = fmt.Sprintf(`%s
node.environment=test
node.id=%s
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%s
http-server.log.enabled=false
discovery.uri=%s
internal-communication.shared-secret=%s
query.max-history=1000
`, ownProperties, name, portOf(address), c.url, c.door.token)
	for path, content := range files {
		u.must(os.WriteFile(filepath.Join(dir, "etc", path), []byte(content), 0o600))
	}

	log, err := os.Create(filepath.Join(dir, "log"))
	u.must(err)
	command := u.command(tool("java"), "-cp", filepath.Join(server, "lib", "*"), "-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1",
		"-XX:ReservedCodeCacheSize=512M",
		"-XX:+ExitOnOutOfMemoryError", "-Djdk.attach.allowAttachSelf=true", "-Duser.timezone=UTC",
		"-Dconfig=etc/config.properties", "io.trino.server.TrinoServer")
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, slices.Clip(u.env), log, log
	u.must(command.Start())
	n := &node{command.Process, make(chan struct{})}
	go func() {
		_, _ = command.Wait(), log.Close()
		close(n.ended)
	}()
	u.Cleanup(func() {
		if <-n.ended; u.Failed() {
			said, _ := exec.Command("tail", "-n", "40", log.Name()).Output()
			u.Logf("the %s said:\n%s", name, said)
		}
	})
	return n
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
	for deadline := time.Now().Add(20 * time.Minute); !done(); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			u.Fatalf("gave up waiting for %s", what)
		}
	}
}
